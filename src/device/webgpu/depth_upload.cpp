#include "device/webgpu/depth_upload.hpp"

#include "device/webgpu/enums.hpp"
#include "device/webgpu/transfer.hpp"
#include "frame/passes.hpp"
#include "wgsl/cover.hpp"

namespace matiz::device::webgpu {
namespace {

constexpr std::string_view kSource = R"(
@group(0) @binding(0) var depths: texture_2d<u32>;

@fragment fn copy(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
  return bitcast<f32>(textureLoad(depths, vec2u(at.xy), 0).x);
}
)";

RenderPipeline buildCopier(const Context& context, ir::TextureFormat format) {
  const ShaderModule module = context.compile(wgsl::withCover(kSource));
  const WGPUFragmentState fragment{.module = module.get(), .entryPoint = toWgpu("copy")};
  const WGPUDepthStencilState depth{.format = toWgpu(format),
                                    .depthWriteEnabled = WGPUOptionalBool_True,
                                    .depthCompare = WGPUCompareFunction_Always,
                                    .stencilFront = toWgpu(frame::StencilFace{}),
                                    .stencilBack = toWgpu(frame::StencilFace{})};
  const WGPURenderPipelineDescriptor descriptor{
      .vertex = {.module = module.get(), .entryPoint = toWgpu("cover")},
      .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                    .frontFace = WGPUFrontFace_CCW,
                    .cullMode = WGPUCullMode_None},
      .depthStencil = &depth,
      .multisample = {.count = 1, .mask = UINT32_MAX},
      .fragment = &fragment};
  RenderPipeline pipeline(wgpuDeviceCreateRenderPipeline(context.device(), &descriptor));
  context.check("build the pipeline that fills depth textures");
  return pipeline;
}

/// Binds the depths as integers, which every device can load, with a float's bits.
BindGroup bindDepths(const Context& context, WGPURenderPipeline copier, frame::Extent size,
                     frame::Bytes floats) {
  const Texture source = upload(context,
                                {.name = "depths",
                                 .format = ir::TextureFormat::R32Uint,
                                 .size = size,
                                 .contents = {frame::share(std::move(floats))}},
                                WGPUTextureUsage_TextureBinding);
  const TextureView view(wgpuTextureCreateView(source.get(), nullptr));
  const BindGroupLayout layout(wgpuRenderPipelineGetBindGroupLayout(copier, 0));
  const WGPUBindGroupEntry entry{.textureView = view.get()};
  const WGPUBindGroupDescriptor descriptor{
      .layout = layout.get(), .entryCount = 1, .entries = &entry};
  return BindGroup(wgpuDeviceCreateBindGroup(context.device(), &descriptor));
}

void drawLayer(const Context& context, WGPURenderPipeline copier, const BindGroup& depths,
               const WGPUTexelCopyTextureInfo& to, bool hasStencil) {
  const WGPUTextureViewDescriptor layer{.dimension = WGPUTextureViewDimension_2D,
                                        .baseMipLevel = to.mipLevel,
                                        .mipLevelCount = 1,
                                        .baseArrayLayer = to.origin.z,
                                        .arrayLayerCount = 1,
                                        .aspect = WGPUTextureAspect_All};
  const TextureView view(wgpuTextureCreateView(to.texture, &layer));
  const WGPURenderPassDepthStencilAttachment attachment{
      .view = view.get(),
      .depthLoadOp = WGPULoadOp_Clear,
      .depthStoreOp = WGPUStoreOp_Store,
      .stencilLoadOp = hasStencil ? WGPULoadOp_Clear : WGPULoadOp_Undefined,
      .stencilStoreOp = hasStencil ? WGPUStoreOp_Store : WGPUStoreOp_Undefined};
  context.submit(context.record([&](WGPUCommandEncoder encoder) {
    const WGPURenderPassDescriptor descriptor{.depthStencilAttachment = &attachment};
    const RenderPassEncoder pass(wgpuCommandEncoderBeginRenderPass(encoder, &descriptor));
    wgpuRenderPassEncoderSetPipeline(pass.get(), copier);
    wgpuRenderPassEncoderSetBindGroup(pass.get(), 0, depths.get(), 0, nullptr);
    wgpuRenderPassEncoderDraw(pass.get(), 3, 1, 0, 0);
    wgpuRenderPassEncoderEnd(pass.get());
  }));
}

void writeStencil(const Context& context, const WGPUTexelCopyTextureInfo& to, frame::Extent size,
                  ir::TextureFormat format, std::span<const std::byte> texels) {
  std::vector<uint8_t> values(size.texels());
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] =
        static_cast<uint8_t>(frame::decodeTexel(format, &texels[i * ir::info(format).bytes])[1]);
  }
  const WGPUTexelCopyBufferLayout layout{0, size.width, size.height};
  const WGPUExtent3D extent = toWgpu(size);
  wgpuQueueWriteTexture(context.queue(), &to, values.data(), values.size(), &layout, &extent);
}

}  // namespace

void drawDepths(const Context& context, WGPUTexture target, const frame::Texture& texture) {
  const RenderPipeline copier = buildCopier(context, texture.format);
  const bool hasStencil = frame::hasStencil(texture.format);
  for (uint32_t level = 0; level < texture.levels; ++level) {
    const frame::Extent size{texture.levelSize(level).width, texture.levelSize(level).height};
    const size_t layerBytes = size.texels() * ir::info(texture.format).bytes;
    for (uint32_t layer = 0; layer < texture.layers(); ++layer) {
      const auto texels =
          std::span(*texture.contents[level]).subspan(layer * layerBytes, layerBytes);
      const BindGroup depths =
          bindDepths(context, copier.get(), size,
                     frame::convertTexels(texels, texture.format, ir::TextureFormat::R32Float));
      const WGPUTexelCopyTextureInfo to{
          target, level, {0, 0, layer}, WGPUTextureAspect_StencilOnly};
      drawLayer(context, copier.get(), depths, to, hasStencil);
      if (hasStencil) writeStencil(context, to, size, texture.format, texels);
    }
  }
}

}  // namespace matiz::device::webgpu
