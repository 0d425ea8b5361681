#include "cli/input.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/error.hpp"
#include "scene/file/scene_file.hpp"
#include "scene/load.hpp"
#include "scene/mesh/read.hpp"
#include "study/advance.hpp"

namespace matiz::cli {
namespace {

/// At the usual size, a software driver would take minutes over a study.
constexpr frame::Extent kSoftwareSize{640, 360};

}  // namespace

bool Input::isSceneFile() const {
  return job_.paths.size() == 1 && scene::file::isSceneFile(job_.paths[0]);
}

scene::Scene Input::sceneFromFile(const scene::Options& given, frame::Extent sizeOnSoftware) {
  session_.progress("reading the input");
  const scene::file::SceneFile file(job_.paths[0], given);
  filesRead_ = file.filesRead();
  if (session_.simulates()) {
    const auto simulate = [&session = session_](frame::Frame& frame) {
      study::advance(frame, session.simulatorOptions(), session.studyOptions());
    };
    return file.makeScene(sizeOnSoftware, {.advance = simulate});
  }
  // Bad input is found even where there is no device.
  file.makeScene(sizeOnSoftware);
  device::Device& device = session_.device();
  const auto advance = [&device, options = session_.studyOptions()](frame::Frame& frame) {
    study::advance(device, frame, options);
  };
  return file.makeScene(
      device.info().software ? sizeOnSoftware : session_.request.scene.assumedSize,
      {device.info().filtersFloat32, advance});
}

bool Input::isModel() const {
  return job_.paths.size() == 1 && scene::mesh::isModelFile(job_.paths[0]);
}

scene::Scene Input::sceneFromModel(const scene::Options& options) {
  session_.progress("reading the model");
  scene::Scene scene = scene::loadScene(job_.paths, options);
  // Its images are named by their paths.
  for (const frame::Texture& texture : scene.frame.textures) filesRead_.push_back(texture.name);
  return scene;
}

bool Input::isCapture() const {
  return job_.paths.size() == 1 && scene::capture::isCaptureFile(job_.paths[0]);
}

scene::Scene Input::sceneFromCapture(const scene::Options& options) {
  session_.progress("reading the capture");
  capture_ = scene::capture::readCapture(job_.paths[0], options);
  return std::move(capture_->scene);
}

scene::Sources Input::readSources() {
  if (isCapture()) {
    throw inputError("'{}' is a capture; unzip it, and give one of its shaders", job_.paths[0]);
  }
  for (const std::string& path : job_.paths) {
    if (!scene::mesh::isModelFile(path)) continue;
    throw inputError("'{}' is a model, not a shader; give it alone, or with --mesh", path);
  }
  if (isSceneFile()) throw inputError("'{}' is a scene; give one of its shaders", job_.paths[0]);
  session_.progress("reading the input");
  scene::Sources sources = scene::readSources(job_.paths, session_.request.scene.source);
  filesRead_ = sources.filesRead;
  return sources;
}

scene::Scene Input::sceneToRender() {
  if (isCapture()) return sceneFromCapture(session_.request.scene);
  if (isSceneFile())
    return sceneFromFile(session_.request.scene, session_.request.scene.assumedSize);
  if (isModel()) return sceneFromModel(session_.request.scene);
  return scene::makeScene(readSources(), session_.request.scene);
}

/// It is made before the device is known, so that bad input is found even where there is none.
scene::Scene Input::makeSceneToTime(std::optional<uint32_t> samples,
                                    std::optional<frame::Extent> size) {
  scene::Options options = session_.request.scene;
  if (samples) options.samples = samples;
  if (size) options.size = size;
  if (isCapture()) return sceneFromCapture(options);
  if (isSceneFile()) return sceneFromFile(options, kSoftwareSize);
  const scene::Sources sources = isModel() ? scene::Sources() : readSources();
  const auto make = [&] {
    return isModel() ? sceneFromModel(options) : scene::makeScene(sources, options);
  };
  scene::Scene scene = make();
  if (options.size || !(session_.simulates() || session_.device().info().software)) return scene;
  options.assumedSize = kSoftwareSize;
  scene = {};  // A large model is not to be in memory twice.
  return make();
}

scene::Scene Input::sceneToTime(std::optional<uint32_t> samples) {
  scene::Scene scene = makeSceneToTime(samples);
  if (session_.simulates()) return scene;
  views_ = study::chooseWorstView(session_.device(), scene, session_.studyOptions());
  return scene;
}

frame::Frame Input::sameViewAt(std::optional<uint32_t> samples, std::optional<frame::Extent> size) {
  scene::Scene scene = makeSceneToTime(samples, size);
  for (const scene::View& view : scene.views) {
    if (!views_.empty() && view.name == views_.front().name) return view.makeFrame();
  }
  return std::move(scene.frame);
}

std::vector<study::Trial> Input::otherMoments(const scene::Scene& scene) {
  constexpr std::pair<double, frame::Extent> kMoments[] = {
      {0.37, {400, 300}}, {7.3, {512, 288}}, {41.9, {271, 353}}};
  std::vector<study::Trial> trials;
  if (scene.origins.empty() || isCapture()) return trials;
  for (const auto& [time, size] : kMoments) {
    scene::Options options = session_.request.scene;
    options.time = time;
    options.size = size;
    try {
      scene::Scene other = isSceneFile()
                               ? sceneFromFile(options, size)
                               : scene::makeScene(scene::readSources(scene.origins[0]), options);
      trials.push_back({fmt::format("at time {} and {}x{}", time, size.width, size.height),
                        std::move(other.frame)});
    } catch (const Error& error) {
      // A scene whose passes fit together at one size alone is tried at that one.
      if (error.kind() != Error::Kind::Input) throw;
    }
  }
  return trials;
}

bool Input::includes(const std::string& path) const {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::vector<std::string> inputs = filesRead_;
  inputs.push_back(session_.request.scene.uniformsFile);
  for (const scene::TextureSetting& texture : session_.request.scene.textures) {
    inputs.push_back(texture.file);
  }
  for (const scene::BufferSetting& buffer : session_.request.scene.buffers)
    inputs.push_back(buffer.file);
  for (const Job& job : session_.jobs) {
    inputs.insert(inputs.end(), job.paths.begin(), job.paths.end());
  }
  return std::any_of(inputs.begin(), inputs.end(), [&](const std::string& input) {
    return std::filesystem::equivalent(input, path, ignored);
  });
}

}  // namespace matiz::cli
