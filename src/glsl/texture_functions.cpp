#include "glsl/texture_functions.hpp"

#include <algorithm>

#include "glsl/conversions.hpp"
#include "glsl/separate_textures.hpp"
#include "glsl/shadertoy.hpp"

namespace matiz::glsl {
namespace {

using ir::Dimension;

enum Form : uint16_t {
  kProj = 1 << 0,
  kLod = 1 << 1,
  kGrad = 1 << 2,
  kOffset = 1 << 3,
  kFetch = 1 << 4,
  kSize = 1 << 5,
  // ES 100 names the sampler in the function.
  kOld2D = 1 << 6,
  kOldCube = 1 << 7,
  kExtension = 1 << 8,
  // These need ES 3.10.
  kGather = 1 << 9,
  kLevels = 1 << 10,
  kSamples = 1 << 11,
};

struct TextureFunction {
  std::string_view name;
  uint16_t form;

  bool is(uint16_t forms) const { return (form & forms) != 0; }
  bool isOld() const { return is(kOld2D | kOldCube); }
  bool isLater() const { return is(kGather | kLevels | kSamples); }
  bool needsSampler() const { return !is(kFetch | kSize | kLevels | kSamples); }
};

constexpr TextureFunction kFunctions[] = {
    {"texture", 0},
    {"textureOffset", kOffset},
    {"textureLod", kLod},
    {"textureLodOffset", kLod | kOffset},
    {"textureGrad", kGrad},
    {"textureGradOffset", kGrad | kOffset},
    {"textureProj", kProj},
    {"textureProjOffset", kProj | kOffset},
    {"textureProjLod", kProj | kLod},
    {"textureProjLodOffset", kProj | kLod | kOffset},
    {"textureProjGrad", kProj | kGrad},
    {"textureProjGradOffset", kProj | kGrad | kOffset},
    {"texelFetch", kFetch},
    {"texelFetchOffset", kFetch | kOffset},
    {"textureSize", kSize},
    {"textureGather", kGather},
    {"textureGatherOffset", kGather | kOffset},
    {"textureQueryLevels", kLevels},
    {"textureSamples", kSamples},
    {"texture2D", kOld2D},
    {"texture2DLod", kOld2D | kLod},
    {"texture2DProj", kOld2D | kProj},
    {"texture2DProjLod", kOld2D | kProj | kLod},
    {"textureCube", kOldCube},
    {"textureCubeLod", kOldCube | kLod},
    {"texture2DLodEXT", kOld2D | kLod | kExtension},
    {"texture2DGradEXT", kOld2D | kGrad | kExtension},
    {"texture2DProjLodEXT", kOld2D | kProj | kLod | kExtension},
    {"texture2DProjGradEXT", kOld2D | kProj | kGrad | kExtension},
    {"textureCubeLodEXT", kOldCube | kLod | kExtension},
    {"textureCubeGradEXT", kOldCube | kGrad | kExtension},
};

constexpr int64_t kLeastOffset = -8;
constexpr int64_t kGreatestOffset = 7;

void checkAvailable(const Context& context, const TextureFunction& function, const Span& span) {
  const Features& features = context.features;
  if (function.isLater() && !features.es310) {
    throw context.error(span, "'{}' needs GLSL ES 3.10 or desktop GLSL", function.name);
  }
  if (!function.isOld()) {
    context.requireEs300(span, fmt::format("'{}'", function.name));
    return;
  }
  if (!features.oldTextureNames) {
    const auto* renamed = std::ranges::find(kFunctions, function.form & (kProj | kLod | kGrad),
                                            &TextureFunction::form);
    throw context.error(span, "'{}' is called '{}' in {}", function.name, renamed->name,
                        features.es310 ? "this version" : "GLSL ES 3.00");
  }
  if (function.is(kExtension) && !features.textureLodExtension) {
    throw context.error(span, "'{}' needs '#extension GL_EXT_shader_texture_lod : enable'",
                        function.name);
  }
  const bool isVertexOnly = function.is(kLod) && !function.is(kExtension);
  if (isVertexOnly && context.isFragment() && features.isStrict && !features.es300) {
    throw context.error(span, "'{}' is only for vertex shaders", function.name);
  }
}

bool takesSampler(const TextureFunction& function, const ir::TextureType& texture) {
  if (function.isOld()) {
    return texture == ir::TextureType{function.is(kOldCube) ? Dimension::Cube : Dimension::D2};
  }
  if (texture.multisampled) return function.is(kFetch | kSize | kSamples) && !function.is(kOffset);
  if (function.is(kSamples)) return false;
  if (function.is(kGather))
    return texture.sizeWidth() == 2 && !(texture.cube() && function.is(kOffset));
  if (texture.cube() && function.is(kProj | kOffset | kFetch)) return false;
  if (texture.arrayed() && function.is(kProj)) return false;
  if (!texture.depth) return true;
  if (function.is(kFetch)) return false;
  if (texture.dimension == Dimension::D2 || function.is(kGrad)) return true;
  return !function.is(kLod | kOffset);
}

/// The sampler that a Shadertoy channel must be for this call to make sense.
TypeId channelTypeFor(Context& context, const TextureFunction& function, const CallSite& call) {
  const bool isSpatial = call.arguments.size() > 1 && !function.is(kProj) &&
                         context.module[call.arguments[1].type].width == 3;
  if (!isSpatial) return context.module.types.texture({Dimension::D2});
  return context.module.types.texture(
      {function.is(kFetch | kOffset) ? Dimension::D3 : Dimension::Cube});
}

/// Reads the arguments of one call in order, into the operands of a texture operation.
class TextureCallReader {
 public:
  TextureCallReader(Context& context, const TextureFunction& function, const CallSite& call)
      : context_(context),
        builder_(context.at(call.span)),
        function_(function),
        call_(call),
        texture_(context.module[call.arguments[0].type].texture),
        resource_(resourceOf(context, call.arguments[0])) {}

  ValueId read() {
    ValueId result;
    if (function_.is(kSize)) {
      result = readSize();
    } else if (function_.is(kLevels | kSamples)) {
      const Op op = function_.is(kLevels) ? Op::TextureLevels : Op::TextureSamples;
      result =
          builder_.convert(ScalarKind::Int, builder_.texture(op, {.texture = resource_.value}));
    } else if (function_.is(kGather)) {
      result = readGather();
    } else {
      result = function_.is(kFetch) ? readFetch() : readSample();
    }
    if (hasMore()) {
      throw context_.error(call_.arguments[next_].span, "too many arguments for '{}'", call_.name);
    }
    return result;
  }

 private:
  bool hasMore() const { return next_ < call_.arguments.size(); }

  Operand take(TypeId type, std::string_view what) {
    if (!hasMore()) throw context_.error(call_.span, "'{}' lacks {}", call_.name, what);
    return coerce(context_, call_.arguments[next_++], type, what);
  }

  ValueId takeOffset() {
    const Operand offset =
        take(ir::vectorType(ScalarKind::Int, texture_.coordinateWidth()), "the offset");
    const ir::Constant& value = constantOf(context_, offset, "the offset");
    for (const ir::Scalar component : value.scalars) {
      if (component.asInt() < kLeastOffset || component.asInt() > kGreatestOffset) {
        throw context_.error(offset.span, "the offset must be from {} to {}", kLeastOffset,
                             kGreatestOffset);
      }
    }
    return context_.module.constant(value);
  }

  ValueId readSize() {
    const ValueId level = texture_.multisampled ? ValueId{} : take(ir::kInt, "the level").value;
    ValueId size = builder_.texture(Op::TextureSize, {.texture = resource_.value, .level = level});
    if (texture_.arrayed()) {
      const ValueId layers = builder_.texture(Op::TextureLayers, {.texture = resource_.value});
      size = builder_.construct(ir::vectorType(ScalarKind::Uint, 3), {size, layers});
    }
    return builder_.convert(ScalarKind::Int, size);
  }

  ValueId readFetch() {
    const uint32_t width = texture_.coordinateWidth();
    const ValueId position =
        take(ir::vectorType(ScalarKind::Int, texture_.arrayed() ? width + 1 : width),
             "the coordinate")
            .value;
    ir::TextureCall operands{.texture = resource_.value,
                             .coordinate = builder_.swizzle(position, ir::Swizzle::first(width))};
    if (texture_.arrayed()) operands.layer = builder_.component(position, width);
    if (texture_.multisampled) {
      operands.sample = take(ir::kInt, "the sample").value;
    } else {
      operands.level = take(ir::kInt, "the level").value;
    }
    if (function_.is(kOffset)) {
      operands.coordinate = builder_.op(Op::Add, {operands.coordinate, takeOffset()});
    }
    return builder_.texture(Op::TextureLoad, operands);
  }

  /// GLSL packs the layer, the depth to compare and the divisor into the coordinate.
  void readCoordinate(ir::TextureCall& operands) {
    const uint32_t width = texture_.coordinateWidth();
    const bool packsDepth =
        texture_.depth && !function_.is(kGather) && texture_.dimension != Dimension::CubeArray;
    const uint32_t used = width + (texture_.arrayed() ? 1 : 0) + (packsDepth ? 1 : 0);
    uint32_t given = used;
    if (function_.is(kProj)) {
      given = hasMore() && call_.arguments[next_].type == ir::kVec4 ? 4 : used + 1;
    }
    ValueId packed = take(ir::vectorType(ScalarKind::Float, given), "the coordinate").value;
    if (function_.is(kProj)) {
      const ValueId divisor = builder_.component(packed, given - 1);
      packed =
          builder_.op(Op::Divide, {builder_.swizzle(packed, ir::Swizzle::first(used)), divisor});
    }
    operands.coordinate = builder_.swizzle(packed, ir::Swizzle::first(width));
    if (texture_.arrayed()) {
      const ValueId raised = builder_.op(
          Op::Add, {builder_.component(packed, width), builder_.number(ir::kFloat, 0.5)});
      operands.layer = builder_.convert(ScalarKind::Int,
                                        builder_.op(Op::Max, {raised, builder_.zero(ir::kFloat)}));
    }
    if (!texture_.depth) return;
    operands.reference = packsDepth ? builder_.component(packed, used - 1)
                                    : take(ir::kFloat, "the depth to compare with").value;
  }

  ValueId readGather() {
    ir::TextureCall operands{.texture = resource_.value, .sampler = resource_.sampler};
    readCoordinate(operands);
    if (function_.is(kOffset)) operands.offset = takeOffset();
    if (!texture_.depth) operands.component = builder_.zero(ir::kInt);
    if (!texture_.depth && hasMore()) {
      const Operand given = take(ir::kInt, "the component");
      const int64_t component = constantInteger(context_, given, "the component");
      if (component < 0 || component > 3)
        throw context_.error(given.span, "the component must be from 0 to 3");
      operands.component = builder_.number(ir::kInt, static_cast<double>(component));
    }
    return builder_.texture(Op::TextureGather, operands);
  }

  ValueId readSample() {
    ir::TextureCall operands{.texture = resource_.value, .sampler = resource_.sampler};
    readCoordinate(operands);
    if (function_.is(kLod)) operands.level = take(ir::kFloat, "the level").value;
    if (function_.is(kGrad)) {
      const TypeId gradient = ir::vectorType(ScalarKind::Float, texture_.coordinateWidth());
      operands.ddx = take(gradient, "the gradient along x").value;
      operands.ddy = take(gradient, "the gradient along y").value;
    }
    if (function_.is(kOffset)) operands.offset = takeOffset();
    if (!function_.is(kLod | kGrad)) {
      if (hasMore() && !(texture_.depth && texture_.arrayed())) {
        const Operand bias = take(ir::kFloat, "the bias");
        if (!context_.isFragment()) {
          throw context_.error(bias.span, "a bias is only for fragment shaders");
        }
        operands.bias = bias.value;
      }
      if (!context_.isFragment()) operands.level = builder_.zero(ir::kFloat);
    }
    return builder_.texture(Op::TextureSample, operands);
  }

  Context& context_;
  const ir::Builder builder_;
  const TextureFunction& function_;
  const CallSite& call_;
  const ir::TextureType texture_;
  const Resource resource_;
  size_t next_ = 1;
};

}  // namespace

std::optional<Operand> callTextureFunction(Context& context, const CallSite& call) {
  const auto* function = std::ranges::find(kFunctions, call.name, &TextureFunction::name);
  if (function == std::end(kFunctions)) return {};
  checkAvailable(context, *function, call.span);
  if (call.arguments.empty()) throw context.error(call.span, "'{}' lacks a sampler", call.name);

  Argument& sampler = call.arguments[0];
  settleChannel(context, sampler, channelTypeFor(context, *function, call));
  if (context.types.facts(sampler.type).isSeparateTexture && !function->needsSampler()) {
    sampler.type = context.module[sampler.type].members[0].type;
    if (function->is(kFetch))
      settleHandle(context, resourceOf(context, sampler).value, sampler.type, sampler.span);
  }
  const ir::Type& type = context.module[sampler.type];
  if (type.kind != TypeKind::Texture || !takesSampler(*function, type.texture)) {
    throw context.error(sampler.span, "'{}' cannot read '{}'", call.name,
                        context.nameOf(sampler.type));
  }
  const ValueId value = TextureCallReader(context, *function, call).read();
  return Operand{context.module[value].type, value, call.span};
}

std::vector<std::string_view> textureFunctionNames(const Features& features) {
  std::vector<std::string_view> names;
  for (const TextureFunction& function : kFunctions) {
    if (function.isLater() && !features.es310) continue;
    if (function.isOld() ? features.oldTextureNames : features.es300)
      names.push_back(function.name);
  }
  return names;
}

}  // namespace matiz::glsl
