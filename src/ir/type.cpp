#include "ir/type.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace matiz::ir {
namespace {

std::array<Type, kFixedTypeCount> makeFixedTypes() {
  std::array<Type, kFixedTypeCount> types;
  for (uint32_t index = 0; index < kScalarKindCount; ++index) {
    const auto kind = static_cast<ScalarKind>(index);
    types[scalarType(kind).index] = {.kind = TypeKind::Scalar, .scalar = kind, .width = 1};
    for (uint32_t width = 2; width <= 4; ++width) {
      const TypeId vector = vectorType(kind, width);
      types[vector.index] = {TypeKind::Vector, kind, width, width, scalarType(kind)};
      for (uint32_t columns = 2; columns <= 4; ++columns) {
        types[matrixType(columns, width, kind).index] = {TypeKind::Matrix, kind, width, columns,
                                                         vector};
      }
    }
  }
  return types;
}

uint64_t hashOf(TypeKind kind, TypeId element, uint32_t count, AddressSpace space) {
  return (uint64_t{element.index} << 40) ^ (uint64_t{count} << 16) ^
         (static_cast<uint64_t>(space) << 4) ^ static_cast<uint64_t>(kind);
}

std::string_view scalarName(ScalarKind kind) {
  constexpr std::string_view kNames[] = {"bool", "i32",          "u32",           "f32",
                                         "f16",  "abstract-int", "abstract-float"};
  return kNames[static_cast<size_t>(kind)];
}

std::string textureName(const TextureType& texture) {
  constexpr std::string_view kDimensions[] = {"1d", "2d", "2d_array", "3d", "cube", "cube_array"};
  constexpr std::string_view kAccess[] = {"read", "write", "read_write"};
  const std::string_view dimension = kDimensions[static_cast<size_t>(texture.dimension)];
  const std::string_view multisampled = texture.multisampled ? "multisampled_" : "";
  if (texture.storageFormat) {
    return fmt::format("texture_storage_{}<{}, {}>", dimension, info(*texture.storageFormat).name,
                       kAccess[static_cast<size_t>(texture.access)]);
  }
  if (texture.depth) return fmt::format("texture_depth_{}{}", multisampled, dimension);
  return fmt::format("texture_{}{}<{}>", multisampled, dimension, scalarName(texture.sampled));
}

}  // namespace

const Type* Types::fixedTypes() {
  static const std::array<Type, kFixedTypeCount> kFixed = makeFixedTypes();
  return kFixed.data();
}

TypeId Types::array(TypeId element, uint32_t count, ValueId sizedBy) {
  return intern({.kind = TypeKind::Array, .count = count, .element = element, .sizedBy = sizedBy});
}

TypeId Types::atomic(ScalarKind kind) {
  return intern({.kind = TypeKind::Atomic, .scalar = kind, .element = scalarType(kind)});
}

TypeId Types::pointer(AddressSpace space, TypeId pointee, Access access) {
  if (space == AddressSpace::Uniform || space == AddressSpace::Input) access = Access::Read;
  // Each variable and each of its parts asks, so this looks before it makes a Type.
  const TypeId known = interned_.find(hashOf(TypeKind::Pointer, pointee, 0, space), [&](TypeId id) {
    const Type& type = (*this)[id];
    return type.kind == TypeKind::Pointer && type.element == pointee && type.space == space &&
           type.access == access;
  });
  if (known) return known;
  return intern({.kind = TypeKind::Pointer, .element = pointee, .space = space, .access = access});
}

TypeId Types::texture(const TextureType& texture) {
  return intern({.kind = TypeKind::Texture, .texture = texture});
}

TypeId Types::sampler(bool comparison) {
  return intern({.kind = TypeKind::Sampler, .comparison = comparison});
}

TypeId Types::addStruct(std::string name, std::vector<Member> members) {
  return add({.kind = TypeKind::Struct, .name = std::move(name), .members = std::move(members)});
}

TypeId Types::intern(Type type) {
  const uint64_t hash = hashOf(type.kind, type.element, type.count, type.space);
  const TypeId known = interned_.find(hash, [&](TypeId id) { return (*this)[id] == type; });
  return known ? known : interned_.add(hash, add(std::move(type)));
}

TypeId Types::add(Type type) {
  return {kFixedTypeCount + declared_.add(std::move(type)).index};
}

uint32_t Types::scalarCount(TypeId id) const {
  const Type& type = (*this)[id];
  uint64_t count = 0;
  if (type.kind == TypeKind::Scalar || type.kind == TypeKind::Atomic) {
    count = 1;
  } else if (type.kind == TypeKind::Struct) {
    for (const Member& member : type.members) count += scalarCount(member.type);
  } else if (type.count != 0) {
    count = uint64_t{type.count} * scalarCount(type.element);
  }
  return static_cast<uint32_t>(std::min<uint64_t>(count, UINT32_MAX));
}

std::string Types::name(TypeId id) const {
  constexpr std::string_view kSpaces[] = {"function", "private", "workgroup", "uniform",
                                          "storage",  "input",   "output",    "handle"};
  const Type& type = (*this)[id];
  switch (type.kind) {
    case TypeKind::Void: return "void";
    case TypeKind::Scalar: return std::string(scalarName(type.scalar));
    case TypeKind::Vector: return fmt::format("vec{}<{}>", type.width, scalarName(type.scalar));
    case TypeKind::Matrix:
      return fmt::format("mat{}x{}<{}>", type.count, type.width, scalarName(type.scalar));
    case TypeKind::Array:
      if (type.count == 0) return fmt::format("array<{}>", name(type.element));
      return fmt::format("array<{}, {}>", name(type.element), type.count);
    case TypeKind::Struct: return type.name;
    case TypeKind::Atomic: return fmt::format("atomic<{}>", scalarName(type.scalar));
    case TypeKind::Pointer:
      return fmt::format("ptr<{}, {}>", kSpaces[static_cast<size_t>(type.space)],
                         name(type.element));
    case TypeKind::Texture: return textureName(type.texture);
    case TypeKind::Sampler: return type.comparison ? "sampler_comparison" : "sampler";
  }
  return {};
}

}  // namespace matiz::ir
