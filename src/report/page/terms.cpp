#include "report/page/terms.hpp"

#include <fmt/core.h>

#include "frame/passes.hpp"

namespace matiz::report::page {
namespace {

template <class Enum>
std::string_view pick(Enum value, std::initializer_list<std::string_view> terms) {
  return std::data(terms)[static_cast<size_t>(value)];
}

std::string_view compareTerm(frame::Compare compare) {
  return pick(compare, {"never", "less", "equal", "less-equal", "greater", "not-equal",
                        "greater-equal", "always"});
}

Json describeBlend(const frame::BlendComponent& blend) {
  const auto factor = [](frame::BlendFactor value) {
    return pick(value, {"zero", "one", "src", "one-minus-src", "src-alpha", "one-minus-src-alpha",
                        "dst", "one-minus-dst", "dst-alpha", "one-minus-dst-alpha",
                        "src-alpha-saturated", "constant", "one-minus-constant"});
  };
  return {{"operation", pick(blend.op, {"add", "subtract", "reverse-subtract", "min", "max"})},
          {"srcFactor", factor(blend.src)},
          {"dstFactor", factor(blend.dst)}};
}

Json describeFace(const frame::StencilFace& face) {
  const auto op = [](frame::StencilOp value) {
    return pick(value, {"keep", "zero", "replace", "invert", "increment-clamp", "decrement-clamp",
                        "increment-wrap", "decrement-wrap"});
  };
  return {{"compare", compareTerm(face.compare)},
          {"failOp", op(face.fail)},
          {"depthFailOp", op(face.depthFail)},
          {"passOp", op(face.pass)}};
}

}  // namespace

std::string_view term(ir::Dimension dimension) {
  return pick(dimension, {"1d", "2d", "2d-array", "3d", "cube", "cube-array"});
}

std::string_view term(ir::Access access) {
  return pick(access, {"read-only", "write-only", "read-write"});
}

std::string_view term(ir::Encoding encoding) {
  return pick(encoding, {"unorm", "snorm", "srgb", "float", "uint", "sint", "depth"});
}

std::string_view term(frame::IndexFormat format) {
  return pick(format, {"uint16", "uint32"});
}

std::string_view term(frame::LoadOp op) {
  return pick(op, {"clear", "load"});
}

std::string_view term(frame::StoreOp op) {
  return pick(op, {"store", "discard"});
}

Json describe(const frame::Sampler& sampler) {
  const auto wrap = [&](size_t axis) {
    return pick(sampler.wrap[axis], {"clamp-to-edge", "repeat", "mirror-repeat"});
  };
  const auto filter = [](frame::Filter value) { return pick(value, {"nearest", "linear"}); };
  Json json{{"addressModeU", wrap(0)},
            {"addressModeV", wrap(1)},
            {"addressModeW", wrap(2)},
            {"magFilter", filter(sampler.magFilter)},
            {"minFilter", filter(sampler.minFilter)},
            {"mipmapFilter", filter(sampler.mipFilter)},
            {"lodMinClamp", sampler.minLevel},
            {"lodMaxClamp", sampler.maxLevel},
            {"maxAnisotropy", sampler.anisotropy}};
  if (sampler.compare) json["compare"] = compareTerm(*sampler.compare);
  return json;
}

Json describe(const frame::VertexLayout& layout) {
  Json attributes = Json::array();
  for (const auto& [location, format, offset] : layout.attributes) {
    std::string name = fmt::format("{}{}", term(format.encoding), 8 * format.bytesPerComponent);
    if (format.components > 1) name += fmt::format("x{}", format.components);
    attributes.push_back({{"shaderLocation", location}, {"format", name}, {"offset", offset}});
  }
  return {{"arrayStride", layout.stride},
          {"stepMode", layout.perInstance ? "instance" : "vertex"},
          {"attributes", std::move(attributes)}};
}

Json describe(const frame::ColorState& state, ir::TextureFormat format) {
  Json json{{"format", info(format).name}, {"writeMask", state.writeMask & 0xF}};
  if (state.blend) {
    json["blend"] = {{"color", describeBlend(state.blend->color)},
                     {"alpha", describeBlend(state.blend->alpha)}};
  }
  return json;
}

Json describe(const frame::DepthStencilState& state, ir::TextureFormat format) {
  const bool hasStencil = frame::hasStencil(format);
  return {{"format", info(format).name},
          {"depthWriteEnabled", state.write},
          {"depthCompare", compareTerm(state.compare)},
          {"stencilFront", describeFace(hasStencil ? state.front : frame::StencilFace{})},
          {"stencilBack", describeFace(hasStencil ? state.back : frame::StencilFace{})},
          {"stencilReadMask", state.stencilReadMask},
          {"stencilWriteMask", state.stencilWriteMask},
          {"depthBias", state.bias},
          {"depthBiasSlopeScale", state.biasSlope},
          {"depthBiasClamp", state.biasClamp}};
}

Json describePrimitive(const frame::RenderPipeline& pipeline) {
  return {{"topology", pick(pipeline.topology, {"point-list", "line-list", "line-strip",
                                                "triangle-list", "triangle-strip"})},
          {"frontFace", pick(pipeline.frontFace, {"ccw", "cw"})},
          {"cullMode", pick(pipeline.cull, {"none", "front", "back"})}};
}

}  // namespace matiz::report::page
