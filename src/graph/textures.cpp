#include <algorithm>

#include "graph/texture_slots.hpp"
#include "graph/values.hpp"
#include "ir/typing.hpp"

namespace matiz::graph {
namespace {

ir::TextureType describe(const tsl::Texture& texture, const Where& where) {
  constexpr ir::Dimension kDimensions[] = {ir::Dimension::D2, ir::Dimension::D2Array,
                                           ir::Dimension::D3, ir::Dimension::Cube,
                                           ir::Dimension::CubeArray};
  const ir::Type& sampled = shapeOf(texture.sampled);
  if (sampled.kind != TypeKind::Scalar || sampled.scalar == ScalarKind::Bool) {
    throw errorAt(where, "a texture holds float, int or uint, not {}", texture.sampled.name());
  }
  ir::TextureType type{.dimension = kDimensions[static_cast<size_t>(texture.dimension)],
                       .sampled = sampled.scalar,
                       .depth = texture.depth};
  if (type.depth && (type.dimension == ir::Dimension::D3 || texture.sampled != tsl::float_)) {
    throw errorAt(where, "a depth texture holds floats, and is not 3D");
  }
  if (texture.storageFormat.empty()) return type;

  type.storageFormat = ir::findTextureFormat(texture.storageFormat);
  const ir::Encoding encoding =
      type.storageFormat ? ir::info(*type.storageFormat).encoding : ir::Encoding::Depth;
  if (encoding == ir::Encoding::Depth || encoding == ir::Encoding::Srgb) {
    throw errorAt(where, "'{}' is no format for a storage texture", texture.storageFormat);
  }
  if (type.depth || type.cube()) throw errorAt(where, "a storage texture is no cube or depth");
  type.access = static_cast<ir::Access>(texture.storageAccess);
  type.sampled = encoding == ir::Encoding::Uint   ? ScalarKind::Uint
                 : encoding == ir::Encoding::Sint ? ScalarKind::Int
                                                  : ScalarKind::Float;
  return type;
}

/// One texture operation, whose operands are set by name and checked when it is made.
class TextureAccess {
 public:
  TextureAccess(Op op, const tsl::Texture& texture, const Where& where) : op_(op), where_(where) {
    checkName(texture.name, where);
    slots_[kTextureSlot] =
        makeResource(std::make_unique<ResourceDetail>(texture.name, Source::Texture),
                     textureType(describe(texture, where)), 0, where);
  }

  /// The same as `earlier`, but for what does not carry over to another `op`.
  TextureAccess(const Node& earlier, const Where& where, std::optional<Op> op = {})
      : where_(where) {
    const Node value = read(earlier, where);
    const NodeData& data = dataOf(value);
    op_ = op.value_or(data.op);
    size_t next = 0;
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      if (!hasSlot(data, static_cast<TextureSlot>(slot))) continue;
      const Node& operand = data.operands()[next++];
      if (op_ == data.op || slot == kTextureSlot || slot == kLayerSlot) slots_[slot] = operand;
    }
  }

  TextureAccess& with(TextureSlot slot, const Operand& operand) {
    if (slot == kLevelSlot || slot == kBiasSlot || slot == kDdxSlot) {
      for (const size_t rival : {kLevelSlot, kBiasSlot, kDdxSlot, kDdySlot}) slots_[rival] = {};
    }
    slots_[slot] = read(operand);
    return *this;
  }

  tsl::TextureNode finish() {
    const ir::TextureType& type = shapeOf(slots_[kTextureSlot]).texture;
    if (op_ == Op::TextureSize) slots_[kLayerSlot] = {};
    if (op_ != Op::TextureSize && type.arrayed() && !has(kLayerSlot)) slots_[kLayerSlot] = 0;
    require(type.arrayed() || !has(kLayerSlot), "has no layers");
    integers(kLayerSlot, 1, "a layer");
    op_ == Op::TextureSample ? checkSample(type) : checkTexel(type);

    NodeSpec spec{.op = op_, .type = typeOf(ir::textureResultType(op_, type)), .where = where_};
    std::vector<Node> operands;
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      if (slots_[slot].empty()) continue;
      spec.immediate |= 1U << slot;
      operands.push_back(std::move(slots_[slot]));
    }
    if (type.access == ir::Access::Read || op_ == Op::TextureSize) {
      return Handles::textureNode(make(std::move(spec), operands));
    }
    noteAccess(nullptr, op_ == Op::TextureStore);
    return Handles::textureNode(recordOrMake(std::move(spec), operands));
  }

 private:
  bool has(TextureSlot slot) const { return !slots_[slot].empty(); }

  void require(bool condition, std::string_view fault) const {
    if (condition) return;
    throw errorAt(where_, "the texture '{}' {}", dataOf(slots_[kTextureSlot]).name(), fault);
  }

  void typed(TextureSlot slot, Type type, std::string_view what) {
    if (has(slot)) slots_[slot] = coerce(std::move(slots_[slot]), type, what, where_);
  }

  void integers(TextureSlot slot, uint32_t width, std::string_view what) {
    if (has(slot)) slots_[slot] = asIntegers(std::move(slots_[slot]), width, what, where_);
  }

  void checkSample(const ir::TextureType& type) {
    require(!type.storageFormat && type.sampled == ScalarKind::Float,
            "cannot be sampled; use textureLoad()");
    const Type direction = vectorOf(ScalarKind::Float, type.coordinateWidth());
    typed(kCoordinateSlot, direction, "the texture's coordinate");
    typed(kReferenceSlot, tsl::float_, "compare()");
    typed(kLevelSlot, tsl::float_, "level()");
    typed(kBiasSlot, tsl::float_, "bias()");
    typed(kDdxSlot, direction, "grad()");
    typed(kDdySlot, direction, "grad()");
    require(type.depth || !has(kReferenceSlot), "is no depth texture, which compare() needs");
    require(!type.depth || (!has(kBiasSlot) && !has(kDdxSlot)), "takes no bias() or grad()");
    require(!has(kReferenceSlot) || !has(kLevelSlot) || isZero(kLevelSlot),
            "can only be compared at level 0");
    if (!has(kOffsetSlot)) return;
    require(!type.cube(), "is a cube, which takes no offset()");
    typed(kOffsetSlot, vectorOf(ScalarKind::Int, type.coordinateWidth()), "offset()");
    const NodeData& offset = dataOf(slots_[kOffsetSlot]);
    require(offset.isLiteral() &&
                std::ranges::all_of(offset.scalars(), [](double i) { return i >= -8 && i <= 7; }),
            "takes only a constant offset() from -8 to 7");
  }

  void checkTexel(const ir::TextureType& type) {
    require(!has(kReferenceSlot) && !has(kBiasSlot) && !has(kDdxSlot) && !has(kOffsetSlot),
            "is loaded here, which takes no compare(), bias(), grad() or offset()");
    require(op_ == Op::TextureSize || !type.cube(), "is a cube, which can only be sampled");
    require(op_ != Op::TextureLoad || type.access != ir::Access::Write, "is write-only");
    require(op_ != Op::TextureStore || type.access != ir::Access::Read,
            "cannot be written; that takes a storageFormat, and a storageAccess that allows it");
    integers(kCoordinateSlot, type.coordinateWidth(), "the texel's coordinate");
    integers(kLevelSlot, 1, "the texel's level");
    typed(kTexelSlot, vectorOf(type.sampled, 4), "textureStore()");
    if (!type.storageFormat || !has(kLevelSlot)) return;
    require(isZero(kLevelSlot), "is a storage texture, which has no levels");
    slots_[kLevelSlot] = {};
  }

  bool isZero(TextureSlot slot) const {
    return dataOf(slots_[slot]).isLiteral() && dataOf(slots_[slot]).scalars()[0] == 0;
  }

  Op op_ = Op::TextureSample;
  Where where_;
  std::array<Node, kTextureSlotCount> slots_;
};

tsl::TextureNode changed(const Node& earlier, TextureSlot slot, const Operand& operand,
                         std::optional<Op> op = {}) {
  return TextureAccess(earlier, operand.where(), op).with(slot, operand).finish();
}

}  // namespace
}  // namespace matiz::graph

namespace matiz::tsl {

TextureNode TextureNode::sample(const Operand& coordinate) const {
  return graph::changed(*this, graph::kCoordinateSlot, coordinate, ir::Op::TextureSample);
}

TextureNode TextureNode::load(const Operand& texel) const {
  return graph::changed(*this, graph::kCoordinateSlot, texel, ir::Op::TextureLoad);
}

TextureNode TextureNode::level(const Operand& level) const {
  return graph::changed(*this, graph::kLevelSlot, level);
}

TextureNode TextureNode::bias(const Operand& bias) const {
  return graph::changed(*this, graph::kBiasSlot, bias);
}

TextureNode TextureNode::grad(const Operand& ddx, const Operand& ddy) const {
  using namespace graph;
  checkOrder(std::array{&ddx, &ddy});
  return TextureAccess(*this, ddx.where()).with(kDdxSlot, ddx).with(kDdySlot, ddy).finish();
}

TextureNode TextureNode::compare(const Operand& reference) const {
  return graph::changed(*this, graph::kReferenceSlot, reference);
}

TextureNode TextureNode::depth(const Operand& layer) const {
  return graph::changed(*this, graph::kLayerSlot, layer);
}

TextureNode TextureNode::offset(const Operand& texels) const {
  return graph::changed(*this, graph::kOffsetSlot, texels);
}

Node TextureNode::size(const Operand& level) const {
  return graph::changed(*this, graph::kLevelSlot, level, ir::Op::TextureSize);
}

TextureNode texture(const Texture& texture, const Operand& coordinate) {
  using namespace graph;
  return TextureAccess(Op::TextureSample, texture, coordinate.where())
      .with(kCoordinateSlot, coordinate)
      .finish();
}

TextureNode texture(std::string_view name, const Operand& uv) {
  return texture(Texture{std::string(name)}, uv);
}

TextureNode cubeTexture(std::string_view name, const Operand& direction) {
  return texture(Texture{std::string(name), Dimension::Cube}, direction);
}

TextureNode texture3D(std::string_view name, const Operand& coordinate) {
  return texture(Texture{std::string(name), Dimension::D3}, coordinate);
}

TextureNode textureLoad(const Texture& texture, const Operand& texel, const Operand& level) {
  using namespace graph;
  checkOrder(std::array{&texel, &level});
  return TextureAccess(Op::TextureLoad, texture, texel.where())
      .with(kCoordinateSlot, texel)
      .with(kLevelSlot, level)
      .finish();
}

Node textureSize(const Texture& texture, const Operand& level) {
  using namespace graph;
  return TextureAccess(Op::TextureSize, texture, level.where()).with(kLevelSlot, level).finish();
}

void textureStore(const Texture& texture, const Operand& texel, const Operand& value) {
  textureStore(texture, texel, Node(), value);
}

void textureStore(const Texture& texture, const Operand& texel, const Operand& layer,
                  const Operand& value) {
  using namespace graph;
  OpenBlock::require("textureStore()", texel.where());
  checkOrder(std::array{&texel, &layer, &value});
  TextureAccess access(Op::TextureStore, texture, texel.where());
  if (!layer.empty()) access.with(kLayerSlot, layer);
  access.with(kCoordinateSlot, texel).with(kTexelSlot, value).finish();
}

}  // namespace matiz::tsl
