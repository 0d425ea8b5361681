#include "wgsl/read/operand.hpp"

#include <algorithm>

#include "ir/evaluate.hpp"

namespace matiz::wgsl::reading {
namespace {

Operand knownOperand(const Context& context, ValueId constant, Range range) {
  return {context.module[constant].type, constant, constant, range, Phase::Constant};
}

bool becomes(ScalarKind from, ScalarKind to) {
  if (from == ScalarKind::AbstractInt) return to != ScalarKind::Bool;
  return from == to || (from == ScalarKind::AbstractFloat && ir::isFloat(to));
}

Error faultIn(const Context& context, Op op, TypeId type, Range range) {
  const std::string name = context.nameOf(type);
  switch (op) {
    case Op::Divide:
    case Op::Remainder:
      return context.error(range, "this constant divides by zero, or does not fit in '{}'", name);
    case Op::Convert:
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::ShiftLeft: return context.error(range, "this constant does not fit in '{}'", name);
    default:
      return context.error(range, "this constant has no value in '{}': an argument is out of range",
                           name);
  }
}

ValueId evaluateConstant(Context& context, const ir::Instruction& operation,
                         std::span<const Operand> operands, Range range) {
  std::vector<const ir::Constant*> constants;
  constants.reserve(operands.size());
  for (const Operand& operand : operands) {
    constants.push_back(context.module.asConstant(operand.known));
  }
  ir::Evaluation result = ir::evaluate(context.module.types, operation, constants).value();
  if (result.isFault && !context.isSkipped) {
    throw faultIn(context, operation.op, operation.type, range);
  }
  return context.module.constant(std::move(result.value), Span::of(range));
}

ValueId convertConstant(Context& context, const Operand& operand, ScalarKind kind) {
  const uint64_t key = uint64_t{operand.known.index} << 8 | static_cast<uint64_t>(kind);
  if (const auto found = context.conversions.find(key); found != context.conversions.end()) {
    return found->second;
  }
  // Convert goes by the kinds alone, so the scalars of an array can pass as one run.
  const ir::Constant run{ir::scalarType(*context.facts[operand.type].kind),
                         context.scalarsOf(operand)};
  ir::Evaluation result =
      ir::evaluate(context.module.types, {.op = Op::Convert, .type = ir::scalarType(kind)},
                   std::array{&run})
          .value();
  result.value.type = withKind(context, operand.type, kind);
  if (result.isFault && !context.isSkipped) {
    throw faultIn(context, Op::Convert, result.value.type, operand.range);
  }
  const ValueId converted =
      context.module.constant(std::move(result.value), Span::of(operand.range));
  if (!result.isFault) context.conversions.emplace(key, converted);
  return converted;
}

/// The Let that keeps the name of an abstract `const`, where it is used as `constant`.
ValueId letOf(Context& context, const Declaration& declaration, ValueId constant, ScalarKind kind) {
  ir::Module& module = context.module;
  Symbol& symbol = context.symbolOf(declaration);
  ValueId& let = symbol.lets[static_cast<size_t>(kind)];
  if (let) return let;
  let = module.instructions.add({.op = Op::Let,
                                 .type = module[constant].type,
                                 .operands = {constant},
                                 .name = std::string(declaration.name->text),
                                 .span = Span::of(declaration.range)});
  std::vector<ValueId>& list = module[symbol.block].instructions;
  list.insert(symbol.block == module.root ? list.end() : list.begin() + symbol.position, let);
  return let;
}

}  // namespace

Operand constantOperand(Context& context, ir::Constant constant, Range range) {
  return knownOperand(context, context.module.constant(std::move(constant), Span::of(range)),
                      range);
}

Operand numberOperand(Context& context, TypeId type, double value, Range range) {
  return knownOperand(context, context.at(range).number(type, value), range);
}

Operand runtimeOperand(const Context& context, ValueId value, Range range) {
  return {.type = context.module[value].type, .value = value, .range = range};
}

Operand load(Context& context, const Operand& operand) {
  if (!operand.isReference) return operand;
  if (const TypeFacts& facts = context.facts[operand.type]; !facts.isConstructible()) {
    throw context.error(operand.range, "'{}' cannot be read as a value; {}",
                        context.nameOf(operand.type),
                        facts.hasAtomic ? "use atomicLoad(&x)" : "index it, or take its address");
  }
  const ir::Builder builder = context.at(operand.range);
  ValueId value = builder.load(operand.value);
  if (!operand.component.empty()) value = builder.swizzle(value, operand.component);
  return {.type = operand.type, .value = value, .range = operand.range};
}

Operand compute(Context& context, Op op, TypeId type, std::span<const Operand> operands,
                Range range, uint32_t immediate) {
  Operand result{.type = type, .range = range};
  if (ir::canEvaluate(op)) result.phase = std::ranges::max(operands, {}, &Operand::phase).phase;
  ir::Instruction instruction{.op = op, .type = type, .immediate = immediate};
  if (result.phase == Phase::Constant) {
    result.value = result.known = evaluateConstant(context, instruction, operands, range);
    const auto hasName = [](const Operand& operand) { return operand.value != operand.known; };
    const auto isAbstract = [&](const Operand& part) {
      return context.facts[part.type].isAbstract();
    };
    if (std::ranges::none_of(operands, hasName) || std::ranges::any_of(operands, isAbstract)) {
      return result;
    }
  }
  instruction.operands.reserve(operands.size());
  for (const Operand& operand : operands) instruction.operands.push_back(operand.value);
  result.value = context.at(range).append(std::move(instruction));
  return result;
}

Operand spread(Context& context, const Operand& operand, uint32_t width) {
  const ir::Type& type = context.module[operand.type];
  if (type.kind != TypeKind::Scalar || width <= 1) return operand;
  return compute(context, Op::Construct, ir::vectorType(type.scalar, width), {&operand, 1},
                 operand.range);
}

std::optional<ScalarKind> commonKind(ScalarKind first, ScalarKind second) {
  if (becomes(first, second)) return second;
  return becomes(second, first) ? std::optional(first) : std::nullopt;
}

TypeId withKind(Context& context, TypeId type, ScalarKind kind) {
  const ir::Type& shape = context.module[type];
  if (shape.kind == TypeKind::Array) {
    return context.module.types.array(withKind(context, shape.element, kind), shape.count);
  }
  return shape.kind == TypeKind::Matrix ? ir::matrixType(shape.count, shape.width, kind)
                                        : ir::vectorType(kind, shape.width);
}

Operand materialize(Context& context, const Operand& operand, ScalarKind kind) {
  if (operand.phase != Phase::Constant) return operand;
  const TypeFacts& facts = context.facts[operand.type];
  if (!facts.isAbstract() || facts.kind == kind || !becomes(*facts.kind, kind)) return operand;
  Operand result = knownOperand(context, convertConstant(context, operand, kind), operand.range);
  if (operand.abstractConstant != nullptr && kind != ScalarKind::AbstractFloat) {
    result.value = letOf(context, *operand.abstractConstant, result.known, kind);
  }
  return result;
}

Operand concretize(Context& context, const Operand& operand) {
  if (operand.phase != Phase::Constant) return operand;
  const bool isInteger = context.facts[operand.type].kind == ScalarKind::AbstractInt;
  return materialize(context, operand, isInteger ? ScalarKind::Int : ScalarKind::Float);
}

Operand convert(Context& context, const Operand& operand, TypeId type, std::string_view what) {
  if (operand.type == type) return operand;
  if (const std::optional<ScalarKind> kind = context.facts[type].kind) {
    const Operand result = materialize(context, operand, *kind);
    if (result.type == type) return result;
  }
  const ir::Type& wanted = context.module[type];
  const ir::Type& given = context.module[operand.type];
  const std::string name = context.nameOf(type);
  std::string hint;
  if (wanted.isScalarOrVector() && given.isScalarOrVector() &&
      (given.width == wanted.width || operand.type == wanted.element)) {
    hint = fmt::format("; convert it with {}(...)", name);
  } else if (wanted.kind == TypeKind::Pointer && wanted.element == operand.type) {
    hint = "; take the address with '&'";
  }
  throw context.error(operand.range, "{} must be '{}', not '{}'{}", what, name,
                      context.nameOf(operand.type), hint);
}

std::string typeList(const Context& context, std::span<const Operand> operands) {
  std::string list;
  for (const Operand& operand : operands) {
    list += (list.empty() ? "" : ", ") + context.nameOf(operand.type);
  }
  return "(" + list + ")";
}

}  // namespace matiz::wgsl::reading
