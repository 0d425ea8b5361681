#include "glsl/shadertoy.hpp"

#include "glsl/builtin_variables.hpp"
#include "glsl/stage_interface.hpp"
#include "glsl/uniforms.hpp"

namespace matiz::glsl {
namespace {

struct Input {
  std::string_view name;
  TypeId type;
  uint32_t count = 0;
};

constexpr Input kInputs[] = {
    {"iResolution", ir::kVec3},           {"iTime", ir::kFloat}, {"iTimeDelta", ir::kFloat},
    {"iFrameRate", ir::kFloat},           {"iFrame", ir::kInt},  {"iChannelTime", ir::kFloat, 4},
    {"iChannelResolution", ir::kVec3, 4}, {"iMouse", ir::kVec4}, {"iDate", ir::kVec4},
    {"iSampleRate", ir::kFloat},
};
constexpr std::string_view kChannels[] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};

constexpr std::pair<std::string_view, std::string_view> kOldNames[] = {
    {"iGlobalTime", "iTime"},
    {"iGlobalDelta", "iTimeDelta"},
    {"iGlobalFrame", "iFrame"},
};

/// The type of each uniform that the user declares, spelled as TypeTable::name would.
std::unordered_map<std::string_view, std::string> findOwnUniforms(std::span<const Token> tokens) {
  std::unordered_map<std::string_view, std::string> uniforms;
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (tokens[i].text != "uniform") continue;
    const KeywordInfo* first = findKeyword(tokens[++i].text);
    if (first != nullptr && isQualifier(first->es300)) ++i;
    const std::string_view type = tokens[i].text;
    for (++i; i + 2 < tokens.size() && tokens[i].kind != TokenKind::Semicolon; ++i) {
      if (tokens[i].kind != TokenKind::Word) continue;
      const bool isArray = tokens[i + 1].kind == TokenKind::LeftBracket;
      uniforms[tokens[i].text] =
          isArray ? fmt::format("{}[{}]", type, tokens[i + 2].text) : std::string(type);
    }
  }
  return uniforms;
}

}  // namespace

void declareShadertoyInputs(Context& context, std::span<const Token> tokens) {
  std::unordered_map<std::string_view, std::string> own = findOwnUniforms(tokens);
  for (const auto& [name, ofVertexStage] : context.linkage.uniforms) {
    own.emplace(name, context.nameOf(ofVertexStage.declarator.type));
  }
  const auto declare = [&](std::string_view name, TypeId type) {
    const auto found = own.find(name);
    if (found != own.end() && found->second != context.nameOf(type)) return;
    declareUniform(context, {name, {}, type, ir::Precision::High}).isOpenChannel =
        context.module[type].isHandle() && found == own.end();
  };
  for (const Input& input : kInputs) {
    declare(input.name,
            input.count == 0 ? input.type : context.types.array(input.type, input.count));
  }
  for (const std::string_view channel : kChannels) {
    declare(channel, context.module.types.texture({}));
  }
  for (const auto& [oldName, name] : kOldNames) {
    if (const Symbol* symbol = context.scopes.find(name)) {
      Symbol alias = *symbol;
      alias.name = oldName;
      context.scopes.add(std::move(alias));
    }
  }
}

bool canSettleChannel(const Context& context, const Operand& operand, TypeId sampler) {
  const ir::Type& type = context.module[sampler];
  return operand.variable != nullptr && operand.variable->isOpenChannel &&
         type.kind == TypeKind::Texture && !type.texture.arrayed() &&
         type.texture == ir::TextureType{type.texture.dimension};
}

void settleChannel(Context& context, Operand& operand, TypeId sampler) {
  if (operand.variable == nullptr || context.module[operand.type].kind != TypeKind::Texture) return;
  if (canSettleChannel(context, operand, sampler)) {
    ir::Instruction& texture = context.module[resourceOf(context, operand).value];
    texture.type = context.module[texture.global()].type = operand.variable->type = sampler;
    operand.type = sampler;
    operand.variable->isOpenChannel = false;
  } else if (context.module[operand.variable->type].kind == TypeKind::Texture) {
    // Another argument of the same call may have settled it since it was read.
    operand.type = operand.variable->type;
  }
}

ir::FunctionId wrapMainImage(Context& context, const Signature& mainImage) {
  const Span& span = mainImage.result.span;
  context.scopes.push();
  const ValueId output = declareStageVariable(context, {.storage = Keyword::Out, .location = 0},
                                              {"fragColor", span, ir::kVec4, ir::Precision::High})
                             .value;
  const ValueId position =
      findBuiltinVariable(context, {.text = "gl_FragCoord", .span = span})->value;

  const ir::FunctionId wrapper = context.module.addFunction("main", ir::kVoid, span);
  const ir::Builder builder(context.module, context.module[wrapper].body, span);
  const ValueId colour = builder.variable("color", ir::kVec4);
  context.module[colour].precision = ir::Precision::High;
  builder.call(mainImage.function, {colour, builder.swizzle(builder.load(position), {0, 1})});
  if (context.features.keepsAlpha) {
    builder.store(output, builder.load(colour));
    return wrapper;
  }
  const ValueId rgb = builder.swizzle(builder.load(colour), {0, 1, 2});
  builder.store(output, builder.construct(ir::kVec4, {rgb, builder.number(ir::kFloat, 1)}));
  return wrapper;
}

}  // namespace matiz::glsl
