#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "ir/type.hpp"

namespace matiz::glsl {

/// What the reader must know of a type beyond its shape.
struct TypeFacts {
  /// The type without its samplers, which the IR keeps out of arrays and structs. None if nothing
  /// is left. For a block, the type as it lies in the buffer.
  ir::TypeId data;
  uint64_t scalars = 0;
  /// Samplers in it; for a block or an array of them, the blocks.
  uint64_t resources = 0;
  uint64_t members = 0;  ///< With those of the structs inside.
  uint32_t depth = 0;
  bool hasArray = false;
  bool hasMatrix = false;
  bool hasBool = false;
  bool hasInteger = false;
  bool isBlock = false;
  bool isSeparateTexture = false;
};

/// GLSL's types, as types of the module. A sampler is its texture type.
class TypeTable {
 public:
  explicit TypeTable(ir::Types& types) : types_(types) {}

  TypeFacts facts(ir::TypeId type) const;
  /// In GLSL's spelling.
  std::string name(ir::TypeId type) const;

  ir::TypeId array(ir::TypeId element, uint32_t count);
  ir::TypeId addStruct(std::string name, std::vector<ir::Member> members);
  /// The IR has no row-major matrices, so the block's data holds their transposes.
  ir::TypeId addBlock(std::string name, std::vector<ir::Member> members,
                      std::vector<bool> rowMajor);
  ir::TypeId transposed(ir::TypeId type);
  /// Vulkan's `texture2D` and the like: a struct around the texture, to tell it from a `sampler2D`.
  ir::TypeId separateTexture(ir::TypeId texture);
  const std::vector<bool>& rowMajorMembers(ir::TypeId block) const { return rowMajor_.at(block); }

  /// Whether two stages that declare these types mean the same by them.
  bool match(ir::TypeId first, ir::TypeId second, bool comparePrecision) const;
  /// For two that do not: the middle of a message, as in "x {} in the other stage".
  std::string difference(ir::TypeId here, ir::TypeId there) const;

 private:
  ir::Types& types_;
  std::unordered_map<ir::TypeId, TypeFacts> aggregates_;
  std::unordered_map<ir::TypeId, std::vector<bool>> rowMajor_;
  std::unordered_map<ir::TypeId, ir::TypeId> transposedStructs_;
  std::unordered_map<ir::TypeId, ir::TypeId> separateTextures_;
};

}  // namespace matiz::glsl
