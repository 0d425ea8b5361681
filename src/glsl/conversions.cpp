#include "glsl/conversions.hpp"

namespace matiz::glsl {

bool converts(const Context& context, TypeId from, TypeId to) {
  if (!context.features.desktop || from == to) return false;
  const ir::Type& source = context.module[from];
  const ir::Type& target = context.module[to];
  return source.isScalarOrVector() && source.kind == target.kind && source.width == target.width &&
         ir::isInteger(source.scalar) &&
         (target.scalar == ScalarKind::Float || target.scalar == ScalarKind::Uint);
}

Operand promote(Context& context, Operand value, ScalarKind kind) {
  if (!context.features.desktop || !context.module[value.type].isScalarOrVector()) return value;
  const TypeId type = ir::vectorType(kind, context.module[value.type].width);
  if (!converts(context, value.type, type)) return value;
  value.value = convert(context.at(value.span), kind, value.value);
  value.type = type;
  return value;
}

Operand coerce(Context& context, const Operand& value, TypeId type, std::string_view what) {
  if (converts(context, value.type, type))
    return promote(context, value, context.module[type].scalar);
  requireType(context, value, type, what);
  return value;
}

}  // namespace matiz::glsl
