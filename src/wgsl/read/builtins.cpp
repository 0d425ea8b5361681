#include "wgsl/read/builtins.hpp"

#include "wgsl/read/overloads.hpp"
#include "wgsl/read/packed_bytes.hpp"
#include "wgsl/read/textures.hpp"
#include "wgsl/read/types.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl::reading {
namespace {

Operand callRow(Context& context, const Call& call, Op op) {
  return applyRow(context, op, call.arguments, call.range, call.name());
}

Operand callBitcast(Context& context, const Call& call, Op op) {
  if (call.callee.arguments.size() != 1) {
    throw context.error(call.range, "'bitcast' is written like bitcast<u32>(x)");
  }
  requireArguments(context, call, 1);
  const TypeId type = readType(context, *call.callee.arguments[0]);
  const ir::Type& to = context.module[type];
  Operand value = call.arguments[0];
  if (to.scalar == ScalarKind::Uint) value = materialize(context, value, ScalarKind::Uint);
  value = concretize(context, value);
  const ir::Type& from = context.module[value.type];
  const auto bytesOf = [](const ir::Type& shape) {
    if (!shape.isScalarOrVector() || shape.scalar == ScalarKind::Bool) return 0U;
    return shape.width * (shape.scalar == ScalarKind::Half ? 2 : 4);
  };
  if (bytesOf(to) == 0 || bytesOf(to) != bytesOf(from)) {
    throw context.error(call.range, "'bitcast' cannot turn '{}' into '{}'",
                        context.nameOf(value.type), context.nameOf(type));
  }
  return value.type == type ? value : compute(context, op, type, {&value, 1}, call.range);
}

/// The struct of two members that a built-in gives.
Operand resultStruct(Context& context, std::string_view name,
                     const std::array<std::string_view, 2>& members,
                     const std::array<Operand, 2>& parts, Range range) {
  TypeId& type = context.resultStructs[{name, parts[0].type}];
  if (!type) {
    type = context.module.types.addStruct(
        std::string(name),
        {{std::string(members[0]), parts[0].type}, {std::string(members[1]), parts[1].type}});
  }
  return compute(context, Op::Construct, type, parts, range);
}

/// The one argument of modf or frexp. A struct holds nothing abstract.
Operand numberToSplit(Context& context, const Call& call) {
  requireArguments(context, call, 1);
  return materialize(context, call.arguments[0], ScalarKind::Float);
}

Operand callModf(Context& context, const Call& call, Op op) {
  const Operand number = numberToSplit(context, call);
  const Operand whole = applyRow(context, op, {&number, 1}, call.range, call.name());
  const Operand fraction = applyOperator(context, Op::Subtract, number, whole, call.range);
  return resultStruct(context, "ModfResult", {"fract", "whole"}, {fraction, whole}, call.range);
}

Operand callFrexp(Context& context, const Call& call, Op op) {
  const Operand number = numberToSplit(context, call);
  const auto part = [&](Op row) {
    return applyRow(context, row, {&number, 1}, call.range, call.name());
  };
  return resultStruct(context, "FrexpResult", {"fract", "exp"}, {part(op), part(Op::FrexpExponent)},
                      call.range);
}

/// What the first of `count` arguments points at, or void.
const ir::Type& firstPointee(const Context& context, const Call& call, size_t count) {
  requireArguments(context, call, count);
  const ir::Type& type = context.module[call.arguments[0].type];
  return context.module[type.kind == TypeKind::Pointer ? type.element : ir::kVoid];
}

Error wrongPointer(const Context& context, const Call& call, std::string_view wanted) {
  return context.error(call.arguments[0].range, "'{}' takes a pointer to {}, not '{}'", call.name(),
                       wanted, context.nameOf(call.arguments[0].type));
}

Operand callArrayLength(Context& context, const Call& call, Op op) {
  const ir::Type& array = firstPointee(context, call, 1);
  if (array.kind != TypeKind::Array || array.count != 0 || array.sizedBy) {
    throw wrongPointer(context, call, "an array with no size");
  }
  return compute(context, op, ir::kUint, call.arguments, call.range);
}

Operand callAtomic(Context& context, const Call& call, Op op) {
  size_t count = op == Op::AtomicLoad ? 1 : 2;
  if (op == Op::AtomicCompareExchange) count = 3;
  const ir::Type& atomic = firstPointee(context, call, count);
  if (atomic.kind != TypeKind::Atomic) throw wrongPointer(context, call, "an atomic");
  std::vector<Operand> operands(call.arguments.begin(), call.arguments.end());
  for (Operand& value : std::span(operands).subspan(1)) {
    value = convert(context, value, atomic.element, "this argument");
  }
  const TypeId type = op == Op::AtomicStore ? ir::kVoid : atomic.element;
  const Operand old = compute(context, op, type, operands, call.range);
  if (op != Op::AtomicCompareExchange) return old;
  const Operand exchanged = compute(context, Op::Equal, ir::kBool, std::array{old, operands[1]},
                                    call.range, kAsksIfExchanged);
  return resultStruct(context, "ExchangeResult", {"old_value", "exchanged"}, {old, exchanged},
                      call.range);
}

Operand callBarrier(Context& context, const Call& call, Op op) {
  requireArguments(context, call, 0);
  return runtimeOperand(context, context.at(call.range).op(op, {}), call.range);
}

Operand callUniformLoad(Context& context, const Call& call, Op op) {
  const ir::Type& pointee = firstPointee(context, call, 1);
  const ir::Type& pointer = context.module[call.arguments[0].type];
  if (pointer.space != AddressSpace::Workgroup)
    throw wrongPointer(context, call, "workgroup memory");
  if (pointee.kind == TypeKind::Atomic) {
    throw context.error(call.range, "'{}' of an atomic is not supported", call.name());
  }
  checkConstructible(context, pointer.element, call.range, "what is loaded");
  return compute(context, op, pointer.element, call.arguments, call.range);
}

std::unordered_map<std::string_view, Builtin> listBuiltins() {
  std::unordered_map<std::string_view, Builtin> table = {
      {"bitcast", {Op::Bitcast, callBitcast}},
      {"modf", {Op::Trunc, callModf}},
      {"frexp", {Op::FrexpFraction, callFrexp}},
      {"arrayLength", {Op::ArrayLength, callArrayLength}},
      {"atomicCompareExchangeWeak", {Op::AtomicCompareExchange, callAtomic}},
      {"workgroupUniformLoad", {Op::WorkgroupUniformLoad, callUniformLoad}},
      {"dot4I8Packed", {Op::Dot, dotBytes}},
      {"dot4U8Packed", {Op::Dot, dotBytes}},
      {"pack4xI8", {Op::Or, packBytes}},
      {"pack4xU8", {Op::Or, packBytes}},
      {"pack4xI8Clamp", {Op::Clamp, packBytes}},
      {"pack4xU8Clamp", {Op::Clamp, packBytes}},
      {"unpack4xI8", {Op::ShiftRight, unpackBytes}},
      {"unpack4xU8", {Op::ShiftRight, unpackBytes}},
  };
  for (const TextureFunction& function : textureFunctions()) {
    table.emplace(function.name, Builtin{function.op, callTexture});
  }
  for (const ir::OpInfo& row : ir::allOps()) {
    Builtin builtin{row.op, callRow};
    if (ir::has(row.op, ir::kAtomic)) builtin.read = callAtomic;
    if (ir::has(row.op, ir::kComputeOnly)) builtin.read = callBarrier;
    if (!row.wgsl.empty()) table.emplace(row.wgsl, builtin);
  }
  return table;
}

}  // namespace

const std::unordered_map<std::string_view, Builtin>& builtins() {
  static const std::unordered_map<std::string_view, Builtin> kTable = listBuiltins();
  return kTable;
}

Operand callBuiltin(Context& context, const Call& call, const Builtin& builtin) {
  if (!call.callee.arguments.empty() && builtin.op != Op::Bitcast) {
    throw context.error(call.callee.range, "'{}' takes no template list", call.name());
  }
  return builtin.read(context, call, builtin.op);
}

}  // namespace matiz::wgsl::reading
