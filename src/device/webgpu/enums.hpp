#pragma once

// A Frame's values in WebGPU's terms.

#include <array>

#include <wgpu.h>

#include "frame/frame.hpp"

namespace matiz::device::webgpu {

WGPUTextureFormat toWgpu(ir::TextureFormat format);
WGPUBlendFactor toWgpu(frame::BlendFactor factor);
WGPUBlendOperation toWgpu(frame::BlendOp op);
WGPUStencilOperation toWgpu(frame::StencilOp op);
WGPUAddressMode toWgpu(frame::Wrap wrap);
WGPUFilterMode toWgpu(frame::Filter filter);
WGPUBlendComponent toWgpu(const frame::BlendComponent& blend);
WGPUTextureViewDimension toWgpu(ir::Dimension dimension);
WGPUStorageTextureAccess toWgpu(ir::Access access);
WGPUShaderStage toWgpu(ir::Stage stage);
WGPUVertexFormat toWgpu(const frame::VertexFormat& format);
WGPUIndexFormat toWgpu(frame::IndexFormat format);
WGPUPrimitiveTopology toWgpu(frame::Topology topology);
WGPUFrontFace toWgpu(frame::Winding winding);
WGPUCullMode toWgpu(frame::Cull cull);
WGPUCompareFunction toWgpu(frame::Compare compare);
WGPUStencilFaceState toWgpu(const frame::StencilFace& face);
WGPUBlendState toWgpu(const frame::Blend& blend);
WGPULoadOp toWgpu(frame::LoadOp op);
WGPUStoreOp toWgpu(frame::StoreOp op);
WGPUSamplerDescriptor toWgpu(const frame::Sampler& sampler);
WGPUExtent3D toWgpu(frame::Extent size);
WGPUColor toWgpu(const std::array<double, 4>& color);

}  // namespace matiz::device::webgpu
