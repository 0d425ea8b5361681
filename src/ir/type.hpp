#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/arena.hpp"
#include "base/id_table.hpp"
#include "ir/texture_format.hpp"

namespace matiz::ir {

struct Type;
struct Instruction;
using TypeId = Id<Type>;
using ValueId = Id<Instruction>;

/// The abstract kinds are WGSL's 64-bit literals. They exist only while a reader folds constants.
enum class ScalarKind : uint8_t { Bool, Int, Uint, Float, Half, AbstractInt, AbstractFloat };

constexpr bool isFloat(ScalarKind kind) {
  return kind == ScalarKind::Float || kind == ScalarKind::Half || kind == ScalarKind::AbstractFloat;
}
constexpr bool isInteger(ScalarKind kind) {
  return kind != ScalarKind::Bool && !isFloat(kind);
}

enum class TypeKind : uint8_t {
  Void,
  Scalar,
  Vector,
  Matrix,
  Array,
  Struct,
  Atomic,
  Pointer,
  Texture,
  Sampler,
};

enum class AddressSpace : uint8_t {
  Function,
  Private,
  Workgroup,
  Uniform,
  Storage,
  Input,   ///< What a stage is given: attributes, varyings and built-in values.
  Output,  ///< What a stage leaves when its entry point returns. It can be read back.
  Handle,  ///< Textures and samplers, which are values and have no pointer.
};

enum class Access : uint8_t { Read, Write, ReadWrite };

/// GLSL's precision qualifier, with the default in force resolved.
enum class Precision : uint8_t { None, Low, Medium, High };

enum class Dimension : uint8_t { D1, D2, D2Array, D3, Cube, CubeArray };

struct TextureType {
  Dimension dimension = Dimension::D2;
  ScalarKind sampled = ScalarKind::Float;
  bool depth = false;
  bool multisampled = false;
  std::optional<TextureFormat> storageFormat;
  Access access = Access::Read;

  bool arrayed() const {
    return dimension == Dimension::D2Array || dimension == Dimension::CubeArray;
  }
  bool cube() const { return dimension == Dimension::Cube || dimension == Dimension::CubeArray; }
  /// Components of a coordinate and of a size. Neither includes the layer.
  uint32_t coordinateWidth() const { return cube() ? 3 : sizeWidth(); }
  uint32_t sizeWidth() const {
    if (dimension == Dimension::D1) return 1;
    return dimension == Dimension::D3 ? 3 : 2;
  }
  bool operator==(const TextureType&) const = default;
};

struct Member {
  std::string name;
  TypeId type;
  Precision precision = Precision::None;
  uint32_t align = 0;  ///< WGSL's `@align` and `@size`; 0 where the type's own hold.
  uint32_t size = 0;

  bool operator==(const Member&) const = default;
};

/// Fields that do not apply to `kind` keep their defaults.
struct Type {
  TypeKind kind = TypeKind::Void;
  ScalarKind scalar = ScalarKind::Bool;  ///< Scalar, Vector, Matrix, Atomic.
  uint32_t width = 0;                    ///< 1 for a Scalar; a Vector's size; a Matrix's rows.
  uint32_t count = 0;  ///< Elements that Index reaches; 0 for an Array sized later.
  TypeId element;      ///< What Index gives, what a Pointer points at, what an Atomic holds.
  ValueId sizedBy;     ///< The override expression that sizes a workgroup Array.
  AddressSpace space = AddressSpace::Function;  ///< Pointer.
  Access access = Access::ReadWrite;            ///< Pointer.
  TextureType texture;
  bool comparison = false;  ///< Sampler.
  std::string name;         ///< Struct.
  std::vector<Member> members;

  bool isScalarOrVector() const { return kind == TypeKind::Scalar || kind == TypeKind::Vector; }
  bool isHandle() const { return kind == TypeKind::Texture || kind == TypeKind::Sampler; }
  bool operator==(const Type&) const = default;
};

// Void, scalars, vectors and matrices have the same id in every module.
constexpr uint32_t kScalarKindCount = 7;
constexpr uint32_t kFixedTypeCount = 1 + (kScalarKindCount * (4 + 9));

/// A width of 1 gives the scalar.
constexpr TypeId vectorType(ScalarKind kind, uint32_t width) {
  return {(static_cast<uint32_t>(kind) * 4) + width};
}
constexpr TypeId scalarType(ScalarKind kind) {
  return vectorType(kind, 1);
}
constexpr TypeId matrixType(uint32_t columns, uint32_t rows, ScalarKind kind = ScalarKind::Float) {
  const uint32_t first = 1 + (kScalarKindCount * 4) + (static_cast<uint32_t>(kind) * 9);
  return {first + ((columns - 2) * 3) + (rows - 2)};
}

constexpr TypeId kVoid{0};
constexpr TypeId kBool = scalarType(ScalarKind::Bool);
constexpr TypeId kInt = scalarType(ScalarKind::Int);
constexpr TypeId kUint = scalarType(ScalarKind::Uint);
constexpr TypeId kFloat = scalarType(ScalarKind::Float);
constexpr TypeId kVec2 = vectorType(ScalarKind::Float, 2);
constexpr TypeId kVec3 = vectorType(ScalarKind::Float, 3);
constexpr TypeId kVec4 = vectorType(ScalarKind::Float, 4);

/// A module's types. Equal types have equal ids; each struct is a type of its own.
class Types {
 public:
  const Type& operator[](TypeId id) const {
    return id.index < kFixedTypeCount ? fixed_[id.index] : declared_[{id.index - kFixedTypeCount}];
  }
  bool contains(TypeId id) const { return id.index < size(); }
  uint32_t size() const { return kFixedTypeCount + declared_.size(); }

  TypeId array(TypeId element, uint32_t count, ValueId sizedBy = {});
  TypeId atomic(ScalarKind kind);
  /// Uniforms and inputs are read-only whatever `access` says.
  TypeId pointer(AddressSpace space, TypeId pointee, Access access = Access::ReadWrite);
  TypeId texture(const TextureType& texture);
  TypeId sampler(bool comparison = false);
  TypeId addStruct(std::string name, std::vector<Member> members);

  /// Scalars in a value of this type, in the order that a Constant lists them. Saturates.
  uint32_t scalarCount(TypeId id) const;
  /// In WGSL's spelling, for dumps and internal errors.
  std::string name(TypeId id) const;

 private:
  static const Type* fixedTypes();
  TypeId intern(Type type);
  TypeId add(Type type);

  const Type* fixed_ = fixedTypes();
  Arena<Type> declared_;
  IdTable<Type> interned_;
};

}  // namespace matiz::ir
