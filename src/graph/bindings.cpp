#include "graph/bindings.hpp"

#include <bit>
#include <cstring>
#include <set>

#include <fmt/core.h>

#include "base/round_up.hpp"
#include "ir/layout.hpp"

namespace matiz::graph {
namespace {

/// Far above what any device takes, and low enough that no offset overflows.
constexpr uint32_t kMostUniformBytes = 1U << 28;

Error errorAbout(const ir::Module& module, ir::GlobalId id, std::string message) {
  return module.sources.error(module[module[id].value].span, std::move(message));
}

uint32_t bitsOf(double number, ir::ScalarKind kind) {
  return ir::isFloat(kind) ? std::bit_cast<uint32_t>(static_cast<float>(number))
                           : static_cast<uint32_t>(static_cast<int64_t>(number));
}

}  // namespace

void assignBindings(ir::Module& module, const tsl::BuildOptions& options) {
  using enum ir::AddressSpace;
  std::set<BindingPoint> taken;
  for (const auto& [name, point] : options.bindings) taken.insert(point);
  if (options.uniformBinding) taken.insert(*options.uniformBinding);
  BindingPoint next;
  const auto takeFree = [&] {
    while (!taken.insert(next).second) ++next.binding;
    return next;
  };

  std::optional<BindingPoint> uniformBinding = options.uniformBinding;
  std::map<BindingPoint, ir::GlobalId> owners;
  std::map<BindingPoint, uint32_t> ends;
  const auto bind = [&](ir::GlobalId id) {
    ir::Global& global = module[id];
    const bool isUniform = global.space == Uniform;
    if (const auto pin = options.bindings.find(module.nameOf(id)); pin != options.bindings.end()) {
      global.binding = pin->second;
    } else {
      if (isUniform && !uniformBinding) uniformBinding = takeFree();
      global.binding = isUniform ? *uniformBinding : takeFree();
    }
    const ir::GlobalId owner = owners.emplace(global.binding, id).first->second;
    if (owner != id && !isUniform) {
      throw errorAbout(
          module, id,
          fmt::format("'{}' and '{}' are both pinned to group {}, binding {}", module.nameOf(owner),
                      module.nameOf(id), global.binding.group, global.binding.binding));
    }
    if (!isUniform) return;
    const ir::Layout layout = ir::layoutOf(module.types, global.type, global.packing);
    global.looseOffset = roundUp(ends[global.binding], layout.align);
    ends[global.binding] = *global.looseOffset + layout.size;
    if (ends[global.binding] > kMostUniformBytes) {
      throw errorAbout(module, id, fmt::format("the uniforms pass {} bytes", kMostUniformBytes));
    }
  };
  for (const ir::GlobalId id : module.globals.ids()) {
    if (module[id].space == Uniform) bind(id);
  }
  for (const ir::GlobalId id : module.globals.ids()) {
    if (module[id].space == Storage || module[id].space == Handle) bind(id);
  }
}

void assignLocations(ir::Module& module, const tsl::BuildOptions& options) {
  const ir::EntryPoint* vertex = module.findEntryPoint(Stage::Vertex);
  if (vertex == nullptr) return;
  std::set<uint32_t> pinned;
  for (const auto& [name, location] : options.locations) pinned.insert(location);
  std::map<uint32_t, ir::GlobalId> owners;
  uint32_t next = 0;
  for (const ir::GlobalId id : vertex->inputs) {
    ir::StageIo& io = module[id].io;
    if (io.builtin != ir::BuiltinValue::None) continue;
    while (pinned.contains(next)) ++next;
    const auto pin = options.locations.find(module.nameOf(id));
    io.location = pin != options.locations.end() ? pin->second : next++;
    if (const ir::GlobalId owner = owners.emplace(io.location, id).first->second; owner != id) {
      throw errorAbout(module, id,
                       fmt::format("'{}' and '{}' are both pinned to location {}",
                                   module.nameOf(owner), module.nameOf(id), io.location));
    }
  }
}

void addDefault(const ir::Module& module, ir::GlobalId uniform, std::span<const double> scalars,
                tsl::UniformDefaults& defaults) {
  const BindingPoint binding = module[uniform].binding;
  std::vector<std::byte>& bytes = defaults.buffers[binding];
  if (bytes.empty()) bytes.resize(ir::bufferSize(module, binding));
  size_t next = 0;
  for (const ir::Field& field : ir::fieldsOf(module, uniform)) {
    const ir::Type& shape = module[field.type];
    const uint32_t perElement = module.types.scalarCount(field.type);
    if (scalars.empty()) defaults.unset.insert(field.path);
    std::vector<double>& values = defaults.values[field.path];
    values.resize(size_t{perElement} * std::max(field.arrayLength, 1U));
    for (uint32_t i = 0; i < values.size() && !scalars.empty(); ++i) {
      values[i] = scalars[next++];
      const uint32_t offset = field.offset + (i / perElement * field.arrayStride) +
                              (i % perElement / shape.width * field.matrixStride) +
                              (i % shape.width * 4);
      const uint32_t bits = bitsOf(values[i], shape.scalar);
      std::memcpy(&bytes[offset], &bits, sizeof bits);
    }
  }
}

}  // namespace matiz::graph
