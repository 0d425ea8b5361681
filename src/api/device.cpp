#include "matiz/device.hpp"

#include <algorithm>

#include "api/program_scene.hpp"
#include "base/error.hpp"
#include "report/advice.hpp"
#include "scene/parse.hpp"
#include "study/diagnose.hpp"
#include "study/render.hpp"

namespace matiz {
namespace {

std::optional<device::Backend> wantedBackend(std::string_view name) {
  const std::optional<device::Backend> backend = device::backendNamed(name);
  if (backend || name == "auto") return backend;
  throw inputError("'{}' is not a back end; use auto, webgpu, gles or sim", name);
}

scene::Options sceneOptions(const DrawOptions& draw) {
  scene::Options options;
  options.size = scene::parseSize(fmt::format("{}x{}", draw.width, draw.height));
  for (const auto& [name, values] : draw.uniforms) options.uniforms.push_back({name, values});
  for (const auto& [name, source] : draw.textures) {
    options.textures.push_back(scene::parseTextureSetting(fmt::format("{}={}", name, source)));
  }
  return options;
}

}  // namespace

Device::Device(std::string_view backend, std::string_view name)
    : device_(device::openDevice({wantedBackend(backend), std::string(name)})) {}

Device::Device(Device&& other) noexcept = default;
Device& Device::operator=(Device&& other) noexcept = default;
Device::~Device() = default;

std::string Device::backend() const {
  return std::string(device::name(device_->info().backend));
}

std::string Device::name() const {
  return device_->info().name;
}

bool Device::isSoftware() const {
  return device_->info().software;
}

Picture Device::render(const tsl::RenderProgram& program, const DrawOptions& options) {
  const frame::Image image =
      study::render(*device_, api::sceneOf(program, sceneOptions(options)).frame);
  const frame::Bytes bytes =
      frame::convertTexels(image.bytes, image.format, ir::TextureFormat::RGBA8Unorm);
  Picture picture{image.size.width, image.size.height, std::vector<uint8_t>(bytes.size())};
  std::transform(bytes.begin(), bytes.end(), picture.rgba.begin(), std::to_integer<uint8_t>);
  return picture;
}

Diagnosis Device::diagnose(const tsl::RenderProgram& program, const DrawOptions& options) {
  const scene::Scene scene = api::sceneOf(program, sceneOptions(options));
  const study::PassDiagnosis pass = study::diagnose(*device_, scene).passes.front();
  Diagnosis result{.timeMs = pass.time.ms.value,
                   .lowMs = pass.time.ms.low,
                   .highMs = pass.time.ms.high,
                   .verdict = std::string(study::name(pass.verdict)),
                   .cause = std::string(pass.cause ? study::name(*pass.cause) : ""),
                   .reason = pass.reason,
                   .advice = report::advise(pass)};
  for (const study::ExperimentResult& run : pass.experiments) {
    if (run.ratio) result.ratios.emplace(variant::info(run.experiment).key, run.ratio->value);
  }
  for (const study::Suspect& suspect : pass.suspects) result.suspects.push_back(suspect.location);
  for (const scene::Assumption& input : scene.assumed) result.assumed[input.name] = input.value;
  return result;
}

}  // namespace matiz
