#include <algorithm>
#include <set>

#include "base/utf8.hpp"
#include "cli/browser_diagnosis.hpp"
#include "cli/browser_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "report/study_json.hpp"
#include "variant/switchable.hpp"

namespace matiz::cli {
namespace {

/// A pipeline's name may hold anything, and its file must stay in the folder.
std::string asFileName(std::string name) {
  size_t size = std::min<size_t>(name.size(), 200);
  while (size > 0 && !startsCharacter(name[size])) --size;
  name.resize(size);
  const auto isUnfit = [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; };
  std::ranges::replace_if(name, isUnfit, '_');
  return name;
}

void addSwitchableShaders(Task& task, const frame::Frame& frame) {
  std::set<std::string> taken;
  for (variant::SwitchableShader& shader : variant::writeSwitchable(frame)) {
    const std::string stem = task.outputName(asFileName(shader.name));
    std::string name = stem;
    for (int i = 2; !taken.insert(name).second; ++i) name = fmt::format("{}-{}", stem, i);
    task.addShaderFiles(name, std::move(shader.wgsl));
  }
  if (taken.empty()) task.text += "Nothing to emit: no pass has a fragment or compute shader.\n";
}

class DiagnoseCommand : public Command {
 public:
  Info info() const override {
    return {"diagnose", "Say why a shader is slow, and what to try",
            "blur.frag --size 2560x1440 --texture tDiffuse=scene.png"};
  }

  void addOptions(OptionList& options, Request& request) override {
    options.addPath("--emit", "DIR", "Write WGSL in which overrides select the variants",
                    request.output);
    addProfileOption(options, request);
    options.addFlag("--all-passes", "Run experiments even on the small passes of a long frame",
                    diagnosesEveryPass_);
    addRunOptions(options, request, true);
    addBrowserOptions(options, browser_);
  }

  void run(Task& task) const override {
    const scene::Scene scene = task.input.sceneToTime();
    const bool isInBrowser = task.request.backend == "browser";
    isInBrowser ? diagnoseInBrowser(task, scene, browser_) : diagnoseOnDevice(task, scene);
    if (!task.request.output.empty()) addSwitchableShaders(task, scene.frame);
    isInBrowser ? task.addAssumptions(scene) : task.addCircumstances(scene);
  }

 private:
  void diagnoseOnDevice(Task& task, const scene::Scene& scene) const {
    study::Options options = task.studyOptions();
    options.diagnosesEveryPass = diagnosesEveryPass_;
    const study::Diagnosis diagnosis = study::diagnose(task.device(), scene, options);
    task.addTimes(report::text(diagnosis, task.request.style), report::toJson(diagnosis));
  }

  capture::BrowserOptions browser_;
  bool diagnosesEveryPass_ = false;
};

}  // namespace

std::shared_ptr<Command> diagnoseCommand() {
  return std::make_shared<DiagnoseCommand>();
}

}  // namespace matiz::cli
