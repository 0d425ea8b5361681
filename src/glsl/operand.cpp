#include "glsl/operand.hpp"

#include <algorithm>

#include "base/suggest.hpp"
#include "glsl/type_syntax.hpp"

namespace matiz::glsl {
namespace {

/// The value of `type` whose transpose, matrix by matrix, is `stored`.
ValueId fromRowMajor(const Context& context, const ir::Builder& builder, ValueId stored,
                     TypeId type) {
  const ir::Type& shape = context.module[type];
  if (shape.kind == TypeKind::Matrix) return builder.op(Op::Transpose, {stored});
  if (!context.types.facts(type).hasMatrix) return stored;
  std::vector<ValueId> parts = partsOf(builder, stored);
  for (size_t i = 0; i < parts.size(); ++i) {
    const TypeId part = shape.kind == TypeKind::Struct ? shape.members[i].type : shape.element;
    parts[i] = fromRowMajor(context, builder, parts[i], part);
  }
  return builder.construct(type, parts);
}

ir::Swizzle parseSwizzle(const Context& context, TypeId vector, const Token& name) {
  const uint32_t width = context.module[vector].width;
  static constexpr std::string_view kSets[] = {"xyzw", "rgba", "stpq"};
  for (const std::string_view letters : kSets) {
    const auto componentOf = [&](char letter) {
      return static_cast<uint32_t>(std::ranges::find(letters, letter) - letters.begin());
    };
    const auto isKnown = [&](char letter) { return componentOf(letter) < letters.size(); };
    if (name.text.size() > 4 || !std::ranges::all_of(name.text, isKnown)) continue;
    ir::Swizzle swizzle;
    for (const char letter : name.text) {
      const uint32_t component = componentOf(letter);
      if (component >= width) {
        throw context.error(name.span, "'{}' has no component '{}'", context.nameOf(vector),
                            letter);
      }
      swizzle.append(component);
    }
    return swizzle;
  }
  throw context.error(
      name.span, "'{}' is not a swizzle: use up to four letters from one of xyzw, rgba or stpq",
      name.text);
}

Operand swizzleOf(Context& context, Operand base, ir::Swizzle swizzle, const Span& span) {
  base.type = ir::vectorType(context.module[base.type].scalar, swizzle.size());
  base.span = span;
  if (!base.isPlace) {
    base.value = context.at(span).swizzle(base.value, swizzle);
    return base;
  }
  const ir::Swizzle earlier = std::exchange(base.components, {});
  for (uint32_t i = 0; i < swizzle.size(); ++i) {
    base.components.append(earlier.empty() ? swizzle[i] : earlier[swizzle[i]]);
  }
  return base;
}

/// The value of an index, if it is constant. It is then in range.
std::optional<uint32_t> knownIndex(Context& context, TypeId indexed, const Operand& index) {
  if (index.type != ir::kInt && index.type != ir::kUint) {
    throw context.error(index.span, "an index must be an integer, not '{}'",
                        context.nameOf(index.type));
  }
  if (!index.isConstant) return {};
  const int64_t position = constantInteger(context, index, "an index");
  const uint32_t count = context.module[indexed].count;
  if (position < 0 || (count != 0 && position >= count)) {
    throw context.error(index.span, "index {} is out of range for '{}'", position,
                        context.nameOf(indexed));
  }
  return static_cast<uint32_t>(position);
}

/// Which component of the whole vector a run-time index into a swizzle of it picks.
ValueId indexThroughSwizzle(const ir::Builder& builder, ir::Swizzle swizzle, ValueId index) {
  ir::Constant table{ir::vectorType(ScalarKind::Int, swizzle.size())};
  for (uint32_t i = 0; i < swizzle.size(); ++i) {
    table.scalars.push_back(ir::Scalar::ofInt(swizzle[i]));
  }
  return builder.index(builder.module().constant(std::move(table)), index);
}

/// ES 300 alone forbids it.
bool canPick(const Context& context, const Operand& array, const TypeFacts& element) {
  const Features& features = context.features;
  return element.resources != 0 && !element.isBlock && !array.pick.index &&
         (features.es100 || !features.isStrict);
}

}  // namespace

Operand operandOf(Context& context, Symbol& variable, const Span& span) {
  ++variable.uses;
  const Operand whole{.type = variable.type,
                      .value = variable.value,
                      .span = span,
                      .isConstant = variable.isConstant,
                      .isPlace = variable.isPlace,
                      .variable = &variable,
                      .firstResource = variable.firstResource};
  return variable.blockMember ? memberOf(context, whole, *variable.blockMember, span) : whole;
}

Operand load(Context& context, Operand operand) {
  if (!operand.isPlace) return operand;
  if (isUnsized(context, operand.type)) {
    throw context.error(operand.span, "an array with no size can only be indexed");
  }
  const ir::Builder builder = context.at(operand.span);
  operand.value = builder.load(operand.value);
  if (!operand.components.empty()) {
    operand.value = builder.swizzle(operand.value, std::exchange(operand.components, {}));
  }
  if (std::exchange(operand.isRowMajor, false)) {
    operand.value = fromRowMajor(context, builder, operand.value, operand.type);
  }
  operand.isPlace = false;
  return operand;
}

void markWritten(Context& context, const Operand& target) {
  if (target.variable != nullptr && !target.variable->whyReadOnly.empty()) {
    throw context.error(target.span, "cannot assign to '{}': it is {}", target.variable->name,
                        target.variable->whyReadOnly);
  }
  if (!target.isPlace) throw context.error(target.span, "only a variable can be assigned to");
  if (target.components.repeats()) {
    throw context.error(target.span, "cannot assign to a swizzle that repeats a component");
  }
  target.variable->isWritten = true;
  ++context.writes;
}

void store(Context& context, const Operand& target, ValueId value, const Span& span) {
  const uint32_t width = context.module[context.module.typeOf(target.value).element].width;
  const bool isWhole = target.components == ir::Swizzle::first(width);
  context.at(span).store(target.value, value, isWhole ? ir::Swizzle{} : target.components);
}

Operand memberOf(Context& context, Operand base, uint32_t member, const Span& span) {
  const std::vector<ir::Member>& members = context.module[base.type].members;
  const TypeFacts whole = context.types.facts(base.type);
  uint32_t dataMember = member;
  if (whole.isBlock) {
    base.value = resourceOf(context, base).value;
    base.isPlace = true;
    base.isRowMajor = context.types.rowMajorMembers(base.type)[member];
  } else if (whole.resources != 0) {
    for (uint32_t i = 0; i < member; ++i) {
      const TypeFacts earlier = context.types.facts(members[i].type);
      if (!earlier.data) --dataMember;
      if (base.firstResource) *base.firstResource += earlier.resources;
    }
  }
  base.type = members[member].type;
  base.span = span;
  const bool hasData = static_cast<bool>(context.types.facts(base.type).data);
  base.value = hasData ? context.at(span).member(base.value, dataMember) : ValueId{};
  base.isPlace = base.isPlace && hasData;
  return base;
}

Operand fieldOf(Context& context, const Operand& base, const Token& name) {
  const ir::Type& type = context.module[base.type];
  const Span span = join(base.span, name.span);
  if (type.kind == TypeKind::Scalar && context.features.desktop) {
    const ir::Swizzle swizzle = parseSwizzle(context, base.type, name);
    return swizzle.size() == 1 ? base : swizzleOf(context, load(context, base), swizzle, span);
  }
  if (type.kind == TypeKind::Vector) {
    return swizzleOf(context, base, parseSwizzle(context, base.type, name), span);
  }
  if (const std::optional<uint32_t> member = context.members.find(base.type, name.text)) {
    return memberOf(context, base, *member, span);
  }
  std::vector<std::string_view> names;
  names.reserve(type.members.size());
  for (const ir::Member& member : type.members) names.emplace_back(member.name);
  throw context.error(name.span, "'{}' has no member '{}'{}", context.nameOf(base.type), name.text,
                      didYouMean(name.text, names));
}

Operand elementOf(Context& context, Operand base, const Operand& index, const Span& span) {
  const ir::Type& type = context.module[base.type];
  if (type.count == 0 && type.kind != TypeKind::Array) {
    throw context.error(span, "'{}' cannot be indexed", context.nameOf(base.type));
  }
  const std::optional<uint32_t> known = knownIndex(context, base.type, index);
  const ir::Builder builder = context.at(span);
  ValueId position = index.value;
  if (!base.components.empty()) {
    if (known) return swizzleOf(context, base, {*known}, span);
    position = indexThroughSwizzle(builder, std::exchange(base.components, {}), position);
  }
  if (base.isRowMajor && type.kind == TypeKind::Matrix) base = load(context, base);

  const TypeFacts element = context.types.facts(type.element);
  if (known && base.firstResource) {
    *base.firstResource += *known * element.resources;
  } else if (canPick(context, base, element)) {
    base.pick = {index.value, type.count, static_cast<uint32_t>(element.resources)};
  } else {
    base.firstResource.reset();
  }
  base.isRowMajor = base.isRowMajor && element.hasMatrix;
  if (base.value) base.value = builder.index(base.value, position);
  base.type = type.element;
  base.span = span;
  base.isConstant = base.isConstant && index.isConstant;
  return base;
}

std::vector<ValueId> partsOf(const ir::Builder& builder, ValueId value) {
  const ir::Type& type = builder.module().typeOf(value);
  std::vector<ValueId> parts;
  parts.reserve(type.count + type.members.size());
  for (uint32_t i = 0; i < type.members.size(); ++i) parts.push_back(builder.member(value, i));
  for (uint32_t i = 0; i < type.count; ++i) {
    parts.push_back(builder.index(value, builder.number(ir::kInt, i)));
  }
  return parts;
}

Resource resourceOf(const Context& context, const Operand& operand, uint32_t i) {
  if (!operand.firstResource || operand.pick.index) {
    throw context.error(operand.span,
                        "a sampler or uniform block can only be picked by a constant index");
  }
  return context.linkage.resources[*operand.firstResource + i];
}

ValueId convert(const ir::Builder& builder, ScalarKind kind, ValueId value) {
  const ir::Constant* literal = builder.module().asConstant(value);
  if (literal != nullptr && literal->type == ir::kInt && kind != ScalarKind::Bool) {
    const int64_t number = literal->scalars[0].asInt();
    if (number >= 0 || kind == ScalarKind::Float) {
      return builder.number(ir::scalarType(kind), static_cast<double>(number));
    }
  }
  return builder.convert(kind, value);
}

const ir::Constant& constantOf(Context& context, const Operand& operand, std::string_view what) {
  if (operand.isConstant) {
    if (const ir::Constant* literal = context.module.asConstant(operand.value)) return *literal;
    if (const ir::Evaluation* folded = context.folder.fold(operand.value)) return folded->value;
  }
  throw context.error(operand.span, "{} must be a constant expression", what);
}

int64_t constantInteger(Context& context, const Operand& operand, std::string_view what) {
  if (operand.type != ir::kInt && operand.type != ir::kUint) {
    throw context.error(operand.span, "{} must be an integer, not '{}'", what,
                        context.nameOf(operand.type));
  }
  return constantOf(context, operand, what).scalars[0].asInt();
}

void requireType(const Context& context, const Operand& operand, TypeId type,
                 std::string_view what) {
  if (operand.type == type) return;
  throw context.error(operand.span, "{} must be '{}', not '{}'{}", what, context.nameOf(type),
                      context.nameOf(operand.type), conversionHint(context, operand, type));
}

void requireFirstClass(const Context& context, const Operand& operand, std::string_view verb) {
  const TypeFacts facts = context.types.facts(operand.type);
  if (operand.type == ir::kVoid || facts.resources != 0) {
    throw context.error(operand.span, "'{}' cannot be {}", context.nameOf(operand.type), verb);
  }
  if (facts.hasArray) {
    context.requireEs300(operand.span, fmt::format("an array that is {} as a whole", verb));
  }
}

std::string conversionHint(const Context& context, const Operand& given, TypeId wanted) {
  const ir::Type& from = context.module[given.type];
  if (context.features.desktop) return {};
  if (!ir::isInteger(from.scalar) || context.module[wanted].scalar != ScalarKind::Float) return {};
  const ir::Constant* literal = context.module.asConstant(given.value);
  const std::string mended =
      literal != nullptr && from.width == 1
          ? fmt::format("{}.0", literal->scalars[0].asInt())
          : context.nameOf(ir::vectorType(ScalarKind::Float, from.width)) + "(...)";
  return fmt::format("; GLSL ES never turns an integer into a float, so write {}", mended);
}

}  // namespace matiz::glsl
