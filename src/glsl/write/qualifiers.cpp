#include "glsl/write/qualifiers.hpp"

#include <algorithm>

#include "emit/expression_writer.hpp"

namespace matiz::glsl::writing {

using namespace ir;

namespace {

/// What an array of arrays holds in the end, or a pointer points at.
const Type& innermost(const Module& module, TypeId id) {
  const Type* type = &module[id];
  while (type->kind == TypeKind::Array || type->kind == TypeKind::Pointer) {
    type = &module[type->element];
  }
  return *type;
}

Precision resolve(const Module& module, TypeId type, Precision declared) {
  const Type& held = innermost(module, type);
  if (held.scalar == ScalarKind::Half) return Precision::Medium;
  if (held.scalar == ScalarKind::Bool && !held.isHandle()) return Precision::None;
  return declared == Precision::None ? Precision::High : declared;
}

}  // namespace

bool isBlock(const Module& module, const Global& global) {
  return global.space == AddressSpace::Uniform && global.packing == Packing::Std140 &&
         !global.looseOffset && module[global.type].kind == TypeKind::Struct;
}

bool isFoldedByCompilers(Op op) {
  const bool isHyperbolic = op >= Op::Sinh && op <= Op::Atanh;
  const bool isPacking = op >= Op::PackSnorm2x16 && op <= Op::UnpackUnorm4x8;
  return has(op, kPure) && !has(op, kTexture) && !isHyperbolic && !isPacking && op != Op::Bitcast &&
         op != Op::Transpose && op != Op::Determinant && op != Op::Inverse;
}

std::string_view precisionPrefix(const Module& module, TypeId type, Precision declared) {
  const Type& held = module[type];
  const Precision precision = resolve(module, type, declared);
  if (!held.isHandle()) {
    if (precision == Precision::High || precision == Precision::None) return "";
  } else if (precision == Precision::High) {
    return "highp ";
  } else if (precision == Precision::Low && (held.texture == TextureType{Dimension::D2} ||
                                             held.texture == TextureType{Dimension::Cube})) {
    return "";
  }
  return precision == Precision::Low ? "lowp " : "mediump ";
}

Qualifiers::Qualifiers(const Module& module, const emit::Inlining& inlining)
    : module_(module), inlining_(inlining), values_(module.instructions.size()) {
  qualify(module.root, true);
  for (const FunctionId function : inlining.functions()) {
    for (const ValueId id : module[function].parameters) {
      values_[id.index].precision = resolve(module, module[id].type, module[id].precision);
    }
    qualify(module[function].body, false);
  }
}

void Qualifiers::qualify(BlockId block, bool isInRoot) {
  for (const ValueId id : module_[block].instructions) {
    if (inlining_[id].placement == emit::Placement::Dropped) continue;
    const Instruction& instruction = module_[id];
    for (const BlockId nested : instruction.blocks) qualify(nested, isInRoot);
    if (instruction.type == kVoid) continue;
    const bool mayBeConstant = isInRoot || instruction.op == Op::Let || inlining_.isInline(id);
    values_[id.index] = {findPrecision(instruction),
                         mayBeConstant && hasConstantDefinition(instruction)};
  }
}

Precision Qualifiers::findPrecision(const Instruction& instruction) const {
  const auto declared = [&](Precision given) { return resolve(module_, instruction.type, given); };
  Precision highest = Precision::None;
  switch (instruction.op) {
    case Op::Global:
    case Op::Variable:
    case Op::Let: return declared(instruction.precision);
    case Op::Call: return declared(module_[instruction.callee()].precision);
    case Op::Member: {
      const Type& structure = module_[module_.valueTypeOf(instruction.operands[0])];
      return declared(structure.members[instruction.immediate].precision);
    }
    case Op::Load:
    case Op::Index:
    case Op::TextureSample:
    case Op::TextureLoad: return precision(instruction.operands[0]);
    case Op::TextureSize:
    case Op::Bitcast: return Precision::High;
    case Op::If:
      for (const BlockId arm : instruction.blocks) {
        highest = std::max(highest, precision(module_.yieldOf(arm)));
      }
      return highest;
    default: break;
  }
  if (instruction.op >= Op::PackSnorm2x16 && instruction.op <= Op::UnpackUnorm4x8) {
    return Precision::High;
  }
  for (const ValueId operand : instruction.operands)
    highest = std::max(highest, precision(operand));
  return highest == Precision::None ? highest : declared(highest);
}

bool Qualifiers::hasConstantDefinition(const Instruction& instruction) const {
  const bool isOperation = instruction.op == Op::If || isFoldedByCompilers(instruction.op);
  return isOperation && instruction.op != Op::Global &&
         std::ranges::all_of(instruction.operands, [&](ValueId id) { return isConstant(id); }) &&
         std::ranges::all_of(instruction.blocks,
                             [&](BlockId arm) { return isConstant(module_.yieldOf(arm)); });
}

}  // namespace matiz::glsl::writing
