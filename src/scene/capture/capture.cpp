#include "scene/capture/capture.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/json/json_size.hpp"
#include "base/words.hpp"
#include "frame/formats.hpp"
#include "frame/validate.hpp"
#include "scene/capture/pipelines.hpp"
#include "scene/capture/samples.hpp"
#include "scene/capture/screen.hpp"
#include "scene/capture/spelling.hpp"
#include "scene/capture/steps.hpp"
#include "scene/limits.hpp"
#include "scene/overrides.hpp"

namespace matiz::scene::capture {
namespace {

void checkVersion(const JsonValue& root) {
  if (root["format"].text("") != "matiz-capture") throw inputError("it is not a Matiz capture");
  const uint32_t version = root["version"].whole();
  if (version == 0) throw root["version"].error("must be 1 or more");
  if (version > kVersion) {
    throw inputError(
        "it has version {} of the format, which is newer than this Matiz reads ({}); update Matiz",
        version, kVersion);
  }
  positionAmong(root["api"], "webgpu");
}

Pace readPace(const JsonValue& root) {
  Pace pace;
  for (const JsonValue& from : root["pace"].elements()) {
    const auto amount = [&](std::string_view key) {
      return std::clamp(from[key].number(), 0.0, 1e12);
    };
    pace.frames.push_back({amount("intervalMs"), amount("scriptMs"), amount("draws"),
                           amount("uploadBytes"), amount("pipelines")});
  }
  const JsonValue adapter = root["adapter"];
  const std::string architecture = toLabel(adapter["architecture"]);
  pace.adapter = toLabel(adapter["description"]);
  if (pace.adapter.empty()) pace.adapter = toLabel(adapter["vendor"]) + " " + architecture;
  pace.isSoftware = adapter["isFallbackAdapter"].isTrue() || architecture == "swiftshader";
  return pace;
}

Capture readArchive(std::string bytes) {
  const Archive archive(std::move(bytes));
  const std::string text = archive.text("capture.json", limits::kManifestBytes);
  checkJsonSize(text, limits::kJsonValues);
  const nlohmann::json manifest = nlohmann::json::parse(text, nullptr, false);
  if (manifest.is_discarded()) throw inputError("its capture.json is not JSON");
  const JsonValue root(&manifest, "");
  checkVersion(root);

  Capture capture{.scene = {.pace = readPace(root)}, .frameNumber = root["frame"].whole()};
  frame::Frame& frame = capture.scene.frame;
  readPipelines(archive, root, frame);
  Resources resources(archive, root, capture.scene);
  readSteps(root, resources, frame);

  const JsonValue canvas = root["canvas"]["texture"];
  frame.output = resources.texture(canvas, false);
  const frame::Texture& output = frame.textures[frame.output];
  capture.picture = {
      output.format, output.size,
      *resources.texels(root["canvas"]["picture"], output.size, output.format, output.format)};
  capture.isOpaque = root["textures"].at(canvas)["alphaMode"].text("") == "opaque";

  frame::validate(frame);
  markScreenTextures(capture.scene, resources.targets());
  for (const frame::RenderPipelineId id : frame.renderPipelines.ids()) {
    if (!root["renderPipelines"].element(id.index)["primitive"]["unclippedDepth"].isTrue())
      continue;
    capture.scene.assumed.push_back(
        {frame.renderPipelines[id].name, "clipped in depth, although it asks for unclippedDepth"});
  }
  for (const JsonValue& note : root["notes"].elements()) {
    capture.scene.assumed.push_back({"the recording", toLabel(note)});
  }
  return capture;
}

void setOverride(frame::Frame& frame, const UniformSetting& setting) {
  bool isDeclared = false;
  const auto set = [&](frame::Shader& shader) {
    Overrides overrides(shader.module);
    if (!overrides.declares(setting.name)) return;
    overrides.set(setting);
    shader.overrides[setting.name] = setting.values.front();
    isDeclared = true;
  };
  for (frame::ComputePipeline& pipeline : frame.computePipelines) set(pipeline.compute);
  for (frame::RenderPipeline& pipeline : frame.renderPipelines) {
    set(pipeline.vertex);
    if (pipeline.fragment) set(*pipeline.fragment);
  }
  if (isDeclared) return;
  throw inputError("--set: the capture has no override '{}', and its uniforms are as recorded",
                   setting.name);
}

void applyOptions(Scene& scene, const Options& options) {
  const std::pair<std::string_view, bool> kRecorded[] = {
      {"--format", options.format.has_value()},
      {"--time", options.time.has_value()},
      {"--uniforms", !options.uniformsFile.empty()},
      {"--texture", !options.textures.empty()},
      {"--buffer", !options.buffers.empty()},
      {"--mesh", !options.mesh.empty()},
      {"--view", !options.view.empty()},
      {"--draw", options.vertexCount.has_value()},
      {"--dispatch", options.workgroups.has_value()},
      {"--cull", options.cull.has_value()},
      {"--depth", options.depthTest.has_value()},
      {"--sample-mask", options.sampleMask.has_value()},
  };
  for (const auto& [option, isGiven] : kRecorded) {
    if (isGiven) throw inputError("{} does not apply to a capture, which runs as recorded", option);
  }
  const frame::Extent size = scene.frame.textures[scene.frame.output].size;
  if (options.size && options.size != size) {
    scene.assumed.push_back({"size", fmt::format("{}x{}, the canvas's, whatever --size says",
                                                 size.width, size.height)});
  }
  for (const UniformSetting& setting : options.uniforms) setOverride(scene.frame, setting);
  if (options.samples) setSamples(scene, *options.samples);
}

}  // namespace

frame::Image asShown(const Capture& capture, frame::Image picture) {
  picture.format = frame::withoutSrgb(picture.format);
  if (!capture.isOpaque || ir::info(picture.format).channels < 4) return picture;
  const size_t rowBytes = size_t{picture.size.width} * ir::info(picture.format).bytes;
  std::vector<frame::Texel> row(picture.size.width);
  for (size_t at = 0; at < picture.bytes.size(); at += rowBytes) {
    frame::decodeTexels(picture.format, &picture.bytes[at], row);
    for (frame::Texel& texel : row) texel[3] = 1;
    frame::encodeTexels(picture.format, row, &picture.bytes[at]);
  }
  return picture;
}

double agreement(const Capture& capture, const frame::Image& replay) {
  return frame::matchingShare(asShown(capture, capture.picture), asShown(capture, replay),
                              4.0 / 255);
}

bool isCaptureFile(const std::string& path) {
  if (lowerCase(path).ends_with(".matiz")) return true;
  // A look at a pipe would use up its first bytes.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), 4);
  return start == "PK\3\4";
}

Capture readCapture(const std::string& path, const Options& options) {
  return decodeCapture(path, readBytes(path, limits::kResourceBytes), options);
}

Capture decodeCapture(const std::string& name, std::string bytes, const Options& options) {
  Capture capture;
  try {
    capture = readArchive(std::move(bytes));
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Input) throw;
    if (!error.location()) throw inputError("cannot read '{}': {}", name, error.message());
    std::vector<Note> notes = error.notes();
    notes.push_back({fmt::format("that shader is part of '{}'", name)});
    throw Error(error.kind(), error.message(), error.location(), std::move(notes));
  }
  applyOptions(capture.scene, options);
  return capture;
}

}  // namespace matiz::scene::capture
