#include "ir/typing.hpp"

#include <algorithm>

namespace matiz::ir {
namespace {

char kindLetter(ScalarKind kind) {
  if (isFloat(kind)) return 'f';
  if (kind == ScalarKind::Bool) return 'b';
  return kind == ScalarKind::Uint ? 'u' : 'i';
}

/// Whether `type` can be the row's generic type where the signature says `letter`.
bool fitsGeneric(const OpInfo& row, char letter, const Type& type) {
  if (type.kind == TypeKind::Matrix) {
    return letter == 'M' ? type.count == type.width : row.kinds.ends_with('m');
  }
  if (!type.isScalarOrVector() || letter == 'M') return false;
  if ((letter == 'V' && type.width == 1) || (letter == '3' && type.width != 3)) return false;
  return std::ranges::find(row.kinds, kindLetter(type.scalar)) != row.kinds.end();
}

TypeId typeOfLetter(const Types& types, char letter, TypeId generic) {
  const Type& type = types[generic];
  switch (letter) {
    case 'S': return scalarType(type.scalar);
    case 'B':
    case 'b': return vectorType(ScalarKind::Bool, type.width);
    case 'I': return vectorType(ScalarKind::Int, type.width);
    case 'U': return vectorType(ScalarKind::Uint, type.width);
    case 'u': return kUint;
    case '2': return kVec2;
    case '4': return kVec4;
    default: return generic;
  }
}

TypeId matchSignature(const Types& types, const OpInfo& row, std::span<const TypeId> operands) {
  const std::string_view pattern = row.operandPattern();
  if (operands.size() != pattern.size()) return {};
  // A row that has a generic type has it first.
  const TypeId generic = operands[0];
  if (!row.kinds.empty() && !fitsGeneric(row, pattern[0], types[generic])) return {};
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == 'T' && operands[i] == generic) continue;
    const bool isOneBool = pattern[i] == 'b' && operands[i] == kBool;
    if (!isOneBool && operands[i] != typeOfLetter(types, pattern[i], generic)) return {};
  }
  return row.signature[0] == 'T' ? generic : typeOfLetter(types, row.signature[0], generic);
}

TypeId matrixProductType(const Types& types, TypeId leftId, TypeId rightId) {
  const Type& left = types[leftId];
  const Type& right = types[rightId];
  if (left.scalar != right.scalar) return {};
  if (left.kind == TypeKind::Matrix) {
    if (right.kind == TypeKind::Scalar) return leftId;
    if (right.width != left.count) return {};
    return right.kind == TypeKind::Vector ? left.element
                                          : matrixType(right.count, left.width, left.scalar);
  }
  if (right.kind != TypeKind::Matrix) return {};
  if (left.kind == TypeKind::Scalar) return rightId;
  return left.width == right.width ? vectorType(left.scalar, right.count) : TypeId{};
}

/// What the first operand points at, if that is of the given kind.
const Type* pointee(const Types& types, std::span<const TypeId> operands, TypeKind kind) {
  if (operands.empty() || types[operands[0]].kind != TypeKind::Pointer) return nullptr;
  const Type& type = types[types[operands[0]].element];
  return type.kind == kind ? &type : nullptr;
}

TypeId atomicType(const Types& types, Op op, std::span<const TypeId> operands) {
  const Type* atomic = pointee(types, operands, TypeKind::Atomic);
  size_t values = op == Op::AtomicLoad ? 0 : 1;
  if (op == Op::AtomicCompareExchange) values = 2;
  if (atomic == nullptr || operands.size() != values + 1) return {};
  const auto matches = [&](TypeId operand) { return operand == atomic->element; };
  if (!std::ranges::all_of(operands.subspan(1), matches)) return {};
  return op == Op::AtomicStore ? kVoid : atomic->element;
}

}  // namespace

TypeId resultType(const Types& types, Op op, std::span<const TypeId> operands) {
  if (const OpInfo& row = info(op); !row.signature.empty()) {
    return matchSignature(types, row, operands);
  }
  if (has(op, kAtomic)) return atomicType(types, op, operands);
  const Type& first = types[operands.size() == 1 ? operands[0] : kVoid];
  switch (op) {
    case Op::MatrixProduct:
      return operands.size() == 2 ? matrixProductType(types, operands[0], operands[1]) : TypeId{};
    case Op::Transpose:
      if (first.kind != TypeKind::Matrix) return {};
      return matrixType(first.width, first.count, first.scalar);
    case Op::ArrayLength: {
      const Type* array = pointee(types, operands, TypeKind::Array);
      return operands.size() == 1 && array != nullptr && array->count == 0 ? kUint : TypeId{};
    }
    case Op::WorkgroupUniformLoad:
      return first.space == AddressSpace::Workgroup ? first.element : TypeId{};
    default: return has(op, kComputeOnly) && operands.empty() ? kVoid : TypeId{};
  }
}

TypeId textureResultType(Op op, const TextureType& texture) {
  switch (op) {
    case Op::TextureSample:
    case Op::TextureLoad: return vectorType(texture.sampled, texture.depth ? 1 : 4);
    case Op::TextureGather: return vectorType(texture.sampled, 4);
    case Op::TextureStore: return kVoid;
    case Op::TextureSize: return vectorType(ScalarKind::Uint, texture.sizeWidth());
    default: return kUint;
  }
}

}  // namespace matiz::ir
