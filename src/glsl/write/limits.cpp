#include "glsl/write/limits.hpp"

#include <fmt/core.h>

#include "ir/walk.hpp"

namespace matiz::glsl::writing {
namespace {

using namespace ir;

std::string_view lackedTexture(const TextureType& texture) {
  if (texture.storageFormat) return "storage textures";
  if (texture.multisampled) return "multisampled textures";
  return texture.dimension == Dimension::CubeArray ? "cube array textures" : "";
}

std::string_view lackedIo(const StageIo& io) {
  if (io.builtin == BuiltinValue::SampleIndex) return "sample indices";
  if (io.builtin == BuiltinValue::SampleMask) return "sample masks";
  if (io.interpolation == Interpolation::Linear) return "linear interpolation";
  const bool isPerSample =
      io.sampling == Sampling::Sample && io.interpolation != Interpolation::Flat;
  return isPerSample ? "per-sample interpolation" : "";
}

void checkGlobal(const Module& module, const Global& global) {
  std::string_view what = lackedIo(global.io);
  if (global.space == AddressSpace::Storage) what = "storage buffers";
  if (global.space == AddressSpace::Handle) what = lackedTexture(module[global.type].texture);
  if (!what.empty()) throw lacks(module, module[global.value].span, what);
}

}  // namespace

Error lacks(const Module& module, const Span& span, std::string_view what) {
  return module.sources.error(span, fmt::format("GLSL ES 3.00 has no {}", what),
                              {{"this shader needs WGSL, and the WebGPU back end"}});
}

void checkExpressible(const Module& module) {
  for (const EntryPoint& entry : module.entryPoints) {
    const Span& span = module[entry.function].span;
    if (entry.stage == Stage::Compute) throw lacks(module, span, "compute shaders");
    if (module.findEntryPoint(entry.stage) != &entry) {
      throw module.sources.error(
          span,
          fmt::format("GLSL has one entry point a stage; choose between '{}' and '{}'",
                      module.findEntryPoint(entry.stage)->name, entry.name),
          {{"on the command line, --entry NAME chooses one"}});
    }
    for (const GlobalId id : usedGlobals(module, entry.function)) checkGlobal(module, module[id]);
    for (const GlobalId id : entry.outputs) checkGlobal(module, module[id]);
  }
}

}  // namespace matiz::glsl::writing
