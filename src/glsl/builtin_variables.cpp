#include "glsl/builtin_variables.hpp"

#include <algorithm>

#include "glsl/expressions.hpp"

namespace matiz::glsl {
namespace {

using ir::AddressSpace;
using ir::BuiltinValue;
using ir::Stage;

struct BuiltinVariable {
  std::string_view name;
  Stage stage;
  AddressSpace space;
  TypeId type;
  ir::BuiltinValue builtin;
  ir::Precision precision;
  /// What must be on for it to exist; null if it always does.
  bool Features::* feature = nullptr;
};

constexpr auto kHigh = ir::Precision::High;
constexpr auto kMedium = ir::Precision::Medium;
constexpr auto kIn = AddressSpace::Input;
constexpr auto kOut = AddressSpace::Output;

constexpr BuiltinVariable kVariables[] = {
    {"gl_Position", Stage::Vertex, kOut, ir::kVec4, BuiltinValue::Position, kHigh},
    {"gl_PointSize", Stage::Vertex, kOut, ir::kFloat, BuiltinValue::PointSize, kHigh},
    {"gl_VertexID", Stage::Vertex, kIn, ir::kUint, BuiltinValue::VertexIndex, kHigh,
     &Features::es300},
    {"gl_InstanceID", Stage::Vertex, kIn, ir::kUint, BuiltinValue::InstanceIndex, kHigh,
     &Features::es300},
    {"gl_VertexIndex", Stage::Vertex, kIn, ir::kUint, BuiltinValue::VertexIndex, kHigh,
     &Features::es310},
    {"gl_InstanceIndex", Stage::Vertex, kIn, ir::kUint, BuiltinValue::InstanceIndex, kHigh,
     &Features::es310},
    {"gl_SampleID", Stage::Fragment, kIn, ir::kUint, BuiltinValue::SampleIndex, kHigh,
     &Features::es310},
    {"gl_FragCoord", Stage::Fragment, kIn, ir::kVec4, BuiltinValue::FragCoord, kHigh},
    {"gl_FrontFacing", Stage::Fragment, kIn, ir::kBool, BuiltinValue::FrontFacing, {}},
    {"gl_PointCoord", Stage::Fragment, kIn, ir::kVec2, BuiltinValue::PointCoord, kMedium},
    {"gl_FragDepth", Stage::Fragment, kOut, ir::kFloat, BuiltinValue::FragDepth, kHigh,
     &Features::es300},
    {"gl_FragDepthEXT", Stage::Fragment, kOut, ir::kFloat, BuiltinValue::FragDepth, kHigh,
     &Features::fragDepthExtension},
    {"gl_FragColor", Stage::Fragment, kOut, ir::kVec4, {}, kMedium, &Features::es100},
    {"gl_FragData", Stage::Fragment, kOut, ir::kVec4, {}, kMedium, &Features::es100},
};

struct BuiltinConstant {
  std::string_view name;
  int value;
  bool Features::* feature = nullptr;
};

/// The least that OpenGL ES 3.0 promises.
constexpr BuiltinConstant kConstants[] = {
    {"gl_MaxVertexAttribs", 16},
    {"gl_MaxVertexUniformVectors", 256},
    {"gl_MaxVaryingVectors", 15, &Features::es100},
    {"gl_MaxVertexOutputVectors", 16, &Features::es300},
    {"gl_MaxFragmentInputVectors", 15, &Features::es300},
    {"gl_MaxVertexTextureImageUnits", 16},
    {"gl_MaxCombinedTextureImageUnits", 32},
    {"gl_MaxTextureImageUnits", 16},
    {"gl_MaxFragmentUniformVectors", 224},
    {"gl_MinProgramTexelOffset", -8, &Features::es300},
    {"gl_MaxProgramTexelOffset", 7, &Features::es300},
};

template <class Row>
bool isOn(const Context& context, const Row& row) {
  return row.feature == nullptr || context.features.*row.feature;
}

const BuiltinVariable* findRow(const Context& context, const Token& name) {
  const auto* row = std::ranges::find(kVariables, name.text, &BuiltinVariable::name);
  if (row == std::end(kVariables)) return nullptr;
  if (row->stage != context.stage) {
    throw context.error(name.span, "'{}' is only for {} shaders", name.text,
                        context.isFragment() ? "vertex" : "fragment");
  }
  if (isOn(context, *row)) return row;
  if (row->feature == &Features::es300) {
    context.requireEs300(name.span, fmt::format("'{}'", name.text));
  }
  if (row->feature == &Features::es310) {
    throw context.error(name.span, "'{}' needs desktop GLSL", name.text);
  }
  if (row->builtin == BuiltinValue::FragDepth) {
    throw context.error(name.span, "'{}' needs GLSL ES 1.00 and GL_EXT_frag_depth", name.text);
  }
  throw context.error(name.span, "{} has no '{}'; declare an 'out vec4' and write that",
                      context.features.es310 ? "this version" : "GLSL ES 3.00", name.text);
}

Symbol& declareOnce(Context& context, const BuiltinVariable& row, const Token& name,
                    uint32_t location) {
  ir::Module& module = context.module;
  const bool isColour = row.builtin == BuiltinValue::None;
  std::vector<StageVariable>& variables = row.space == kIn ? context.inputs : context.outputs;
  for (const StageVariable& variable : variables) {
    if (module[variable.parts[0]].io.builtin != row.builtin) continue;
    if (!isColour) return *variable.symbol;
    if (variable.symbol->name != row.name) {
      throw context.conflict(
          name.span,
          fmt::format("'{}' and '{}' cannot both be used", row.name, variable.symbol->name),
          variable.symbol->span);
    }
    if (variable.location == location) return *variable.symbol;
  }

  const ir::StageIo io{.builtin = row.builtin,
                       .invariant = row.builtin == BuiltinValue::Position && context.allInvariant};
  const ir::GlobalId global = module.addGlobal(
      row.name == "gl_FragData" ? fmt::format("gl_FragData[{}]", location) : std::string(row.name),
      {.type = row.type, .space = row.space, .io = io}, {}, name.span);
  module[module[global].value].precision = row.precision;
  Symbol& symbol =
      context.builtins.emplace_back(Symbol{.name = row.name,
                                           .span = name.span,
                                           .type = row.type,
                                           .value = module[global].value,
                                           .isPlace = true,
                                           .whyReadOnly = row.space == kIn ? "an input" : ""});
  variables.push_back({&symbol, location, {global}});
  return symbol;
}

/// Only the elements of `gl_FragData` that a shader names become outputs.
uint32_t parseDrawBuffer(Context& context) {
  const uint32_t count = context.features.drawBuffers;
  context.cursor.expect(TokenKind::LeftBracket, "'[' after 'gl_FragData'");
  const Operand index = parseExpression(context);
  context.cursor.expect(TokenKind::RightBracket, "']'");
  if (count == 1 && index.type == ir::kInt && !index.isConstant) return 0;
  const int64_t position = constantInteger(context, index, "an index of 'gl_FragData'");
  if (position < 0 || position >= count) {
    throw context.error(index.span, "index {} is out of range: gl_MaxDrawBuffers is {}", position,
                        count);
  }
  return static_cast<uint32_t>(position);
}

/// The default range: near 0, far 1.
Operand depthRange(Context& context, const Span& span) {
  const auto [entry, isNew] = context.linkage.structs.try_emplace("gl_DepthRangeParameters");
  if (isNew) {
    entry->second = context.types.addStruct(
        std::string(entry->first),
        {{"near", ir::kFloat, kHigh}, {"far", ir::kFloat, kHigh}, {"diff", ir::kFloat, kHigh}});
  }
  const ir::Scalar one = ir::Scalar::ofFloat(1);
  return {entry->second, context.module.constant({entry->second, {{}, one, one}}), span};
}

std::optional<Operand> findConstant(Context& context, const Token& name) {
  const auto integer = [&](double value) {
    return Operand{ir::kInt, context.at(name.span).number(ir::kInt, value), name.span, true};
  };
  if (name.text == "gl_DepthRange") return depthRange(context, name.span);
  if (name.text == "gl_MaxDrawBuffers") return integer(context.features.drawBuffers);
  const auto* row = std::ranges::find(kConstants, name.text, &BuiltinConstant::name);
  if (row == std::end(kConstants) || !isOn(context, *row)) return {};
  return integer(row->value);
}

}  // namespace

std::optional<Operand> parseBuiltinVariable(Context& context, const Token& name) {
  const BuiltinVariable* row = findRow(context, name);
  if (row == nullptr) return findConstant(context, name);
  const uint32_t location = row->name == "gl_FragData" ? parseDrawBuffer(context) : 0;
  const Span span = context.cursor.since(name.span);
  Operand operand = operandOf(context, declareOnce(context, *row, name, location), span);
  if (row->type == ir::kUint) {
    // GLSL's indices are ints, where the IR's are uints.
    operand = load(context, operand);
    operand.value = context.at(span).convert(ScalarKind::Int, operand.value);
    operand.type = ir::kInt;
  }
  return operand;
}

Symbol* findBuiltinVariable(Context& context, const Token& name) {
  const BuiltinVariable* row = findRow(context, name);
  return row == nullptr ? nullptr : &declareOnce(context, *row, name, 0);
}

std::vector<std::string_view> builtinVariableNames(const Context& context) {
  std::vector<std::string_view> names;
  for (const BuiltinVariable& row : kVariables) {
    if (row.stage == context.stage && isOn(context, row)) names.push_back(row.name);
  }
  return names;
}

}  // namespace matiz::glsl
