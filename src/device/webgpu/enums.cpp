#include "device/webgpu/enums.hpp"

#include <initializer_list>

namespace matiz::device::webgpu {
namespace {

/// `values` are in the order of the enumerators.
template <class Enum, class Value>
Value pick(Enum enumerator, std::initializer_list<Value> values) {
  return values.begin()[static_cast<size_t>(enumerator)];
}

WGPUVertexFormat withOneComponent(const frame::VertexFormat& format) {
  const uint32_t width = format.bytesPerComponent / 2;  // 0, 1 or 2.
  switch (format.encoding) {
    case ir::Encoding::Uint:
      return pick(width,
                  {WGPUVertexFormat_Uint8, WGPUVertexFormat_Uint16, WGPUVertexFormat_Uint32});
    case ir::Encoding::Sint:
      return pick(width,
                  {WGPUVertexFormat_Sint8, WGPUVertexFormat_Sint16, WGPUVertexFormat_Sint32});
    case ir::Encoding::Unorm:
      return pick(width, {WGPUVertexFormat_Unorm8, WGPUVertexFormat_Unorm16});
    case ir::Encoding::Snorm:
      return pick(width, {WGPUVertexFormat_Snorm8, WGPUVertexFormat_Snorm16});
    default: return pick(width - 1, {WGPUVertexFormat_Float16, WGPUVertexFormat_Float32});
  }
}

}  // namespace

WGPUBlendFactor toWgpu(frame::BlendFactor factor) {
  return pick(factor, {WGPUBlendFactor_Zero, WGPUBlendFactor_One, WGPUBlendFactor_Src,
                       WGPUBlendFactor_OneMinusSrc, WGPUBlendFactor_SrcAlpha,
                       WGPUBlendFactor_OneMinusSrcAlpha, WGPUBlendFactor_Dst,
                       WGPUBlendFactor_OneMinusDst, WGPUBlendFactor_DstAlpha,
                       WGPUBlendFactor_OneMinusDstAlpha, WGPUBlendFactor_SrcAlphaSaturated,
                       WGPUBlendFactor_Constant, WGPUBlendFactor_OneMinusConstant});
}

WGPUBlendOperation toWgpu(frame::BlendOp op) {
  return pick(
      op, {WGPUBlendOperation_Add, WGPUBlendOperation_Subtract, WGPUBlendOperation_ReverseSubtract,
           WGPUBlendOperation_Min, WGPUBlendOperation_Max});
}

WGPUStencilOperation toWgpu(frame::StencilOp op) {
  return pick(op, {WGPUStencilOperation_Keep, WGPUStencilOperation_Zero,
                   WGPUStencilOperation_Replace, WGPUStencilOperation_Invert,
                   WGPUStencilOperation_IncrementClamp, WGPUStencilOperation_DecrementClamp,
                   WGPUStencilOperation_IncrementWrap, WGPUStencilOperation_DecrementWrap});
}

WGPUAddressMode toWgpu(frame::Wrap wrap) {
  return pick(wrap,
              {WGPUAddressMode_ClampToEdge, WGPUAddressMode_Repeat, WGPUAddressMode_MirrorRepeat});
}

WGPUFilterMode toWgpu(frame::Filter filter) {
  return pick(filter, {WGPUFilterMode_Nearest, WGPUFilterMode_Linear});
}

WGPUBlendComponent toWgpu(const frame::BlendComponent& blend) {
  // Min and max ignore the factors, but WebGPU wants them to be one.
  if (blend.op == frame::BlendOp::Min || blend.op == frame::BlendOp::Max) {
    return {toWgpu(blend.op), WGPUBlendFactor_One, WGPUBlendFactor_One};
  }
  return {toWgpu(blend.op), toWgpu(blend.src), toWgpu(blend.dst)};
}

WGPUTextureFormat toWgpu(ir::TextureFormat format) {
#define MATIZ_WGPU_FORMAT(id, ...) WGPUTextureFormat_##id,
  return pick(format, {MATIZ_TEXTURE_FORMATS(MATIZ_WGPU_FORMAT)});
#undef MATIZ_WGPU_FORMAT
}

WGPUTextureViewDimension toWgpu(ir::Dimension dimension) {
  return pick(dimension, {WGPUTextureViewDimension_1D, WGPUTextureViewDimension_2D,
                          WGPUTextureViewDimension_2DArray, WGPUTextureViewDimension_3D,
                          WGPUTextureViewDimension_Cube, WGPUTextureViewDimension_CubeArray});
}

WGPUStorageTextureAccess toWgpu(ir::Access access) {
  return pick(access, {WGPUStorageTextureAccess_ReadOnly, WGPUStorageTextureAccess_WriteOnly,
                       WGPUStorageTextureAccess_ReadWrite});
}

WGPUShaderStage toWgpu(ir::Stage stage) {
  return pick(stage, {WGPUShaderStage_Vertex, WGPUShaderStage_Fragment, WGPUShaderStage_Compute});
}

WGPUVertexFormat toWgpu(const frame::VertexFormat& format) {
  // The wider formats of a kind follow it in order, and only those of 32 bits have an x3.
  const uint32_t step =
      format.bytesPerComponent == 4 ? format.components - 1 : format.components / 2;
  return static_cast<WGPUVertexFormat>(withOneComponent(format) + step);
}

WGPUIndexFormat toWgpu(frame::IndexFormat format) {
  return pick(format, {WGPUIndexFormat_Uint16, WGPUIndexFormat_Uint32});
}

WGPUPrimitiveTopology toWgpu(frame::Topology topology) {
  return pick(topology, {WGPUPrimitiveTopology_PointList, WGPUPrimitiveTopology_LineList,
                         WGPUPrimitiveTopology_LineStrip, WGPUPrimitiveTopology_TriangleList,
                         WGPUPrimitiveTopology_TriangleStrip});
}

WGPUFrontFace toWgpu(frame::Winding winding) {
  return pick(winding, {WGPUFrontFace_CCW, WGPUFrontFace_CW});
}

WGPUCullMode toWgpu(frame::Cull cull) {
  return pick(cull, {WGPUCullMode_None, WGPUCullMode_Front, WGPUCullMode_Back});
}

WGPUCompareFunction toWgpu(frame::Compare compare) {
  return pick(compare, {WGPUCompareFunction_Never, WGPUCompareFunction_Less,
                        WGPUCompareFunction_Equal, WGPUCompareFunction_LessEqual,
                        WGPUCompareFunction_Greater, WGPUCompareFunction_NotEqual,
                        WGPUCompareFunction_GreaterEqual, WGPUCompareFunction_Always});
}

WGPUStencilFaceState toWgpu(const frame::StencilFace& face) {
  return {toWgpu(face.compare), toWgpu(face.fail), toWgpu(face.depthFail), toWgpu(face.pass)};
}

WGPUBlendState toWgpu(const frame::Blend& blend) {
  return {toWgpu(blend.color), toWgpu(blend.alpha)};
}

WGPULoadOp toWgpu(frame::LoadOp op) {
  return pick(op, {WGPULoadOp_Clear, WGPULoadOp_Load});
}

WGPUStoreOp toWgpu(frame::StoreOp op) {
  return pick(op, {WGPUStoreOp_Store, WGPUStoreOp_Discard});
}

WGPUSamplerDescriptor toWgpu(const frame::Sampler& sampler) {
  return {.addressModeU = toWgpu(sampler.wrap[0]),
          .addressModeV = toWgpu(sampler.wrap[1]),
          .addressModeW = toWgpu(sampler.wrap[2]),
          .magFilter = toWgpu(sampler.magFilter),
          .minFilter = toWgpu(sampler.minFilter),
          .mipmapFilter =
              pick(sampler.mipFilter, {WGPUMipmapFilterMode_Nearest, WGPUMipmapFilterMode_Linear}),
          .lodMinClamp = sampler.minLevel,
          .lodMaxClamp = sampler.maxLevel,
          .compare = sampler.compare ? toWgpu(*sampler.compare) : WGPUCompareFunction_Undefined,
          .maxAnisotropy = sampler.anisotropy};
}

WGPUExtent3D toWgpu(frame::Extent size) {
  return {size.width, size.height, size.depth};
}

WGPUColor toWgpu(const std::array<double, 4>& color) {
  return {color[0], color[1], color[2], color[3]};
}

}  // namespace matiz::device::webgpu
