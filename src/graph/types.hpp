#pragma once

// A tsl::Type is the id of an IR type in one table that the whole process shares. Scalars, vectors
// and matrices have the ids that they have in every module, and are looked up without a lock.

#include "graph/node_data.hpp"

namespace matiz::graph {

using ir::ScalarKind;
using ir::TypeKind;

/// What a type holds, at any depth.
struct TypeFacts {
  uint32_t depth = 0;
  uint64_t scalars = 0;
  uint64_t members = 0;  ///< Those of an array's elements count once.
  bool hasBool = false;
  bool hasAtomic = false;
  bool isUnsized = false;
};

/// The table of a module that declares no types.
const ir::Types& fixedTypes();
bool isFixed(Type type);

/// The ids in it are those of the shared table.
const ir::Type& shapeOf(Type type);
inline const ir::Type& shapeOf(const Node& node) {
  return shapeOf(dataOf(node).type);
}
TypeFacts factsOf(Type type);

constexpr Type typeOf(ir::TypeId id) {
  return Type(TypeIndex{id.index});
}
constexpr Type vectorOf(ScalarKind kind, uint32_t width) {
  return typeOf(ir::vectorType(kind, width));
}

/// With a count of 0, one that is sized at run time.
Type arrayType(Type element, uint32_t count, const Where& where);
Type textureType(const ir::TextureType& texture);

/// Refuses a type that is too large for anything but a storage buffer.
void checkSize(const TypeFacts& facts, const Where& where);
/// Refuses a type that no variable, uniform or parameter can have.
void checkValueType(Type type, const Where& where);

}  // namespace matiz::graph
