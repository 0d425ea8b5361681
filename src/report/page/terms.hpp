#pragma once

// A Frame's values as WebGPU's JavaScript API spells them. The WebGL2 player reads the same.

#include <string_view>

#include "frame/frame.hpp"
#include "report/page/library.hpp"

namespace matiz::report::page {

std::string_view term(ir::Dimension dimension);
std::string_view term(ir::Access access);
std::string_view term(ir::Encoding encoding);
std::string_view term(frame::IndexFormat format);
std::string_view term(frame::LoadOp op);
std::string_view term(frame::StoreOp op);

Json describe(const frame::Sampler& sampler);
Json describe(const frame::VertexLayout& layout);
Json describe(const frame::ColorState& state, ir::TextureFormat format);
Json describe(const frame::DepthStencilState& state, ir::TextureFormat format);
Json describePrimitive(const frame::RenderPipeline& pipeline);

}  // namespace matiz::report::page
