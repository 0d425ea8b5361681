#include "wgsl/read/textures.hpp"

#include <algorithm>

namespace matiz::wgsl::reading {
namespace {

using Texture = ir::TextureType;

bool hasLevels(const Texture& t) {
  return !t.multisampled && !t.storageFormat;
}
bool isSampled(const Texture& t) {
  return hasLevels(t) && t.sampled == ScalarKind::Float;
}
bool isColour(const Texture& t) {
  return isSampled(t) && !t.depth && t.sizeWidth() > 1;
}
bool isDepth(const Texture& t) {
  return hasLevels(t) && t.depth;
}
bool isPlain2d(const Texture& t) {
  return t == Texture{};
}
bool isGathered(const Texture& t) {
  return hasLevels(t) && t.sizeWidth() == 2;
}
bool isLoaded(const Texture& t) {
  return !t.cube() && t.access != ir::Access::Write;
}
bool isStored(const Texture& t) {
  return t.access != ir::Access::Read;
}
bool isArrayed(const Texture& t) {
  return t.arrayed();
}
bool isMultisampled(const Texture& t) {
  return t.multisampled;
}
bool isAnyTexture(const Texture& /*t*/) {
  return true;
}

// s sampler            c float coordinate   i integer coordinate   a layer, of an array
// r depth reference    l level to sample    b bias                 x, y gradients
// o offset, if given   n level or sample    m level, if given      v texel
// 0 stands for level zero, and e for a coordinate that keeps off the edge.
constexpr TextureFunction kTextureFunctions[] = {
    {"textureSample", Op::TextureSample, "scao", isSampled},
    {"textureSampleBias", Op::TextureSample, "scabo", isColour},
    {"textureSampleLevel", Op::TextureSample, "scalo", isSampled},
    {"textureSampleGrad", Op::TextureSample, "scaxyo", isColour},
    {"textureSampleCompare", Op::TextureSample, "scaro", isDepth},
    {"textureSampleCompareLevel", Op::TextureSample, "scar0o", isDepth},
    {"textureSampleBaseClampToEdge", Op::TextureSample, "se0", isPlain2d},
    {"textureGather", Op::TextureGather, "scao", isGathered},
    {"textureGatherCompare", Op::TextureGather, "scaro", isDepth},
    {"textureLoad", Op::TextureLoad, "ian", isLoaded},
    {"textureStore", Op::TextureStore, "iav", isStored},
    {"textureDimensions", Op::TextureSize, "m", isAnyTexture},
    {"textureNumLevels", Op::TextureLevels, "", hasLevels},
    {"textureNumLayers", Op::TextureLayers, "", isArrayed},
    {"textureNumSamples", Op::TextureSamples, "", isMultisampled},
};

class TextureCallReader {
 public:
  TextureCallReader(Context& context, const Call& call, const TextureFunction& function)
      : context_(context),
        call_(call),
        function_(function),
        builder_(context.at(call.range)),
        rest_(call.arguments) {}

  Operand read() {
    const bool isGather = function_.name == "textureGather";
    if (isGather && !rest_.empty() && context_.module[rest_[0].type].kind != TypeKind::Texture) {
      parts_.component = constantIn(integers("the component", 1), 0, 3, "the component");
    }
    const Operand& handle = next("a texture");
    const ir::Type& type = context_.module[handle.type];
    if (type.kind != TypeKind::Texture || !function_.takes(type.texture)) {
      throw context_.error(handle.range, "'{}' does not take '{}'", function_.name,
                           context_.nameOf(handle.type));
    }
    texture_ = type.texture;
    parts_.texture = handle.value;
    if (isGather && texture_.depth == static_cast<bool>(parts_.component)) {
      throw context_.error(call_.range,
                           "'textureGather' starts with a component for a colour "
                           "texture, and with none for a depth texture");
    }
    for (const char letter : function_.arguments) argument(letter);
    if (!rest_.empty()) {
      throw context_.error(rest_[0].range, "'{}' takes no more arguments for '{}'", function_.name,
                           context_.nameOf(handle.type));
    }
    return runtimeOperand(context_, builder_.texture(function_.op, parts_), call_.range);
  }

 private:
  void argument(char letter) {
    const uint32_t width = texture_.coordinateWidth();
    switch (letter) {
      case 's': parts_.sampler = typed("the sampler", samplerType()); break;
      case 'c': parts_.coordinate = floats("the coordinate", width); break;
      case 'e': parts_.coordinate = offTheEdge(floats("the coordinate", width)); break;
      case 'i': parts_.coordinate = integers("the coordinate", width).value; break;
      case 'r': parts_.reference = floats("the depth to compare with", 1); break;
      case 'b': parts_.bias = floats("the bias", 1); break;
      case 'x': parts_.ddx = floats("the gradient along x", width); break;
      case 'y': parts_.ddy = floats("the gradient along y", width); break;
      case 'v': parts_.texel = typed("the texel", ir::vectorType(texture_.sampled, 4)); break;
      case '0': parts_.level = builder_.zero(ir::kFloat); break;
      case 'l': parts_.level = texture_.depth ? wholeLevel() : floats("the level", 1); break;
      case 'n': return levelOrSample();
      case 'o': return offset();
      case 'a':
        if (texture_.arrayed()) parts_.layer = integers("the layer", 1).value;
        break;
      default:
        if (!rest_.empty() && hasLevels(texture_)) parts_.level = integers("the level", 1).value;
    }
  }

  TypeId samplerType() const {
    return context_.module.types.sampler(function_.arguments.find('r') != std::string_view::npos);
  }

  void levelOrSample() {
    if (texture_.multisampled) {
      parts_.sample = integers("the sample", 1).value;
    } else if (rest_.empty() && context_.hasExternalTextures && isPlain2d(texture_)) {
      parts_.level = builder_.zero(ir::kInt);
    } else if (hasLevels(texture_)) {
      parts_.level = integers("the level", 1).value;
    }
  }

  ValueId wholeLevel() {
    const Operand level = integers("the level", 1);
    return compute(context_, Op::Convert, ir::kFloat, {&level, 1}, level.range).value;
  }

  void offset() {
    if (rest_.empty() || texture_.cube() || texture_.sizeWidth() == 1) return;
    const TypeId type = ir::vectorType(ScalarKind::Int, texture_.sizeWidth());
    parts_.offset =
        constantIn(convert(context_, next("the offset"), type, "the offset"), -8, 7, "the offset");
  }

  /// Half a texel from the edge, a filter reads nothing beyond it.
  ValueId offTheEdge(ValueId coordinate) const {
    const ir::Builder& b = builder_;
    const ValueId size = b.texture(Op::TextureSize, {.texture = parts_.texture});
    const ValueId margin =
        b.let("half_texel",
              b.op(Op::Divide, {b.number(ir::kVec2, 0.5), b.convert(ScalarKind::Float, size)}));
    return b.op(Op::Clamp,
                {coordinate, margin, b.op(Op::Subtract, {b.number(ir::kVec2, 1), margin})});
  }

  const Operand& next(std::string_view what) {
    if (rest_.empty())
      throw context_.error(call_.range, "'{}' also needs {}", function_.name, what);
    return std::exchange(rest_, rest_.subspan(1))[0];
  }

  ValueId typed(std::string_view what, TypeId type) {
    return convert(context_, next(what), type, what).value;
  }

  ValueId floats(std::string_view what, uint32_t width) {
    return typed(what, ir::vectorType(ScalarKind::Float, width));
  }

  Operand integers(std::string_view what, uint32_t width) {
    const Operand& given = next(what);
    if (given.type == ir::vectorType(ScalarKind::Uint, width)) return given;
    return convert(context_, given, ir::vectorType(ScalarKind::Int, width), what);
  }

  ValueId constantIn(const Operand& operand, int64_t low, int64_t high,
                     std::string_view what) const {
    const auto fits = [&](ir::Scalar part) { return part.asInt() >= low && part.asInt() <= high; };
    if (operand.known && std::ranges::all_of(context_.scalarsOf(operand), fits))
      return operand.known;
    throw context_.error(operand.range, "{} must be a constant from {} to {}", what, low, high);
  }

  Context& context_;
  const Call& call_;
  const TextureFunction& function_;
  ir::Builder builder_;
  std::span<const Operand> rest_;
  Texture texture_;
  ir::TextureCall parts_;
};

}  // namespace

std::span<const TextureFunction> textureFunctions() {
  return kTextureFunctions;
}

Operand callTexture(Context& context, const Call& call, Op /*op*/) {
  const auto* function = std::ranges::find(kTextureFunctions, call.name(), &TextureFunction::name);
  return TextureCallReader(context, call, *function).read();
}

}  // namespace matiz::wgsl::reading
