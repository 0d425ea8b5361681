#include "glsl/constructors.hpp"

#include <algorithm>

#include "glsl/conversions.hpp"
#include "glsl/expressions.hpp"
#include "glsl/separate_textures.hpp"
#include "glsl/type_syntax.hpp"

namespace matiz::glsl {
namespace {

/// The scalars and vectors of `kind` that hold the first `wanted` components of the arguments.
ir::Operands gather(Context& context, const CallSite& call, ScalarKind kind, uint32_t wanted) {
  ir::Operands parts;
  parts.reserve(call.arguments.size());
  uint32_t missing = wanted;
  for (const Argument& argument : call.arguments) {
    if (missing == 0) {
      throw context.error(argument.span, "too many arguments: '{}' is full before this one",
                          call.name);
    }
    const ir::Builder builder = context.at(argument.span);
    const ir::Type& type = context.module[argument.type];
    const bool isMatrix = type.kind == TypeKind::Matrix;
    for (uint32_t column = 0; column < (isMatrix ? type.count : 1) && missing > 0; ++column) {
      ValueId part = argument.value;
      if (isMatrix) part = builder.index(part, builder.number(ir::kInt, column));
      const uint32_t taken = std::min(type.width, missing);
      parts.push_back(convert(builder, kind, builder.swizzle(part, ir::Swizzle::first(taken))));
      missing -= taken;
    }
  }
  if (missing > 0) {
    throw context.error(call.span, "'{}' needs {} components, but has {}", call.name, wanted,
                        wanted - missing);
  }
  return parts;
}

ValueId constructVector(Context& context, const ir::Type& type, const CallSite& call) {
  const ir::Builder builder = context.at(call.span);
  const Argument& first = call.arguments[0];
  if (call.arguments.size() == 1 && context.module[first.type].kind == TypeKind::Scalar) {
    return builder.spread(convert(builder, type.scalar, first.value), type.width);
  }
  ir::Operands parts = gather(context, call, type.scalar, type.width);
  if (parts.size() == 1) return parts[0];
  return builder.construct(ir::vectorType(type.scalar, type.width), std::move(parts));
}

ir::Operands diagonalColumns(const ir::Builder& builder, const ir::Type& type, ValueId scalar) {
  ir::Operands columns;
  for (uint32_t column = 0; column < type.count; ++column) {
    ir::Operands components(type.width, builder.zero(ir::kFloat));
    if (column < type.width) components[column] = scalar;
    columns.push_back(builder.construct(type.element, std::move(components)));
  }
  return columns;
}

/// The columns of `source`, cut down or filled out from the identity.
ir::Operands resizedColumns(const ir::Builder& builder, const ir::Type& type, ValueId source) {
  const ir::Type& from = builder.module().typeOf(source);
  ir::Operands columns;
  for (uint32_t column = 0; column < type.count; ++column) {
    const uint32_t kept = column < from.count ? std::min(from.width, type.width) : 0;
    ir::Operands parts;
    if (kept > 0) {
      const ValueId whole = builder.index(source, builder.number(ir::kInt, column));
      parts.push_back(builder.swizzle(whole, ir::Swizzle::first(kept)));
    }
    for (uint32_t row = kept; row < type.width; ++row) {
      parts.push_back(builder.number(ir::kFloat, row == column ? 1 : 0));
    }
    columns.push_back(kept == type.width ? parts[0]
                                         : builder.construct(type.element, std::move(parts)));
  }
  return columns;
}

/// Deals scalars and vectors out into columns, splitting those that straddle two.
ir::Operands packedColumns(const ir::Builder& builder, const ir::Type& type,
                           const ir::Operands& parts) {
  ir::Operands columns;
  ir::Operands pieces;
  uint32_t filled = 0;
  for (const ValueId part : parts) {
    const uint32_t width = builder.module().typeOf(part).width;
    for (uint32_t next = 0; next < width;) {
      ir::Swizzle piece;
      for (; next < width && filled < type.width; ++filled) piece.append(next++);
      pieces.push_back(builder.swizzle(part, piece));
      if (filled < type.width) continue;
      columns.push_back(pieces.size() == 1 ? pieces[0] : builder.construct(type.element, pieces));
      pieces.clear();
      filled = 0;
    }
  }
  return columns;
}

ValueId constructMatrix(Context& context, TypeId matrix, const CallSite& call) {
  const ir::Builder builder = context.at(call.span);
  const ir::Type& type = context.module[matrix];
  const Argument& first = call.arguments[0];
  if (call.arguments.size() == 1) {
    if (first.type == matrix) return first.value;
    const TypeKind kind = context.module[first.type].kind;
    if (kind == TypeKind::Matrix) {
      return builder.construct(matrix, resizedColumns(builder, type, first.value));
    }
    if (kind == TypeKind::Scalar) {
      const ValueId scalar = convert(builder, ScalarKind::Float, first.value);
      return builder.construct(matrix, diagonalColumns(builder, type, scalar));
    }
  }
  for (const Argument& argument : call.arguments) {
    if (context.module[argument.type].kind == TypeKind::Matrix) {
      throw context.error(argument.span, "a matrix made from a matrix takes no other argument");
    }
  }
  const uint32_t scalars = type.count * type.width;
  ir::Operands parts = gather(context, call, ScalarKind::Float, scalars);
  if (parts.size() != scalars) parts = packedColumns(builder, type, parts);
  return builder.construct(matrix, std::move(parts));
}

ValueId constructAggregate(Context& context, TypeId aggregate, const CallSite& call) {
  const ir::Type& type = context.module[aggregate];
  const bool isArray = type.kind != TypeKind::Struct;
  const size_t count = isArray ? type.count : type.members.size();
  if (call.arguments.size() != count) {
    throw context.error(call.span, "'{}' needs {} arguments, but has {}", context.nameOf(aggregate),
                        count, call.arguments.size());
  }
  ir::Operands parts(count);
  for (size_t i = 0; i < count; ++i) {
    parts[i] = coerce(context, call.arguments[i], isArray ? type.element : type.members[i].type,
                      isArray ? "this element" : "this member")
                   .value;
  }
  return context.at(call.span).construct(aggregate, std::move(parts));
}

/// Whether `given` is `wanted` with its missing sizes filled in.
bool fillsSizes(const Context& context, TypeId wanted, TypeId given) {
  const ir::Type& open = context.module[wanted];
  const ir::Type& sized = context.module[given];
  if (open.kind != TypeKind::Array || sized.kind != TypeKind::Array) return wanted == given;
  return (open.count == 0 || open.count == sized.count) &&
         fillsSizes(context, open.element, sized.element);
}

TypeId sizedBy(Context& context, TypeId array, const CallSite& call) {
  const ir::Type& open = context.module[array];
  const TypeId first = call.arguments[0].type;
  return arrayOf(context, fillsSizes(context, open.element, first) ? first : open.element,
                 open.count != 0 ? open.count : std::ssize(call.arguments), call.span);
}

Operand parseInitialiserList(Context& context, TypeId type) {
  const Nested nested(context);
  Cursor& cursor = context.cursor;
  const Span open = cursor.next().span;
  const ir::Type& shape = context.module[type];
  if (!context.features.desktop) {
    throw context.error(open, "GLSL ES has no initialiser lists; write '{}(...)'",
                        context.nameOf(type));
  }
  if (shape.kind == TypeKind::Scalar) {
    throw context.error(open, "'{}' takes a value, not a list", context.nameOf(type));
  }
  std::vector<Argument> parts;
  do {
    if (shape.kind == TypeKind::Struct && parts.size() == shape.members.size()) break;
    const TypeId part = shape.members.empty() ? shape.element : shape.members[parts.size()].type;
    parts.push_back({parseInitialValue(context, part, "this value")});
  } while (cursor.accept(TokenKind::Comma) && !cursor.at(TokenKind::RightBrace));
  cursor.expect(TokenKind::RightBrace, "'}'");

  const CallSite list{"", cursor.since(open), parts};
  if (isUnsized(context, type)) type = sizedBy(context, type, list);
  return {type, constructAggregate(context, type, list), list.span, list.hasConstantArguments()};
}

}  // namespace

Operand construct(Context& context, TypeId type, const CallSite& call) {
  if (call.arguments.empty()) throw context.error(call.span, "'{}' needs arguments", call.name);
  if (isUnsized(context, type)) type = sizedBy(context, type, call);
  if (context.module[type].kind == TypeKind::Texture && context.features.es310) {
    return combineSampler(context, type, call);
  }
  if (type == ir::kVoid || context.types.facts(type).resources != 0) {
    throw context.error(call.span, "'{}' has no constructor", context.nameOf(type));
  }
  const ir::Type& shape = context.module[type];
  Operand result{type, {}, call.span, call.hasConstantArguments()};
  if (shape.width == 0) {
    result.value = constructAggregate(context, type, call);
    return result;
  }
  for (const Argument& argument : call.arguments) {
    if (context.module[argument.type].width == 0) {
      throw context.error(argument.span, "'{}' cannot be made from '{}'", call.name,
                          context.nameOf(argument.type));
    }
  }
  result.value = shape.kind == TypeKind::Matrix ? constructMatrix(context, type, call)
                                                : constructVector(context, shape, call);
  return result;
}

Operand parseInitialValue(Context& context, TypeId type, std::string_view what) {
  if (context.cursor.at(TokenKind::LeftBrace)) return parseInitialiserList(context, type);
  const Operand value = load(context, parseAssignment(context));
  return fillsSizes(context, type, value.type) ? value : coerce(context, value, type, what);
}

}  // namespace matiz::glsl
