#include "glsl/type_table.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "glsl/keywords.hpp"

namespace matiz::glsl {

using ir::TypeId;
using ir::TypeKind;

TypeFacts TypeTable::facts(TypeId type) const {
  const ir::Type& shape = types_[type];
  switch (shape.kind) {
    case TypeKind::Array:
    case TypeKind::Struct: return aggregates_.at(type);
    case TypeKind::Sampler:
    case TypeKind::Texture: return {.resources = 1};
    case TypeKind::Matrix:
      return {.data = type, .scalars = shape.count * shape.width, .hasMatrix = true};
    default:
      return {.data = type,
              .scalars = shape.width,
              .hasBool = shape.scalar == ir::ScalarKind::Bool,
              .hasInteger = ir::isInteger(shape.scalar)};
  }
}

std::string TypeTable::name(TypeId type) const {
  const ir::Type& shape = types_[type];
  if (shape.kind == TypeKind::Struct) return shape.name;
  if (shape.kind != TypeKind::Array) return builtinTypeName(shape);
  std::string text = name(shape.element);
  return text.insert(std::min(text.find('['), text.size()),
                     shape.count == 0 ? "[]" : fmt::format("[{}]", shape.count));
}

TypeId TypeTable::array(TypeId element, uint32_t count) {
  TypeFacts whole = facts(element);
  if (whole.data) whole.data = types_.array(whole.data, count);
  whole.scalars *= count;
  whole.resources *= count;
  whole.hasArray = true;
  whole.isSeparateTexture = false;
  ++whole.depth;
  const TypeId type = types_.array(element, count);
  aggregates_.emplace(type, whole);
  return type;
}

TypeId TypeTable::addStruct(std::string name, std::vector<ir::Member> members) {
  TypeFacts whole;
  std::vector<ir::Member> dataMembers;
  for (const ir::Member& member : members) {
    const TypeFacts part = facts(member.type);
    whole.scalars += part.scalars;
    whole.resources += part.resources;
    whole.members += part.members + 1;
    whole.depth = std::max(whole.depth, part.depth + 1);
    whole.hasArray |= part.hasArray;
    whole.hasMatrix |= part.hasMatrix;
    whole.hasBool |= part.hasBool;
    whole.hasInteger |= part.hasInteger;
    if (part.data) dataMembers.push_back({member.name, part.data, member.precision});
  }
  const TypeId type = types_.addStruct(name, std::move(members));
  if (whole.resources == 0) {
    whole.data = type;
  } else if (!dataMembers.empty()) {
    whole.data = types_.addStruct(std::move(name), std::move(dataMembers));
  }
  aggregates_.emplace(type, whole);
  return type;
}

TypeId TypeTable::addBlock(std::string name, std::vector<ir::Member> members,
                           std::vector<bool> rowMajor) {
  std::vector<ir::Member> stored = members;
  for (size_t i = 0; i < stored.size(); ++i) {
    rowMajor[i] = rowMajor[i] && facts(stored[i].type).hasMatrix;
    if (rowMajor[i]) stored[i].type = transposed(stored[i].type);
  }
  const bool isStoredAsDeclared = stored == members;
  const TypeId type = addStruct(name, std::move(members));
  TypeFacts& whole = aggregates_.at(type);
  whole.isBlock = true;
  whole.resources = 1;
  if (!isStoredAsDeclared) whole.data = types_.addStruct(std::move(name), std::move(stored));
  rowMajor_.emplace(type, std::move(rowMajor));
  return type;
}

TypeId TypeTable::separateTexture(TypeId texture) {
  TypeId& type = separateTextures_[texture];
  if (!type) {
    type = types_.addStruct(separateTextureName(types_[texture].texture), {{"", texture}});
    aggregates_.emplace(type, TypeFacts{.resources = 1, .isSeparateTexture = true});
  }
  return type;
}

TypeId TypeTable::transposed(TypeId type) {
  const ir::Type& shape = types_[type];
  if (shape.kind == TypeKind::Matrix) return ir::matrixType(shape.width, shape.count);
  if (shape.kind == TypeKind::Array) return types_.array(transposed(shape.element), shape.count);
  if (shape.kind != TypeKind::Struct) return type;
  if (!transposedStructs_.contains(type)) {
    std::vector<ir::Member> members = shape.members;
    for (ir::Member& member : members) member.type = transposed(member.type);
    transposedStructs_[type] =
        members == shape.members ? type : types_.addStruct(shape.name, std::move(members));
  }
  return transposedStructs_[type];
}

bool TypeTable::match(TypeId first, TypeId second, bool comparePrecision) const {
  if (first == second) return true;
  const ir::Type& a = types_[first];
  const ir::Type& b = types_[second];
  if (a.kind != b.kind) return false;
  if (a.kind == TypeKind::Array) {
    return a.count == b.count && match(a.element, b.element, comparePrecision);
  }
  const auto sameMember = [&](const ir::Member& x, const ir::Member& y) {
    return x.name == y.name && (!comparePrecision || x.precision == y.precision) &&
           match(x.type, y.type, comparePrecision);
  };
  return a.kind == TypeKind::Struct && a.name == b.name &&
         std::ranges::equal(a.members, b.members, sameMember);
}

std::string TypeTable::difference(TypeId here, TypeId there) const {
  return name(here) == name(there) ? fmt::format("has another definition of '{}'", name(here))
                                   : fmt::format("is '{}' here but '{}'", name(here), name(there));
}

}  // namespace matiz::glsl
