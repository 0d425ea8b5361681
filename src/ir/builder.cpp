#include "ir/builder.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "ir/evaluator.hpp"
#include "ir/size_limits.hpp"
#include "ir/typing.hpp"

namespace matiz::ir {
namespace {

/// Spares most blocks the steps by which a vector grows.
constexpr size_t kUsualBlockSize = 16;

/// Whether a letter of a signature stands for a type with the width of the operation.
bool isWide(char letter) {
  return letter == 'T' || letter == 't' || letter == 'I' || letter == 'U';
}

}  // namespace

Builder Builder::inside(ValueId control, size_t position) const {
  return {*module_, (*module_)[control].blocks[position], span_};
}

bool Builder::isTerminated() const {
  const std::vector<ValueId>& list = (*module_)[block_].instructions;
  return !list.empty() && has((*module_)[list.back()].op, kTerminator);
}

ValueId Builder::number(TypeId type, double value) const {
  const Type& shape = (*module_)[type];
  const Scalar scalar = isFloat(shape.scalar) ? Scalar::ofFloat(roundTo(shape.scalar, value))
                                              : Scalar::ofInt(static_cast<int64_t>(value));
  return module_->constant({type, Scalars(shape.width, scalar)});
}

ValueId Builder::zero(TypeId type) const {
  return module_->constant({type, Scalars(module_->types.scalarCount(type))}, span_);
}

ValueId Builder::op(Op op, Operands operands) const {
  const std::string_view pattern = info(op).operandPattern();
  uint32_t width = 1;
  for (const ValueId operand : operands) width = std::max(width, module_->typeOf(operand).width);

  std::array<TypeId, 4> storage;
  const std::span types(storage.data(), std::min(operands.size(), storage.size()));
  for (size_t i = 0; i < types.size(); ++i) {
    if (width > 1 && i < pattern.size() && isWide(pattern[i]))
      operands[i] = spread(operands[i], width);
    types[i] = (*module_)[operands[i]].type;
  }

  const TypeId type = resultType(module_->types, op, types);
  if (!type || types.size() != operands.size()) {
    std::string names;
    for (const TypeId operand : types) names += " " + module_->types.name(operand);
    throw internalError("{} does not take{}", info(op).name, names);
  }
  return make(op, type, std::move(operands));
}

ValueId Builder::texture(Op op, const TextureCall& call) const {
  Instruction instruction{.op = op,
                          .type = textureResultType(op, module_->typeOf(call.texture).texture)};
  call.writeTo(instruction);
  return append(std::move(instruction));
}

ValueId Builder::call(FunctionId callee, Operands arguments) const {
  return make(Op::Call, (*module_)[callee].result, std::move(arguments), callee.index);
}

ValueId Builder::construct(TypeId type, Operands parts) const {
  return make(Op::Construct, type, std::move(parts));
}

ValueId Builder::bitcast(TypeId type, ValueId value) const {
  return make(Op::Bitcast, type, {value});
}

ValueId Builder::member(ValueId base, uint32_t member) const {
  const Type& whole = (*module_)[module_->valueTypeOf(base)];
  const TypeId type = partType(base, whole.members.at(member).type);
  return make(Op::Member, type, {base}, member);
}

ValueId Builder::index(ValueId base, ValueId index) const {
  const TypeId type = partType(base, (*module_)[module_->valueTypeOf(base)].element);
  return make(Op::Index, type, {base, index});
}

ValueId Builder::spread(ValueId value, uint32_t width) const {
  const Type& type = module_->typeOf(value);
  if (type.kind != TypeKind::Scalar || width == 1) return value;
  return construct(vectorType(type.scalar, width), {value});
}

ValueId Builder::convert(ScalarKind kind, ValueId value) const {
  const Type& from = module_->typeOf(value);
  if (from.scalar == kind) return value;
  const TypeId type = from.kind == TypeKind::Matrix ? matrixType(from.count, from.width, kind)
                                                    : vectorType(kind, from.width);
  return make(Op::Convert, type, {value});
}

ValueId Builder::swizzle(ValueId value, Swizzle swizzle) const {
  const Type& from = module_->typeOf(value);
  if (from.kind == TypeKind::Scalar) return spread(value, swizzle.size());
  if (swizzle == Swizzle::first(from.width)) return value;
  return make(Op::Swizzle, vectorType(from.scalar, swizzle.size()), {value}, swizzle.pack());
}

ValueId Builder::let(std::string name, ValueId value) const {
  const TypeId type = (*module_)[value].type;
  return append({.op = Op::Let, .type = type, .operands = {value}, .name = std::move(name)});
}

ValueId Builder::variable(std::string name, TypeId type, ValueId initial) const {
  const TypeId pointer = module_->types.pointer(AddressSpace::Function, type);
  Instruction instruction{.op = Op::Variable, .type = pointer, .name = std::move(name)};
  if (initial) instruction.operands = {initial};
  return append(std::move(instruction));
}

ValueId Builder::load(ValueId pointer) const {
  return make(Op::Load, module_->typeOf(pointer).element, {pointer});
}

ValueId Builder::store(ValueId pointer, ValueId value, Swizzle components) const {
  return make(Op::Store, kVoid, {pointer, value}, components.pack());
}

ValueId Builder::branch(ValueId condition, TypeId result) const {
  Arena<Block>& blocks = module_->blocks;
  return append({.op = Op::If,
                 .type = result,
                 .operands = {condition},
                 .blocks = {blocks.add({}), blocks.add({})}});
}

ValueId Builder::loop() const {
  Arena<Block>& blocks = module_->blocks;
  return append(
      {.op = Op::Loop, .blocks = {blocks.add({}), blocks.add({}), blocks.add({}), blocks.add({})}});
}

ValueId Builder::switchOn(ValueId selector) const {
  return append({.op = Op::Switch, .operands = {selector}});
}

Builder Builder::addCase(ValueId switchValue, std::vector<ValueId> labels, bool isDefault) const {
  const BlockId block = module_->blocks.add({.labels = std::move(labels), .isDefault = isDefault});
  (*module_)[switchValue].blocks.push_back(block);
  return {*module_, block, span_};
}

ValueId Builder::jump(Op op, ValueId value) const {
  Instruction instruction{.op = op};
  if (value) instruction.operands = {value};
  return append(std::move(instruction));
}

ValueId Builder::append(Instruction instruction) const {
  if (!instruction.span) instruction.span = span_;
  return keep(module_->instructions.add(std::move(instruction)));
}

ValueId Builder::keep(ValueId id) const {
  if (id.index >= limits::kOperations) refuseOperationCount(*module_, span_);
  std::vector<ValueId>& list = (*module_)[block_].instructions;
  if (list.empty()) list.reserve(kUsualBlockSize);
  list.push_back(id);
  return id;
}

[[gnu::flatten]] ValueId Builder::make(Op op, TypeId type, Operands operands,
                                       uint32_t immediate) const {
  const ValueId id = module_->instructions.emplace();
  Instruction& instruction = (*module_)[id];
  instruction.op = op;
  instruction.type = type;
  instruction.immediate = immediate;
  instruction.operands = std::move(operands);
  instruction.span = span_;
  return keep(id);
}

TypeId Builder::partType(ValueId base, TypeId part) const {
  const Type& type = module_->typeOf(base);
  if (type.kind != TypeKind::Pointer) return part;
  return module_->types.pointer(type.space, part, type.access);
}

}  // namespace matiz::ir
