#include "glsl/write/legalize_textures.hpp"

#include <algorithm>
#include <utility>

#include "glsl/write/limits.hpp"
#include "ir/evaluate.hpp"
#include "ir/rewrite_where.hpp"

namespace matiz::glsl::writing {
namespace {

using namespace ir;

/// Rewrites one texture operation.
class TextureLegalizer {
 public:
  TextureLegalizer(const Builder& builder, ValueId id)
      : builder_(builder),
        module_(builder.module()),
        instruction_(module_[id]),
        call_(TextureCall::of(instruction_)),
        texture_(module_.typeOf(call_.texture).texture) {
    if (call_.offset) call_.offset = module_.constant(Folder(module_).fold(call_.offset)->value);
  }

  ValueId run() {
    switch (instruction_.op) {
      case Op::TextureSample: return sample(call_);
      case Op::TextureGather: return gather();
      case Op::TextureLoad: return load();
      case Op::TextureSize: return unsignedSize(call_.level, Swizzle::first(texture_.sizeWidth()));
      case Op::TextureLayers: return unsignedSize({}, {2});
      default: throw lacks(module_, instruction_.span, "count of a texture's mip levels");
    }
  }

 private:
  ValueId append(Op op, TypeId type, const TextureCall& call) const {
    Instruction instruction{.op = op, .type = type};
    call.writeTo(instruction);
    return builder_.append(std::move(instruction));
  }

  ValueId colour(Op op, const TextureCall& call) const {
    const ValueId texel = append(op, vectorType(texture_.sampled, 4), call);
    return texture_.depth ? builder_.component(texel, 0) : texel;
  }

  ValueId asInt(ValueId value) const {
    if (!value) return builder_.zero(kInt);
    const Constant* known = module_.asConstant(value);
    if (known == nullptr || known->type != kUint) return builder_.convert(ScalarKind::Int, value);
    return builder_.number(kInt, static_cast<int32_t>(known->scalars[0].bits));
  }

  ValueId size(ValueId level, Swizzle part) const {
    const uint32_t width = texture_.arrayed() || texture_.dimension == Dimension::D3 ? 3 : 2;
    const ValueId whole = append(Op::TextureSize, vectorType(ScalarKind::Int, width),
                                 {.texture = call_.texture, .level = asInt(level)});
    return builder_.swizzle(whole, part);
  }

  ValueId unsignedSize(ValueId level, Swizzle part) const {
    return builder_.convert(ScalarKind::Uint, size(level, part));
  }

  /// One vector of the parts that are present: the very one that they came from, if they did.
  ValueId pack(std::vector<ValueId> parts) const {
    std::erase(parts, ValueId{});
    if (parts.size() == 1) return parts[0];
    uint32_t width = 0;
    bool areInPlace = true;
    for (const ValueId id : parts) {
      const Instruction& part = module_[id];
      areInPlace =
          areInPlace && part.op == Op::Swizzle && part.operands[0] == module_[parts[0]].operands[0];
      for (uint32_t i = 0; i < module_[part.type].width; ++i, ++width) {
        areInPlace = areInPlace && part.swizzle()[i] == width;
      }
    }
    if (areInPlace) return builder_.swizzle(module_[parts[0]].operands[0], Swizzle::first(width));
    const TypeId type = vectorType(module_.typeOf(parts[0]).scalar, width);
    return builder_.construct(type, parts);
  }

  /// A 1D texture's `value` gains a y.
  ValueId inRow(ValueId value, double y) const {
    if (!value || texture_.dimension != Dimension::D1) return value;
    return pack({value, builder_.number(module_[value].type, y)});
  }

  bool isNumber(ValueId id, double number) const {
    const Constant* known = module_.asConstant(id);
    return known != nullptr && known->type == kFloat && known->scalars[0].asFloat() == number;
  }

  /// GLSL rounds and clamps a layer by itself, so `int(max(x + 0.5, 0.0))` is x.
  ValueId floatLayer(ValueId layer) const {
    if (!layer) return layer;
    const auto leftOf = [&](ValueId id, Op op, double right) {
      const bool fits = id && module_[id].op == op && isNumber(module_[id].operands[1], right);
      return fits ? module_[id].operands[0] : ValueId{};
    };
    if (module_[layer].op == Op::Convert) {
      const ValueId given = leftOf(leftOf(module_[layer].operands[0], Op::Max, 0), Op::Add, 0.5);
      if (given) return given;
    }
    return builder_.convert(ScalarKind::Float, layer);
  }

  ValueId load() const {
    const ValueId layer = call_.layer ? asInt(call_.layer) : ValueId{};
    const ValueId position = pack({inRow(asInt(call_.coordinate), 0), layer});
    return colour(Op::TextureLoad,
                  {.texture = call_.texture, .coordinate = position, .level = asInt(call_.level)});
  }

  ValueId sample(TextureCall call) const {
    const bool compares = static_cast<bool>(call.reference);
    if (compares && texture_.dimension != Dimension::D2) compareByGradients(call);
    call.coordinate = pack({inRow(call.coordinate, 0.5), floatLayer(std::exchange(call.layer, {})),
                            std::exchange(call.reference, {})});
    call.ddx = inRow(call.ddx, 0);
    call.ddy = inRow(call.ddy, 0);
    call.offset = inRow(call.offset, 0);
    return compares ? append(Op::TextureSample, kFloat, call) : colour(Op::TextureSample, call);
  }

  /// Cubes and arrays of depth take no level, and arrays take an offset only beside gradients.
  void compareByGradients(TextureCall& call) const {
    if (call.level ? !isNumber(call.level, 0) : call.bias && texture_.arrayed()) {
      throw lacks(module_, instruction_.span, "choice of level to compare in a cube or an array");
    }
    if (std::exchange(call.level, {})) {
      call.ddx = call.ddy = builder_.zero(module_[call.coordinate].type);
    } else if (call.offset && !call.ddx) {
      call.ddx = builder_.op(Op::Ddx, {call.coordinate});
      call.ddy = builder_.op(Op::Ddy, {call.coordinate});
    }
  }

  /// Samples the centres of the four texels. Unlike a fetch, that wraps as the sampler says.
  ValueId gather() const {
    if (texture_.cube()) throw lacks(module_, instruction_.span, "gathers from a cube");
    const ValueId half = builder_.number(kVec2, 0.5);
    const ValueId sides =
        builder_.let("size", builder_.convert(ScalarKind::Float, size({}, {0, 1})));
    const ValueId scaled = builder_.op(Op::Multiply, {call_.coordinate, sides});
    const ValueId corner =
        builder_.let("corner", builder_.op(Op::Floor, {builder_.op(Op::Subtract, {scaled, half})}));
    const auto channel = static_cast<uint32_t>(
        call_.component ? Folder(module_).fold(call_.component)->value.scalars[0].bits : 0);

    TextureCall one = call_;
    one.component = {};
    one.level = builder_.zero(kFloat);
    std::vector<ValueId> texels;
    texels.reserve(4);
    for (const auto& [x, y] : {std::pair(0.5, 1.5), {1.5, 1.5}, {1.5, 0.5}, {0.5, 0.5}}) {
      const ValueId step = module_.constant({kVec2, {Scalar::ofFloat(x), Scalar::ofFloat(y)}});
      one.coordinate = builder_.op(Op::Divide, {builder_.op(Op::Add, {corner, step}), sides});
      texels.push_back(builder_.component(sample(one), channel));
    }
    return builder_.construct(instruction_.type, texels);
  }

  const Builder& builder_;
  Module& module_;
  const Instruction& instruction_;
  TextureCall call_;
  TextureType texture_;
};

}  // namespace

void legalizeTextures(Module& module) {
  rewriteWhere(
      module, [](const Instruction& instruction) { return has(instruction.op, kTexture); },
      [](const Builder& builder, ValueId id) { return TextureLegalizer(builder, id).run(); });
}

}  // namespace matiz::glsl::writing
