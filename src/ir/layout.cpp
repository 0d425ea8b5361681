#include "ir/layout.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/round_up.hpp"

namespace matiz::ir {
namespace {

constexpr uint32_t kStd140Align = 16;

uint32_t aggregateAlign(uint32_t align, Packing packing) {
  return packing == Packing::Std140 ? roundUp(align, kStd140Align) : align;
}

Layout placeMembers(const Types& types, const Type& structure, Packing packing,
                    std::vector<uint32_t>& offsets) {
  Layout whole;
  for (const Member& member : structure.members) {
    const Layout own = layoutOf(types, member.type, packing);
    const uint32_t align = member.align != 0 ? member.align : own.align;
    offsets.push_back(roundUp(whole.size, align));
    whole.size = offsets.back() + (member.size != 0 ? member.size : own.size);
    whole.align = std::max(whole.align, align);
  }
  whole.align = aggregateAlign(whole.align, packing);
  whole.size = roundUp(whole.size, whole.align);
  return whole;
}

bool isLeaf(const Type& type) {
  return type.kind != TypeKind::Array && type.kind != TypeKind::Struct;
}

uint32_t listedElements(const Type& array, bool mayShorten) {
  constexpr uint32_t kLongestListed = 1024;
  return array.count == 0 || (mayShorten && array.count > kLongestListed) ? 1 : array.count;
}

uint64_t countFields(const Types& types, TypeId id, bool mayShorten) {
  const Type& type = types[id];
  if (type.kind == TypeKind::Array && !isLeaf(types[type.element])) {
    return listedElements(type, mayShorten) * countFields(types, type.element, false);
  }
  uint64_t count = type.kind == TypeKind::Struct ? 0 : 1;
  for (const Member& member : type.members) count += countFields(types, member.type, mayShorten);
  return count;
}

void collectFields(const Types& types, Packing packing, Field&& field, bool mayShorten,
                   std::vector<Field>& fields) {
  const Type& type = types[field.type];
  if (type.kind == TypeKind::Struct) {
    const std::vector<uint32_t> offsets = memberOffsets(types, field.type, packing);
    const std::string prefix = field.path.empty() ? "" : field.path + ".";
    for (size_t i = 0; i < offsets.size(); ++i) {
      const Member& member = type.members[i];
      collectFields(types, packing, {prefix + member.name, member.type, field.offset + offsets[i]},
                    mayShorten, fields);
    }
    return;
  }
  if (type.kind == TypeKind::Array) {
    const uint32_t stride = strideOf(types, field.type, packing);
    if (!isLeaf(types[type.element])) {
      for (uint32_t i = 0; i < listedElements(type, mayShorten); ++i) {
        const std::string path = fmt::format("{}[{}]", field.path, i);
        collectFields(types, packing, {path, type.element, field.offset + (i * stride)}, false,
                      fields);
      }
      return;
    }
    field.type = type.element;
    field.arrayLength = type.count;
    field.arrayStride = stride;
  }
  if (types[field.type].kind == TypeKind::Matrix) {
    field.matrixStride = strideOf(types, field.type, packing);
  }
  fields.push_back(std::move(field));
}

std::vector<Field> fieldsOfGlobal(const Module& module, GlobalId global, bool mayShorten) {
  const Global& variable = module[global];
  std::vector<Field> fields;
  collectFields(module.types, variable.packing,
                {module.nameOf(global), variable.type, variable.looseOffset.value_or(0)},
                mayShorten, fields);
  return fields;
}

}  // namespace

Layout layoutOf(const Types& types, TypeId type, Packing packing) {
  const Type& shape = types[type];
  if (shape.kind == TypeKind::Struct) {
    std::vector<uint32_t> offsets;
    return placeMembers(types, shape, packing, offsets);
  }
  if (shape.kind == TypeKind::Array || shape.kind == TypeKind::Matrix) {
    const Layout element = layoutOf(types, shape.element, packing);
    const uint32_t align = aggregateAlign(element.align, packing);
    return {std::max(shape.count, 1U) * roundUp(element.size, align), align};
  }
  const uint32_t scalar = shape.scalar == ScalarKind::Half ? 2 : 4;
  const uint32_t width = std::max(shape.width, 1U);
  return {scalar * width, scalar * std::bit_ceil(width)};
}

uint32_t strideOf(const Types& types, TypeId type, Packing packing) {
  return layoutOf(types, type, packing).size / std::max(types[type].count, 1U);
}

std::vector<uint32_t> memberOffsets(const Types& types, TypeId structure, Packing packing) {
  std::vector<uint32_t> offsets;
  placeMembers(types, types[structure], packing, offsets);
  return offsets;
}

std::vector<Field> fieldsOf(const Module& module, GlobalId global) {
  return fieldsOfGlobal(module, global, false);
}

std::vector<Field> listedFieldsOf(const Module& module, GlobalId global) {
  return fieldsOfGlobal(module, global, module[global].space == AddressSpace::Storage);
}

uint64_t listedFieldCount(const Module& module, GlobalId global) {
  return countFields(module.types, module[global].type,
                     module[global].space == AddressSpace::Storage);
}

uint32_t bufferEnd(const Types& types, const Global& global) {
  const bool isUniform = global.space == AddressSpace::Uniform;
  if (!isUniform && global.space != AddressSpace::Storage) return 0;
  const uint32_t end =
      global.looseOffset.value_or(0) + layoutOf(types, global.type, global.packing).size;
  return isUniform ? roundUp(end, kStd140Align) : end;
}

uint32_t bufferSize(const Module& module, BindingPoint binding) {
  uint32_t size = 0;
  for (const Global& global : module.globals) {
    if (global.binding == binding) size = std::max(size, bufferEnd(module.types, global));
  }
  return size;
}

std::map<BindingPoint, uint32_t> bufferSizes(const Module& module) {
  std::map<BindingPoint, uint32_t> sizes;
  for (const Global& global : module.globals) {
    if (const uint32_t end = bufferEnd(module.types, global))
      sizes[global.binding] = std::max(sizes[global.binding], end);
  }
  return sizes;
}

BindingPoint freeBinding(const Module& module) {
  BindingPoint free;
  for (const Global& global : module.globals) {
    if (global.isResource() && global.binding.group == 0) {
      free.binding = std::max(free.binding, global.binding.binding + 1);
    }
  }
  return free;
}

}  // namespace matiz::ir
