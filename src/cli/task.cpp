#include "cli/commands.hpp"

#include <filesystem>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/words.hpp"
#include "glsl/writer.hpp"
#include "report/layout_json.hpp"
#include "report/msaa_report.hpp"
#include "report/study_json.hpp"
#include "scene/file/scene_file.hpp"
#include "scene/image_file.hpp"
#include "scene/load.hpp"
#include "scene/mesh/read.hpp"
#include "study/advance.hpp"
#include "study/render.hpp"
#include "variant/switchable.hpp"
#include "wgsl/writer.hpp"

namespace matiz::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// At the usual size, a software driver would take minutes over a study.
constexpr frame::Extent kSoftwareSize{640, 360};

device::DeviceRequest deviceRequest(const Request& request) {
  if (request.backend == "auto") return {{}, request.deviceName};
  for (const device::Backend backend : {device::Backend::WebGpu, device::Backend::Gles}) {
    if (request.backend == name(backend)) return {backend, request.deviceName};
  }
  throw deviceError("the {} back end is not in this build; use --backend webgpu or gles",
                    request.backend);
}

Json toJson(const device::DeviceInfo& info) {
  return {{"name", info.name}, {"backend", name(info.backend)}, {"software", info.software},
          {"api", info.api},   {"driver", info.driver},         {"timestamps", info.hasTimestamps}};
}

/// Runs one job, and gathers its result as both text and JSON.
class JobRunner {
 public:
  JobRunner(const Session& session, const Job& job)
      : session_(session), request_(session.request), job_(job) {}

  Outcome run() {
    switch (request_.command) {
      case Command::Diagnose: diagnose(); break;
      case Command::Profile: profile(); break;
      case Command::Msaa: msaa(); break;
      case Command::Render: render(); break;
      case Command::Compile: compile(); break;
      case Command::Devices: listDevices(); break;
    }
    outcome_.standardOutput = request_.json ? jsonLine(job_, json_) : text_;
    return std::move(outcome_);
  }

 private:
  void diagnose() {
    const scene::Scene scene = sceneToTime();
    addTimes(study::diagnose(session_.device(), scene, studyOptions()));
    if (!request_.output.empty()) {
      for (variant::SwitchableShader& shader : variant::writeSwitchable(scene.frame)) {
        addShaderFiles(job_.isInFolder() ? job_.name : shader.name, std::move(shader.wgsl));
      }
    }
    addCircumstances(scene);
  }

  void profile() {
    const scene::Scene scene = sceneToTime();
    addTimes(study::profile(session_.device(), scene.frame, studyOptions()));
    addCircumstances(scene);
  }

  /// The view is chosen at 4 samples, where the worst is the one that matters.
  void msaa() {
    const scene::Scene four = sceneToTime(4);
    const scene::Scene one = makeSceneToTime(1);
    const auto view = std::ranges::find_if(one.views, [&](const scene::View& candidate) {
      return !views_.empty() && candidate.name == views_.front().name;
    });
    const study::MsaaStudy result = study::msaa(
        session_.device(), {view != one.views.end() ? view->makeFrame() : one.frame, four.frame},
        request_.memoryBudget, studyOptions());
    addTimes(result);
    addCircumstances(four);
    if (result.advice == study::MsaaStudy::Advice::DoesNotFit) outcome_.exitCode = kOverBudget;
  }

  void render() {
    const std::string path =
        job_.isInFolder() ? inOutputFolder(job_.name + ".png") : request_.output;
    const std::string extension = lowerCase(fs::path(path).extension().string());
    std::error_code ignored;
    if (extension != ".png" && extension != ".exr" && !fs::is_other(path, ignored)) {
      throw inputError("-o: '{}' must end in .png or .exr", path);
    }
    const scene::Scene scene = sceneToRender();
    if (!scene.frame.output) {
      throw inputError(
          "'{}' writes no texture, so there is no picture; 'matiz profile' and 'matiz diagnose' "
          "run it",
          job_.input());
    }
    const frame::Image image = study::render(session_.device(), scene.frame, studyOptions());
    session_.progress("encoding the image");
    addFile(path, extension == ".exr" ? scene::encodeExr(image) : scene::encodePng(image));
    addCircumstances(scene);
  }

  void compile() {
    scene::Sources sources = readSources();
    const std::string& name = job_.isInFolder() ? job_.name : sources.name;
    session_.progress("writing the sources");
    if (request_.language == Language::Wgsl)
      return addShaderFiles(name, wgsl::write(std::move(sources.module)));
    glsl::Output output = glsl::write(std::move(sources.module));
    if (!output.vertex.empty()) addFile(inOutputFolder(name + ".vert"), std::move(output.vertex));
    if (!output.fragment.empty())
      addFile(inOutputFolder(name + ".frag"), std::move(output.fragment));
    addFile(inOutputFolder(name + ".layout.json"), report::layoutJson(output.reflection));
  }

  void listDevices() {
    session_.progress("looking for devices");
    const device::DeviceRequest wanted = deviceRequest(request_);
    std::vector<device::DeviceInfo> devices = device::listDevices(wanted.backend);
    // Opening one picks it by name, or says what to install.
    if (devices.empty() || !wanted.name.empty()) devices = {device::openDevice(wanted)->info()};
    for (const device::DeviceInfo& info : devices) {
      json_["devices"].push_back(toJson(info));
      text_ += fmt::format("{}\n  {} on {}, {}{}{}\n", info.name, name(info.backend), info.api,
                           info.driver, info.software ? ", a software driver" : "",
                           info.hasTimestamps ? "" : ", no timestamps");
      if (!request_.calibrate || &info != &devices.front()) continue;
      const study::Calibration rates =
          study::calibrate(*device::openDevice(wanted), studyOptions());
      json_["devices"].back()["calibration"] = report::toJson(rates);
      text_ += report::text(rates);
    }
  }

  bool isSceneFile() const {
    return job_.paths.size() == 1 && scene::file::isSceneFile(job_.paths[0]);
  }

  scene::Scene sceneFromFile(const scene::Options& given, frame::Extent sizeOnSoftware) {
    session_.progress("reading the input");
    const scene::file::SceneFile file(job_.paths[0], given);
    filesRead_ = file.filesRead();
    // Bad input is found even where there is no device.
    file.makeScene(sizeOnSoftware);
    device::Device& device = session_.device();
    const auto advance = [&device, options = studyOptions()](frame::Frame& frame) {
      study::advance(device, frame, options);
    };
    return file.makeScene(device.info().software ? sizeOnSoftware : request_.scene.assumedSize,
                          {device.info().filtersFloat32, advance});
  }

  bool isModel() const { return job_.paths.size() == 1 && scene::mesh::isModelFile(job_.paths[0]); }

  scene::Scene sceneFromModel(const scene::Options& options) {
    session_.progress("reading the model");
    scene::Scene scene = scene::loadScene(job_.paths, options);
    // Its images are named by their paths.
    for (const frame::Texture& texture : scene.frame.textures) filesRead_.push_back(texture.name);
    return scene;
  }

  scene::Sources readSources() {
    for (const std::string& path : job_.paths) {
      if (!scene::mesh::isModelFile(path)) continue;
      throw inputError("'{}' is a model, not a shader; give it alone, or with --mesh", path);
    }
    if (isSceneFile()) throw inputError("'{}' is a scene; give one of its shaders", job_.paths[0]);
    session_.progress("reading the input");
    scene::Sources sources = scene::readSources(job_.paths, request_.scene.source);
    filesRead_ = sources.filesRead;
    return sources;
  }

  scene::Scene sceneToRender() {
    if (isSceneFile()) return sceneFromFile(request_.scene, request_.scene.assumedSize);
    if (isModel()) return sceneFromModel(request_.scene);
    return scene::makeScene(readSources(), request_.scene);
  }

  /// It is made before the device is known, so that bad input is found even where there is none.
  scene::Scene makeSceneToTime(std::optional<uint32_t> samples) {
    scene::Options options = request_.scene;
    if (samples) options.samples = samples;
    if (isSceneFile()) return sceneFromFile(options, kSoftwareSize);
    const scene::Sources sources = isModel() ? scene::Sources() : readSources();
    const auto make = [&] {
      return isModel() ? sceneFromModel(options) : scene::makeScene(sources, options);
    };
    scene::Scene scene = make();
    if (options.size || !session_.device().info().software) return scene;
    options.assumedSize = kSoftwareSize;
    scene = {};  // A large model is not to be in memory twice.
    return make();
  }

  /// In its worst view.
  scene::Scene sceneToTime(std::optional<uint32_t> samples = {}) {
    scene::Scene scene = makeSceneToTime(samples);
    views_ = study::chooseWorstView(session_.device(), scene, studyOptions());
    return scene;
  }

  study::Options studyOptions() const { return {request_.loopLimit, session_.progress}; }

  template <class Result>
  void addTimes(const Result& result) {
    const device::DeviceInfo& info = session_.device().info();
    if (request_.json) outcome_.standardError = report::softwareWarning(info, {});
    if (job_.isInFolder()) text_ += fmt::format("==> {}\n", job_.input());
    text_ += report::softwareWarning(info, request_.style) + report::text(views_, request_.style) +
             report::text(result, request_.style);
    json_ = report::toJson(result);
    if (!views_.empty()) json_["views"] = report::toJson(views_);
  }

  void addCircumstances(const scene::Scene& scene) {
    const device::DeviceInfo& info = session_.device().info();
    text_ += report::text(info, request_.style) + report::text(scene.assumed, request_.style);
    if (job_.isInFolder()) text_ += '\n';
    json_["device"] = toJson(info);
    for (const auto& [name, value, option] : scene.assumed) {
      json_["assumed"].push_back({{"name", name}, {"value", value}, {"option", option}});
    }
  }

  void addShaderFiles(const std::string& name, wgsl::Output output) {
    addFile(inOutputFolder(name + ".wgsl"), std::move(output.text));
    addFile(inOutputFolder(name + ".layout.json"), report::layoutJson(output.reflection));
  }

  std::string inOutputFolder(const std::string& name) const {
    return (fs::path(request_.output) / name).string();
  }

  void addFile(const std::string& path, std::string bytes) {
    if (isInput(path)) throw inputError("'{}' is an input; choose another place to write", path);
    outcome_.files.push_back({path, std::move(bytes)});
    json_["files"].push_back(path);
    text_ += fmt::format("Wrote {}\n", path);
  }

  bool isInput(const std::string& path) const {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return false;
    std::vector<std::string> inputs = filesRead_;
    inputs.push_back(request_.scene.uniformsFile);
    for (const scene::TextureSetting& texture : request_.scene.textures) {
      inputs.push_back(texture.file);
    }
    for (const scene::BufferSetting& buffer : request_.scene.buffers) inputs.push_back(buffer.file);
    for (const Job& job : session_.jobs) {
      inputs.insert(inputs.end(), job.paths.begin(), job.paths.end());
    }
    return std::any_of(inputs.begin(), inputs.end(), [&](const std::string& input) {
      return fs::equivalent(input, path, ignored);
    });
  }

  const Session& session_;
  const Request& request_;
  const Job& job_;
  std::vector<std::string> filesRead_;
  std::vector<study::ViewTime> views_;
  std::string text_;
  Json json_ = Json::object();
  Outcome outcome_;
};

}  // namespace

Session::Session(const Request& request, std::span<const Job> jobs, Progress progress)
    : request(request), jobs(jobs), progress(std::move(progress)) {
  if (!request.runsShaders()) return;
  device_ = std::async(std::launch::async,
                       [&request] { return device::openDevice(deviceRequest(request)); });
}

device::Device& Session::device() const {
  if (device_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    progress("opening the device");
  }
  return *device_.get();
}

Outcome runJob(const Session& session, const Job& job) {
  try {
    return JobRunner(session, job).run();
  } catch (const std::exception& exception) {
    return failure(job, exception, session.request.json);
  }
}

}  // namespace matiz::cli
