#include "wgsl/read/constructors.hpp"

#include "wgsl/read/types.hpp"

namespace matiz::wgsl::reading {
namespace {

Error cannotMake(const Context& context, const Call& call, std::string_view type) {
  constexpr size_t kMostListed = 16;
  if (call.arguments.size() > kMostListed) {
    return context.error(call.range, "'{}' cannot be made from these {} values", type,
                         call.arguments.size());
  }
  return context.error(call.range, "'{}' cannot be made from {}", type,
                       typeList(context, call.arguments));
}

/// The type of `vec3(...)`, `mat2x2(...)` or `array(...)`, from its arguments.
TypeId inferType(Context& context, const Call& call, const ir::Type& shape) {
  const bool isMatrix = shape.kind == TypeKind::Matrix;
  ScalarKind kind = isMatrix ? ScalarKind::AbstractFloat : ScalarKind::AbstractInt;
  bool haveOneKind = true;
  for (const Operand& argument : call.arguments) {
    std::optional<ScalarKind> common = context.facts[argument.type].kind;
    if (common && (isMatrix || &argument != call.arguments.data()))
      common = commonKind(kind, *common);
    haveOneKind = haveOneKind && common;
    kind = common.value_or(kind);
  }
  if (shape.kind == TypeKind::Vector && haveOneKind) return ir::vectorType(kind, shape.width);
  if (call.arguments.empty() || (!haveOneKind && shape.kind != TypeKind::Array)) {
    throw cannotMake(context, call, call.name());
  }
  if (isMatrix) return ir::matrixType(shape.count, shape.width, kind);
  const TypeId first = call.arguments[0].type;
  return arrayOf(context, haveOneKind ? withKind(context, first, kind) : first,
                 static_cast<uint32_t>(call.arguments.size()), {}, call.range);
}

/// From a value of the same shape and of any kind.
Operand convertExplicitly(Context& context, Operand value, TypeId type, Range range) {
  const ScalarKind kind = context.module[type].scalar;
  value = materialize(context, value, kind);
  value.range = range;
  return value.type == type ? value : compute(context, Op::Convert, type, {&value, 1}, range);
}

bool fillsVector(const Context& context, const ir::Type& vector, std::span<const Operand> parts) {
  uint32_t width = 0;
  for (const Operand& part : parts) {
    const ir::Type& type = context.module[part.type];
    if (!type.isScalarOrVector()) return false;
    width += type.width;
  }
  return width == 1 || width == vector.width;
}

/// The type that argument `i` must have, or no id where the arguments cannot make up `type`.
TypeId partType(const Context& context, const ir::Type& type, std::span<const Operand> parts,
                size_t i) {
  switch (type.kind) {
    case TypeKind::Vector:
      if (!fillsVector(context, type, parts)) return {};
      return ir::vectorType(type.scalar, context.module[parts[i].type].width);
    case TypeKind::Matrix:
      if (parts.size() == size_t{type.count} * type.width) return ir::scalarType(type.scalar);
      [[fallthrough]];
    case TypeKind::Array: return parts.size() == type.count ? type.element : TypeId{};
    case TypeKind::Struct:
      return parts.size() == type.members.size() ? type.members[i].type : TypeId{};
    default: return {};
  }
}

}  // namespace

Operand construct(Context& context, const Call& call) {
  const Expression& callee = call.callee;
  const bool isBare = callee.arguments.empty() && callee.declaration() == nullptr;
  const std::optional<ir::Type> generator = isBare ? shapeOfGenerator(call.name()) : std::nullopt;
  const TypeId type = generator ? inferType(context, call, *generator) : readType(context, callee);
  checkConstructible(context, type, call.range, "a value");
  if (call.arguments.empty()) {
    return constantOperand(context, {type, std::vector<ir::Scalar>(context.facts[type].scalars)},
                           call.range);
  }

  const ir::Type& shape = context.module[type];
  const ir::Type& first = context.module[call.arguments[0].type];
  if (call.arguments.size() == 1 && shape.width != 0 && first.kind == shape.kind &&
      first.width == shape.width && first.count == shape.count) {
    return convertExplicitly(context, call.arguments[0], type, call.range);
  }
  std::vector<Operand> parts(call.arguments.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const TypeId part = partType(context, shape, call.arguments, i);
    if (!part) throw cannotMake(context, call, context.nameOf(type));
    parts[i] = convert(context, call.arguments[i], part, "this argument");
  }
  return compute(context, Op::Construct, type, parts, call.range);
}

}  // namespace matiz::wgsl::reading
