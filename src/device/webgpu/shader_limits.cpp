#include "device/webgpu/shader_limits.hpp"

#include <fmt/core.h>

#include "base/round_up.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"

namespace matiz::device::webgpu {
namespace {

constexpr uint32_t kUniformBoundary = 16;
/// wgpu-native counts components alone, and lavapipe crashes on scalars at more locations.
constexpr uint32_t kVaryingLocations = 32;

/// What is off the boundary in the value at `path`, or nothing.
std::string misplacedIn(const ir::Types& types, ir::TypeId id, const std::string& path) {
  const ir::Type& type = types[id];
  if (type.kind == ir::TypeKind::Array) {
    const uint32_t stride = ir::strideOf(types, id, ir::Packing::Wgsl);
    if (stride % kUniformBoundary == 0) return misplacedIn(types, type.element, path + "[0]");
    return fmt::format("the elements of '{}' are {} bytes apart", path, stride);
  }
  if (type.kind != ir::TypeKind::Struct) return {};
  const std::vector<uint32_t> offsets = ir::memberOffsets(types, id, ir::Packing::Wgsl);
  uint32_t end = 0;
  for (size_t i = 0; i < offsets.size(); ++i) {
    const ir::Member& member = type.members[i];
    const ir::TypeKind kind = types[member.type].kind;
    const std::string name = fmt::format("{}.{}", path, member.name);
    const bool isAggregate = kind == ir::TypeKind::Struct || kind == ir::TypeKind::Array;
    if (offsets[i] < end || (isAggregate && offsets[i] % kUniformBoundary != 0))
      return fmt::format("'{}' starts at byte {}", name, offsets[i]);
    if (!isAggregate) continue;
    if (std::string fault = misplacedIn(types, member.type, name); !fault.empty()) return fault;
    end = offsets[i] +
          roundUp(ir::layoutOf(types, member.type, ir::Packing::Wgsl).size, kUniformBoundary);
  }
  return {};
}

void checkUniform(const ir::Module& module, ir::GlobalId id) {
  const ir::Global& global = module[id];
  if (global.space != ir::AddressSpace::Uniform || global.packing != ir::Packing::Wgsl) return;
  const std::string fault = misplacedIn(module.types, global.type, module.nameOf(id));
  if (fault.empty()) return;
  throw module.sources.error(
      module[global.value].span,
      fault + "; uniform_buffer_standard_layout is not supported on the WebGPU back end",
      {{"keep arrays and structs on multiples of 16 bytes, or use var<storage>"}});
}

void checkVarying(const ir::Module& module, ir::GlobalId id) {
  const ir::StageIo& io = module[id].io;
  if (io.builtin != ir::BuiltinValue::None || io.location < kVaryingLocations) return;
  throw module.sources.error(
      module[module[id].value].span,
      fmt::format("'{}' is at location {}, but WebGPU has at most {} for varyings",
                  module.nameOf(id), io.location, kVaryingLocations),
      {{"each takes a whole location, so join scalars into vectors"}});
}

}  // namespace

void checkShaderLimits(const ir::Module& module) {
  for (const ir::EntryPoint& entry : module.entryPoints) {
    for (const ir::GlobalId id : ir::usedGlobals(module, entry.function)) checkUniform(module, id);
    if (entry.stage != ir::Stage::Vertex) continue;
    for (const ir::GlobalId id : entry.outputs) checkVarying(module, id);
  }
}

}  // namespace matiz::device::webgpu
