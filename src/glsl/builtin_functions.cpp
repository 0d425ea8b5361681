#include "glsl/builtin_functions.hpp"

#include <algorithm>
#include <array>

#include "base/hash_map.hpp"
#include "glsl/conversions.hpp"
#include "glsl/later_functions.hpp"
#include "glsl/operators.hpp"
#include "glsl/texture_functions.hpp"
#include "ir/typing.hpp"

namespace matiz::glsl {
namespace {

constexpr size_t kMostArguments = 4;

bool isFloats(const Context& context, TypeId type) {
  return context.module[type].isScalarOrVector() &&
         context.module[type].scalar == ScalarKind::Float;
}

ValueId expandModf(Context& context, const CallSite& call) {
  if (call.arguments.size() != 2) return {};
  const Argument& x = call.arguments[0];
  const Argument& target = call.arguments[1];
  if (!isFloats(context, x.type) || target.source.type != x.type) return {};
  markWritten(context, target.source);
  discardRead(context, target);
  const ir::Builder builder = context.at(call.span);
  const ValueId whole = builder.op(Op::Trunc, {x.value});
  store(context, target.source, whole, call.span);
  return builder.op(Op::Subtract, {x.value, whole});
}

ValueId expandMatrixCompMult(Context& context, const CallSite& call) {
  const std::span<Argument> arguments = call.arguments;
  if (arguments.size() != 2 || arguments[0].type != arguments[1].type ||
      context.module[arguments[0].type].kind != TypeKind::Matrix) {
    return {};
  }
  return byColumn(context.at(call.span), Op::Multiply, arguments[0].value, arguments[1].value);
}

ValueId expandOuterProduct(Context& context, const CallSite& call) {
  const auto isVector = [&](const Argument& argument) {
    return isFloats(context, argument.type) && argument.type != ir::kFloat;
  };
  if (call.arguments.size() != 2 || !std::ranges::all_of(call.arguments, isVector)) return {};
  const Argument& column = call.arguments[0];
  const Argument& row = call.arguments[1];
  const ir::Builder builder = context.at(call.span);
  const uint32_t count = context.module[row.type].width;
  std::vector<ValueId> columns(count);
  for (uint32_t i = 0; i < count; ++i) {
    columns[i] = builder.op(Op::Multiply, {column.value, builder.component(row.value, i)});
  }
  return builder.construct(ir::matrixType(count, context.module[column.type].width), columns);
}

template <ScalarKind From, ScalarKind To>
ValueId expandBitcast(Context& context, const CallSite& call) {
  if (call.arguments.size() != 1) return {};
  const ir::Type& type = context.module[call.arguments[0].type];
  if (!type.isScalarOrVector() || type.scalar != From) return {};
  return context.at(call.span).bitcast(ir::vectorType(To, type.width), call.arguments[0].value);
}

struct Builtin {
  std::vector<const ir::OpInfo*> rows;
  Expansion expansion = nullptr;
  bool needsEs300 = true;
  bool needsEs310 = false;

  bool isIn(const Features& features) const {
    return needsEs310 ? features.es310 : features.es300 || !needsEs300;
  }
};

HashMap<std::string_view, Builtin> makeBuiltins() {
  using enum ScalarKind;
  HashMap<std::string_view, Builtin> table;
  table["modf"] = {{}, expandModf};
  table["matrixCompMult"] = {{}, expandMatrixCompMult, false};
  table["outerProduct"] = {{}, expandOuterProduct};
  table["floatBitsToInt"] = {{}, expandBitcast<Float, Int>};
  table["floatBitsToUint"] = {{}, expandBitcast<Float, Uint>};
  table["intBitsToFloat"] = {{}, expandBitcast<Int, Float>};
  table["uintBitsToFloat"] = {{}, expandBitcast<Uint, Float>};
  for (const auto& [name, expansion] : laterFunctions()) {
    table[name] = {.expansion = expansion, .needsEs310 = true};
  }
  for (const ir::OpInfo& row : ir::allOps()) {
    if (row.glsl.empty()) continue;
    Builtin& builtin = table[row.glsl];
    builtin.rows.push_back(&row);
    builtin.needsEs310 = ir::has(row.op, ir::kGlslDesktop);
    if (!ir::has(row.op, ir::kGlsl300)) builtin.needsEs300 = false;
  }
  return table;
}

const HashMap<std::string_view, Builtin>& builtins() {
  static const HashMap<std::string_view, Builtin> kBuiltins = makeBuiltins();
  return kBuiltins;
}

/// The table admits what either language does. This leaves what GLSL does.
bool isInGlsl(const Features& features, const ir::OpInfo& row, const ir::Type& first,
              const ir::Type& last) {
  if (ir::has(row.op, ir::kGlsl300) && !features.es300) return false;
  const bool isRelational = !row.symbol.empty() || row.op == Op::Any || row.op == Op::All;
  if (isRelational) return first.kind == TypeKind::Vector;
  if (row.op == Op::Select) {
    return (features.es310 || first.scalar == ScalarKind::Float) && first.width == last.width;
  }
  if (row.kinds.empty() || first.scalar == ScalarKind::Float) return true;
  return features.es300 && row.op != Op::Dot &&
         (row.op != Op::Abs || first.scalar == ScalarKind::Int);
}

bool fits(const Context& context, const ir::OpInfo& row, const CallSite& call) {
  std::array<TypeId, kMostArguments> storage;
  if (call.arguments.empty() || call.arguments.size() > storage.size()) return false;
  const std::span types(storage.data(), call.arguments.size());
  std::ranges::transform(call.arguments, types.begin(), &Argument::type);

  // Scalars stand for vectors in all of the `t` places or in none.
  const std::string_view pattern = row.operandPattern();
  if (pattern.size() == types.size() && pattern.find('t') != std::string_view::npos) {
    const TypeId generic = types[pattern.find('T')];
    const TypeId scalar = ir::scalarType(context.module[generic].scalar);
    const bool isSpread = types[pattern.find('t')] == scalar;
    for (size_t i = 0; isSpread && i < types.size(); ++i) {
      if (pattern[i] != 't') continue;
      if (types[i] != scalar) return false;
      types[i] = generic;
    }
  }
  return ir::resultType(context.module.types, row.op, types) &&
         isInGlsl(context.features, row, context.module[types.front()],
                  context.module[types.back()]);
}

/// GLSL's geometric functions take scalars too: as vectors along x, they give the same answer.
ValueId applyToScalars(const ir::Builder& builder, const ir::OpInfo& row, ir::Operands values) {
  if (row.op == Op::Dot) return builder.op(Op::Multiply, std::move(values));
  if (row.op == Op::Normalize) return builder.op(Op::Sign, std::move(values));
  for (size_t i = 0; i < values.size(); ++i) {
    if (row.operandPattern()[i] != 'V') continue;
    values[i] = builder.construct(ir::kVec2, {values[i], builder.zero(ir::kFloat)});
  }
  return builder.component(builder.op(row.op, std::move(values)), 0);
}

ValueId applyRow(Context& context, const ir::OpInfo& row, const CallSite& call) {
  const std::string_view pattern = row.operandPattern();
  const bool isScalarGeometry =
      pattern.starts_with('V') && pattern.size() == call.arguments.size() &&
      std::ranges::all_of(call.arguments, [](const Argument& a) { return a.type == ir::kFloat; });
  if (!isScalarGeometry && !fits(context, row, call)) return {};
  if (ir::has(row.op, ir::kFragmentOnly)) {
    if (!context.isFragment()) {
      throw context.error(call.span, "'{}' is only for fragment shaders", call.name);
    }
    if (!context.features.derivatives) {
      throw context.error(call.span, "'{}' needs '#extension GL_OES_standard_derivatives : enable'",
                          call.name);
    }
  }
  ir::Operands values(call.arguments.size());
  std::ranges::transform(call.arguments, values.begin(), &Argument::value);
  const ir::Builder builder = context.at(call.span);
  return isScalarGeometry ? applyToScalars(builder, row, std::move(values))
                          : builder.op(row.op, std::move(values));
}

ValueId applyBuiltin(Context& context, const Builtin& builtin, const CallSite& call) {
  ValueId value = builtin.expansion != nullptr ? builtin.expansion(context, call) : ValueId{};
  for (const ir::OpInfo* row : builtin.rows) {
    if (!value) value = applyRow(context, *row, call);
  }
  return value;
}

/// Tries the call with its first `count` arguments converted to `kind`, and leaves nothing behind
/// if they do not fit.
ValueId applyPromoted(Context& context, const Builtin& builtin, const CallSite& call,
                      ScalarKind kind, size_t count) {
  std::vector<Argument> arguments(call.arguments.begin(), call.arguments.end());
  const BlockId trial = context.newBlock();
  const ValueId value = context.inBlock(trial, [&] {
    for (Operand& argument : std::span(arguments).first(count)) {
      argument = promote(context, argument, kind);
    }
    return applyBuiltin(context, builtin, {call.name, call.span, arguments});
  });
  if (value) context.splice(trial, context.block);
  return value;
}

Error noOverload(const Context& context, const CallSite& call) {
  std::string hint;
  for (const Argument& argument : call.arguments) {
    if (hint.empty()) hint = conversionHint(context, argument, ir::kFloat);
  }
  return context.error(call.span, "there is no '{}'{}", describe(context, call), hint);
}

}  // namespace

std::optional<Operand> callBuiltin(Context& context, const CallSite& call) {
  const Builtin* found = builtins().find(call.name);
  if (found == nullptr) return callTextureFunction(context, call);
  const Builtin& builtin = *found;
  if (builtin.needsEs310 && !context.features.es310) {
    throw context.error(call.span, "'{}' needs GLSL ES 3.10 or desktop GLSL", call.name);
  }
  if (builtin.needsEs300) context.requireEs300(call.span, fmt::format("'{}'", call.name));

  ValueId value = applyBuiltin(context, builtin, call);
  // Where a function takes integers of their own kind, they come last.
  for (const ScalarKind kind : {ScalarKind::Uint, ScalarKind::Float}) {
    for (size_t count = call.arguments.size(); !value && context.features.desktop && count > 0;
         --count) {
      if (count <= kMostArguments) value = applyPromoted(context, builtin, call, kind, count);
    }
  }
  if (!value) throw noOverload(context, call);
  const ir::Instruction& result = context.module[value];
  return Operand{result.type, value, call.span,
                 call.hasConstantArguments() && ir::has(result.op, ir::kPure)};
}

bool isBuiltinFunction(const Features& features, std::string_view name) {
  if (const Builtin* builtin = builtins().find(name)) return builtin->isIn(features);
  return std::ranges::count(textureFunctionNames(features), name) != 0;
}

std::vector<std::string_view> builtinFunctionNames(const Features& features) {
  std::vector<std::string_view> names = textureFunctionNames(features);
  for (const auto& [name, builtin] : builtins()) {
    if (builtin.isIn(features)) names.push_back(name);
  }
  return names;
}

}  // namespace matiz::glsl
