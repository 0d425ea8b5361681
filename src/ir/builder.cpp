#include "ir/builder.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "ir/evaluator.hpp"
#include "ir/typing.hpp"

namespace matiz::ir {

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
  return module_->constant({type, std::vector(shape.width, scalar)});
}

ValueId Builder::zero(TypeId type) const {
  return module_->constant({type, std::vector<Scalar>(module_->types.scalarCount(type))});
}

ValueId Builder::op(Op op, std::vector<ValueId> operands) const {
  const std::string_view pattern = info(op).operandPattern();
  uint32_t width = 1;
  for (const ValueId operand : operands) width = std::max(width, module_->typeOf(operand).width);

  std::array<TypeId, 4> storage;
  const std::span types(storage.data(), std::min(operands.size(), storage.size()));
  for (size_t i = 0; i < types.size(); ++i) {
    const bool isWide = i < pattern.size() && std::string_view("TtIU").find(pattern[i]) < 4;
    if (isWide) operands[i] = spread(operands[i], width);
    types[i] = (*module_)[operands[i]].type;
  }

  const TypeId type = resultType(module_->types, op, types);
  if (!type || types.size() != operands.size()) {
    std::string names;
    for (const TypeId operand : types) names += " " + module_->types.name(operand);
    throw internalError("{} does not take{}", info(op).name, names);
  }
  return append({.op = op, .type = type, .operands = std::move(operands)});
}

ValueId Builder::texture(Op op, const TextureCall& call) const {
  Instruction instruction{.op = op,
                          .type = textureResultType(op, module_->typeOf(call.texture).texture)};
  call.writeTo(instruction);
  return append(std::move(instruction));
}

ValueId Builder::call(FunctionId callee, std::vector<ValueId> arguments) const {
  return append({.op = Op::Call,
                 .type = (*module_)[callee].result,
                 .immediate = callee.index,
                 .operands = std::move(arguments)});
}

ValueId Builder::construct(TypeId type, std::vector<ValueId> parts) const {
  return append({.op = Op::Construct, .type = type, .operands = std::move(parts)});
}

ValueId Builder::bitcast(TypeId type, ValueId value) const {
  return append({.op = Op::Bitcast, .type = type, .operands = {value}});
}

ValueId Builder::member(ValueId base, uint32_t member) const {
  const TypeId type = partType(base, valueType(base).members.at(member).type);
  return append({.op = Op::Member, .type = type, .immediate = member, .operands = {base}});
}

ValueId Builder::index(ValueId base, ValueId index) const {
  const TypeId type = partType(base, valueType(base).element);
  return append({.op = Op::Index, .type = type, .operands = {base, index}});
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
  return append({.op = Op::Convert, .type = type, .operands = {value}});
}

ValueId Builder::swizzle(ValueId value, Swizzle swizzle) const {
  const Type& from = module_->typeOf(value);
  if (from.kind == TypeKind::Scalar) return spread(value, swizzle.size());
  if (swizzle == Swizzle::first(from.width)) return value;
  return append({.op = Op::Swizzle,
                 .type = vectorType(from.scalar, swizzle.size()),
                 .immediate = swizzle.pack(),
                 .operands = {value}});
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
  return append({.op = Op::Load, .type = module_->typeOf(pointer).element, .operands = {pointer}});
}

ValueId Builder::store(ValueId pointer, ValueId value, Swizzle components) const {
  return append({.op = Op::Store, .immediate = components.pack(), .operands = {pointer, value}});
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
  (*module_)[block_].instructions.push_back(id);
  return id;
}

TypeId Builder::partType(ValueId base, TypeId part) const {
  const Type& type = module_->typeOf(base);
  if (type.kind != TypeKind::Pointer) return part;
  return module_->types.pointer(type.space, part, type.access);
}

const Type& Builder::valueType(ValueId valueOrPointer) const {
  const Type& type = module_->typeOf(valueOrPointer);
  return type.kind == TypeKind::Pointer ? (*module_)[type.element] : type;
}

}  // namespace matiz::ir
