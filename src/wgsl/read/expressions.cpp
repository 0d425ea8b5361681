#include "wgsl/read/expressions.hpp"

#include <algorithm>

#include "base/suggest.hpp"
#include "wgsl/read/calls.hpp"
#include "wgsl/read/literals.hpp"
#include "wgsl/read/overloads.hpp"
#include "wgsl/read/types.hpp"

namespace matiz::wgsl::reading {
namespace {

Operand readLiteral(Context& context, const Expression& number) {
  const Range range = number.range;
  ir::Constant constant = readNumber(context.module.sources, number.digits);
  if (constant.type == ir::scalarType(ScalarKind::Half) && !context.tree.enablesHalf) {
    throw context.error(range, "the suffix 'h' needs 'enable f16;'");
  }
  return constantOperand(context, std::move(constant), range);
}

Operand readInputs(Context& context, const Symbol& parameter, Range range) {
  const ir::Builder builder = context.at(range);
  std::vector<ValueId> parts;
  parts.reserve(parameter.inputs.size());
  for (const ir::GlobalId input : parameter.inputs) parts.push_back(builder.load(input));
  const TypeId type = parameter.operand.type;
  const bool isStruct = context.module[type].kind == TypeKind::Struct;
  return runtimeOperand(context, isStruct ? builder.construct(type, parts) : parts[0], range);
}

Operand readIdentifier(Context& context, const Expression& expression) {
  using Kind = Declaration::Kind;
  const std::string_view name = expression.name->text;
  const Range range = expression.range;
  const Declaration* declaration = expression.declaration();
  if (declaration == nullptr && !isPredeclaredType(name)) throw context.unknown(expression, "name");
  if (declaration == nullptr || declaration->kind == Kind::Struct ||
      declaration->kind == Kind::Alias || declaration->kind == Kind::Function) {
    throw context.error(range, "'{0}' is not a value; did you mean '{0}(...)'?", name);
  }
  if (!expression.arguments.empty()) {
    throw context.error(range, "'{}' takes no template list; put a comparison in parentheses",
                        name);
  }
  if (declaration->kind == Kind::Var && context.function == nullptr) {
    throw context.error(range, "the variable '{}' can only be used in a function", name);
  }
  const Symbol& symbol = context.symbolOf(*declaration);
  if (!symbol.lackedBuiltin.empty())
    throw context.error(range, "the built-in value '{}' is not supported", symbol.lackedBuiltin);
  if (!symbol.inputs.empty()) return readInputs(context, symbol, range);
  Operand operand = symbol.operand;
  operand.range = range;
  return operand;
}

Operand referenceTo(const Context& context, ValueId pointer, Range range) {
  return {.type = context.module.typeOf(pointer).element,
          .value = pointer,
          .range = range,
          .isReference = true};
}

/// What `.` or `[]` applies to, which for a pointer is what it points at.
Operand readWhole(Context& context, const Expression& expression) {
  const Operand whole = readExpression(context, expression);
  const bool isPointer = context.module[whole.type].kind == TypeKind::Pointer;
  return isPointer ? referenceTo(context, whole.value, whole.range) : whole;
}

uint32_t findMember(Context& context, TypeId type, const Expression& access) {
  const std::string_view name = access.name->text;
  if (const std::optional<uint32_t> member = context.members.find(type, name)) return *member;
  const std::vector<ir::Member>& members = context.module[type].members;
  std::vector<std::string_view> names;
  names.reserve(members.size());
  for (const ir::Member& member : members) names.emplace_back(member.name);
  throw context.error(access.range, "'{}' has no member '{}'{}", context.nameOf(type), name,
                      didYouMean(name, names));
}

ir::Swizzle readSwizzle(const Context& context, TypeId vector, const Expression& access) {
  const std::string_view name = access.name->text;
  const std::string_view letters = name[0] >= 'w' ? "xyzw" : "rgba";
  if (name.size() > 4 || name.find_first_not_of(letters) != std::string_view::npos) {
    throw context.error(
        access.range, "'{}' is not a swizzle: use up to four letters from xyzw or from rgba", name);
  }
  ir::Swizzle swizzle;
  for (const char letter : name) {
    const auto component = static_cast<uint32_t>(letters.find(letter));
    if (component >= context.module[vector].width) {
      throw context.error(access.range, "'{}' has no component '{}'", context.nameOf(vector),
                          letter);
    }
    swizzle.append(component);
  }
  return swizzle;
}

Operand readComponents(Context& context, Operand vector, ir::Swizzle swizzle, Range range) {
  const TypeId type = ir::vectorType(context.module[vector.type].scalar, swizzle.size());
  vector.range = range;
  vector.isComponent = vector.isReference;
  if (swizzle == ir::Swizzle::first(context.module[vector.type].width)) return vector;
  if (!vector.isReference)
    return compute(context, Op::Swizzle, type, {&vector, 1}, range, swizzle.pack());
  const ir::Swizzle outer = std::exchange(vector.component, {});
  for (uint32_t i = 0; i < swizzle.size(); ++i)
    vector.component.append(outer.empty() ? swizzle[i] : outer[swizzle[i]]);
  vector.type = type;
  return vector;
}

Operand readMemberAccess(Context& context, const Expression& access) {
  ir::Module& module = context.module;
  const Range range = access.range;
  if (const Declaration* local = access.left->local;
      local != nullptr && access.left->arguments.empty()) {
    const Symbol& symbol = context.symbolOf(*local);
    if (!symbol.inputs.empty() && module[symbol.operand.type].kind == TypeKind::Struct) {
      const ir::GlobalId input = symbol.inputs[findMember(context, symbol.operand.type, access)];
      return runtimeOperand(context, context.at(range).load(input), range);
    }
  }
  const Operand whole = readWhole(context, *access.left);
  if (module[whole.type].kind == TypeKind::Vector)
    return readComponents(context, whole, readSwizzle(context, whole.type, access), range);
  const uint32_t member = findMember(context, whole.type, access);
  if (whole.isReference) {
    return referenceTo(context, context.at(range).member(whole.value, member), range);
  }
  const TypeId type = module[whole.type].members[member].type;
  if (!whole.known && module[whole.value].op == Op::Construct) {
    // As in `frexp(x).exp`, which needs no struct.
    return {.type = type,
            .value = module[whole.value].operands[member],
            .range = range,
            .phase = whole.phase};
  }
  return compute(context, Op::Member, type, {&whole, 1}, range, member);
}

/// As in `v.zx[i]`, which is `v[vec2(2, 0)[i]]`.
Operand indexComponents(Context& context, const Operand& part, const Operand& index, Range range) {
  const uint32_t width = part.component.size();
  ir::Constant places{ir::vectorType(ScalarKind::Int, width), {}};
  for (uint32_t i = 0; i < width; ++i)
    places.scalars.push_back(ir::Scalar::ofInt(part.component[i]));
  const std::array operands{constantOperand(context, std::move(places), range), index};
  const Operand place = compute(context, Op::Index, ir::kInt, operands, range);
  Operand element = referenceTo(context, context.at(range).index(part.value, place.value), range);
  element.isComponent = true;
  return element;
}

Operand readIndexAccess(Context& context, const Expression& access) {
  Operand whole = readWhole(context, *access.left);
  const ir::Type& shape = context.module[whole.type];
  if (shape.kind != TypeKind::Array && shape.count == 0) {
    throw context.error(access.range, "'{}' cannot be indexed", context.nameOf(whole.type));
  }
  const Operand index = concretize(context, readValue(context, *access.right));
  if (index.type != ir::kInt && index.type != ir::kUint) {
    throw context.error(index.range, "an index must be an integer, not '{}'",
                        context.nameOf(index.type));
  }
  if (index.known) {
    const int64_t position = context.scalarsOf(index)[0].asInt();
    if ((position < 0 || (shape.count != 0 && position >= shape.count)) && !context.isSkipped) {
      throw context.error(index.range, "index {} is out of range for '{}'", position,
                          context.nameOf(whole.type));
    }
  } else {
    whole = concretize(context, whole);
  }
  if (!whole.component.empty()) return indexComponents(context, whole, index, access.range);
  if (!whole.isReference) {
    return compute(context, Op::Index, context.module[whole.type].element, std::array{whole, index},
                   access.range);
  }
  Operand element =
      referenceTo(context, context.at(access.range).index(whole.value, index.value), access.range);
  element.isComponent = shape.kind == TypeKind::Vector;
  return element;
}

Operand readAddress(Context& context, const Expression& expression) {
  const Operand place = readExpression(context, *expression.left);
  if (!place.isReference) {
    throw context.error(expression.range,
                        "only a 'var' in memory, or a part of one, has an address");
  }
  if (place.isComponent)
    throw context.error(expression.range, "a vector's component has no address");
  return runtimeOperand(context, place.value, expression.range);
}

Operand readDereference(Context& context, const Expression& expression) {
  const Operand pointer = readValue(context, *expression.left);
  if (context.module[pointer.type].kind != TypeKind::Pointer) {
    throw context.error(expression.range, "'*' takes a pointer, not '{}'",
                        context.nameOf(pointer.type));
  }
  return referenceTo(context, pointer.value, expression.range);
}

Operand readLogical(Context& context, const Expression& expression) {
  ir::Module& module = context.module;
  const bool isAnd = expression.op == Op::And;
  const auto readSide = [&](const Expression& side) {
    return convert(context, readValue(context, side), ir::kBool,
                   isAnd ? "an operand of '&&'" : "an operand of '||'");
  };
  const Operand left = readSide(*expression.left);
  const bool decides = left.known && (context.scalarsOf(left)[0].bits != 0) != isAnd;
  // The If comes last, after any Let that the right side adds to the block around it.
  const BlockId evaluated = module.blocks.add({});
  Operand right;
  {
    const Scoped block(context.block, evaluated);
    const Scoped skipped(context.isSkipped, context.isSkipped || decides);
    right = readSide(*expression.right);
    context.at(right.range).jump(Op::Yield, right.value);
  }
  const Range range = expression.range;
  if (left.known && right.known) {
    const ValueId known = decides ? left.known : right.known;
    return {ir::kBool, known, known, range, Phase::Constant};
  }
  const ir::Builder shortcut(module, module.blocks.add({}), Span::of(range));
  shortcut.jump(Op::Yield, shortcut.boolean(!isAnd));
  const ValueId branch = context.at(range).append(
      {.op = Op::If,
       .type = ir::kBool,
       .operands = {left.value},
       .blocks = {isAnd ? evaluated : shortcut.block(), isAnd ? shortcut.block() : evaluated}});
  return {.type = ir::kBool,
          .value = branch,
          .range = range,
          .phase = std::max(left.phase, right.phase)};
}

Operand readUnary(Context& context, const Expression& expression) {
  const Operand operand = readValue(context, *expression.left);
  return applyRow(context, expression.op, {&operand, 1}, expression.range,
                  ir::info(expression.op).symbol);
}

Operand readBinary(Context& context, const Expression& expression) {
  const Operand left = readValue(context, *expression.left);
  const Operand right = readValue(context, *expression.right);
  return applyOperator(context, expression.op, left, right, expression.range);
}

Operand readResult(Context& context, const Expression& call) {
  const Operand result = readCall(context, call, Use::Value);
  if (result.type != ir::kVoid) return result;
  throw context.error(call.range, "'{}' returns no value", call.left->name->text);
}

/// The constant alone, without the names that it was made from.
Operand bare(const Operand& constant) {
  return {constant.type, constant.known, constant.known, constant.range, Phase::Constant};
}

}  // namespace

Operand readExpression(Context& context, const Expression& expression) {
  using enum Expression::Kind;
  switch (expression.kind) {
    case Number: return readLiteral(context, expression);
    case True: return numberOperand(context, ir::kBool, 1, expression.range);
    case False: return numberOperand(context, ir::kBool, 0, expression.range);
    case Identifier: return readIdentifier(context, expression);
    case Call: return readResult(context, expression);
    case Member: return readMemberAccess(context, expression);
    case Index: return readIndexAccess(context, expression);
    case Unary: return readUnary(context, expression);
    case AddressOf: return readAddress(context, expression);
    case Dereference: return readDereference(context, expression);
    case Binary: return readBinary(context, expression);
    case Logical: return readLogical(context, expression);
  }
  return {};
}

Operand readValue(Context& context, const Expression& expression) {
  return load(context, readExpression(context, expression));
}

Operand readConstant(Context& context, const Expression& expression, std::string_view what) {
  const Operand value = readValue(context, expression);
  if (!value.known) throw context.error(value.range, "{} must be a constant expression", what);
  return bare(value);
}

Operand readSize(Context& context, const Expression& expression, std::string_view what) {
  const Scoped skipped(context.isSkipped, false);
  const Operand size = readValue(context, expression);
  const ir::Type& type = context.module[size.type];
  if (type.kind != TypeKind::Scalar || !ir::isInteger(type.scalar)) {
    throw context.error(size.range, "{} must be an integer, not '{}'", what,
                        context.nameOf(size.type));
  }
  if (size.phase == Phase::Runtime) {
    throw context.error(size.range, "{} must be made of constants and overrides", what);
  }
  if (!size.known) return size;
  const int64_t count = context.scalarsOf(size)[0].asInt();
  if (count <= 0 || count > INT32_MAX) {
    throw context.error(size.range, "{} must be from 1 to {}, not {}", what, INT32_MAX, count);
  }
  return bare(size);
}

}  // namespace matiz::wgsl::reading
