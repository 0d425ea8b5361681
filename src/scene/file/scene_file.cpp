#include "scene/file/scene_file.hpp"

#include <cmath>
#include <map>
#include <set>

#include "base/words.hpp"
#include "scene/file/pass_maker.hpp"
#include "scene/parse.hpp"

namespace matiz::scene::file {
namespace {

constexpr uint32_t kAssumedWarmUp = 16;
constexpr double kFramesASecond = 60;

/// Says which pass it is about, in its name and in an option that could be meant for several.
Assumption inPass(const Pass& pass, Assumption assumption) {
  if (assumption.name == "time") return assumption;
  const std::string prefix = pass.name.text + ':';
  assumption.name.insert(0, prefix);
  for (const std::string_view option : {"--set ", "--texture ", "--buffer "}) {
    if (assumption.option.starts_with(option)) assumption.option.insert(option.size(), prefix);
  }
  return assumption;
}

/// One view of a project at one size.
class ViewMaker {
 public:
  ViewMaker(const Project& project, const ViewSpec* view, frame::Extent assumedSize,
            const Host& host)
      : project_(project),
        host_(host),
        screen_(project.scene.size.value_or(assumedSize)),
        time_(view != nullptr && view->time ? view->time : project.scene.time),
        settings_(project, view, screen_),
        resources_(project, scene_.frame, screen_, host) {}

  Scene make() {
    resources_.checkSizes();
    if (!project_.scene.size) assume({"size", toString(screen_), "--size WxH"});
    const uint32_t warmUpFrames = planWarmUp();
    for (const Pass& pass : project_.passes) {
      made_.push_back(
          makePass({project_, scene_.frame, resources_, settings_, screen_, time_}, pass));
      if (const std::optional<Lens>& lens = made_.back().lens; lens && lens->isGuessed) {
        assume({"camera", "one that shows all the meshes", "[cameras.main]"});
      }
      for (const Assumption& assumption : made_.back().assumed) assume(inPass(pass, assumption));
    }
    if (const std::optional<Name>& output = project_.scene.output) {
      scene_.frame.output = resources_.target(*output, 1);
    }
    if (warmUpFrames > 0) warmUp(warmUpFrames);
    addOtherGuesses();
    applyAdjustments(scene_.frame, project_.scene.adjustments);
    scene_.origins = project_.origins;
    return std::move(scene_);
  }

 private:
  void assume(Assumption assumption) {
    if (assumedNames_.insert(assumption.name).second)
      scene_.assumed.push_back(std::move(assumption));
  }

  /// The frames before this one count from 0, which is when shaders set up their state.
  uint32_t planWarmUp() {
    const std::optional<uint32_t> given = project_.scene.warmUp;
    if (!given && !project_.hasFeedback) return 0;
    uint32_t frames = given.value_or(kAssumedWarmUp);
    if (time_) {
      frames =
          static_cast<uint32_t>(std::clamp<double>(std::round(*time_ * kFramesASecond), 0, frames));
    } else {
      time_ = frames / kFramesASecond;
      assume({"time", fmt::format("{:.3g} s, which is frame {}", *time_, frames), "--time T"});
    }
    if (frames > 0 && !host_.advance) {
      assume({"previous frame", "zeros, since no device runs the warm-up", "warm_up = 0"});
      return 0;
    }
    if (!given) assume({"warm-up", fmt::format("{} frames", frames), "warm_up = N"});
    return frames;
  }

  void setTime(double time) {
    for (MadePass& pass : made_) {
      if (pass.inputs) pass.inputs->setTime(scene_.frame, time);
      pass.aim(scene_.frame);
    }
  }

  void warmUp(uint32_t frames) {
    std::vector<frame::Step>& steps = scene_.frame.steps;
    const std::vector<frame::TextureCopy>& copies = resources_.copiesForNextFrame();
    steps.insert(steps.end(), copies.begin(), copies.end());
    for (uint32_t number = 0; number < frames; ++number) {
      setTime(number / kFramesASecond);
      host_.advance(scene_.frame);
    }
    steps.resize(steps.size() - copies.size());
    setTime(*time_);
  }

  /// Each kind of guess is changed in all passes at once.
  void addOtherGuesses() {
    std::map<OtherGuess::Kind, std::vector<Reguess>> byKind;
    for (size_t i = 0; i < made_.size(); ++i) {
      if (!made_[i].inputs) continue;
      for (Reguess& guess : made_[i].inputs->reguesses(scene_.frame)) {
        for (Assumption& input : guess.inputs) input = inPass(project_.passes[i], input);
        byKind[guess.kind].push_back(std::move(guess));
      }
    }
    for (const auto& [kind, guesses] : byKind) {
      OtherGuess& all = scene_.otherGuesses.emplace_back(OtherGuess{kind, guesses[0].description});
      for (const Reguess& guess : guesses) {
        all.inputs.insert(all.inputs.end(), guess.inputs.begin(), guess.inputs.end());
      }
      all.makeFrame = [guesses = guesses, first = scene_.frame, made = made_,
                       adjustments = project_.scene.adjustments] {
        frame::Frame frame = first;
        for (const Reguess& guess : guesses) guess.apply(frame);
        for (const MadePass& pass : made) {
          if (pass.inputs) pass.aim(frame);
        }
        for (const frame::TextureId id : first.textures.ids()) {
          frame.textures[id].followsScreen = first.textures[id].followsScreen;
        }
        applyAdjustments(frame, adjustments);
        return frame;
      };
    }
  }

  const Project& project_;
  const Host& host_;
  frame::Extent screen_;
  std::optional<double> time_;
  Scene scene_;
  Settings settings_;
  Resources resources_;
  std::vector<MadePass> made_;
  std::set<std::string> assumedNames_;
};

Project readProject(const std::string& path, const Options& options) {
  Project project{.scene = readDescription(path), .filesRead = {path}};
  readPrograms(project, options.source);
  completeTargets(project);
  completeBinds(project);
  applyOptions(project, options);
  linkPasses(project);
  checkSharedUniforms(project);
  for (const TextureSpec& texture : project.scene.textures) {
    if (texture.source && !texture.source->pattern)
      project.filesRead.push_back(texture.source->file);
  }
  for (const BufferSpec& buffer : project.scene.buffers) {
    if (!buffer.source.file.empty()) project.filesRead.push_back(buffer.source.file);
  }
  return project;
}

}  // namespace

bool isSceneFile(const std::string& path) {
  return lowerCase(path).ends_with(".toml");
}

SceneFile::SceneFile(const std::string& path, const Options& options)
    : project_(std::make_shared<const Project>(readProject(path, options))) {}

Scene SceneFile::makeScene(frame::Extent assumedSize, const Host& host) const {
  const std::vector<ViewSpec>& views = project_->scene.views;
  Scene scene =
      ViewMaker(*project_, views.empty() ? nullptr : views.data(), assumedSize, host).make();
  if (views.size() < 2) return scene;
  for (const ViewSpec& view : views) {
    // What is wrong with any view is found now, and not in the middle of a study.
    const Settings settings(*project_, &view, project_->scene.size.value_or(assumedSize));
    for (const Pass& pass : project_->passes) {
      settings.lensOf(pass);
      settings.uniformsOf(pass);
    }
    const auto make = [project = project_, view = &view, assumedSize, host] {
      return ViewMaker(*project, view, assumedSize, host).make();
    };
    scene.views.push_back(
        {view.name.text, [make] { return make().frame; }, [make] { return make().otherGuesses; }});
  }
  return scene;
}

const std::vector<std::string>& SceneFile::filesRead() const {
  return project_->filesRead;
}

}  // namespace matiz::scene::file
