#pragma once

// One frame of GPU work as plain data, shaped like WebGPU and in its coordinates: clip depth runs
// from 0 to w, and row 0 is on top. Contents and modules are shared and immutable, so a copy is
// cheap, and an experiment is a function from one Frame to another.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/arena.hpp"
#include "frame/pipeline.hpp"
#include "frame/resources.hpp"

namespace matiz::frame {

/// A resource at a binding point. Bindings that the shaders do not use are ignored.
struct Binding {
  ir::BindingPoint point;
  std::variant<BufferRange, TextureView, SamplerId> resource;
};

struct Rect {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t width = 0;
  uint32_t height = 0;

  bool operator==(const Rect&) const = default;
};

struct Viewport {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
  float minDepth = 0;
  float maxDepth = 1;

  bool operator==(const Viewport&) const = default;
};

enum class IndexFormat : uint8_t { Uint16, Uint32 };

struct Indices {
  BufferRange buffer;
  IndexFormat format = IndexFormat::Uint32;
  int32_t baseVertex = 0;
};

/// A draw call with all the state that it runs under.
struct Draw {
  RenderPipelineId pipeline;
  std::vector<Binding> bindings;
  std::vector<BufferRange> vertexBuffers;
  std::optional<Indices> indices;
  uint32_t count = 0;  ///< Of indices, or of vertices where there are none; `first` likewise.
  uint32_t first = 0;
  uint32_t instanceCount = 1;
  uint32_t firstInstance = 0;
  std::optional<BufferRange> indirect;  ///< Replaces the counts above.
  std::optional<Viewport> viewport;
  std::optional<Rect> scissor;
  std::array<double, 4> blendConstant{};
  uint32_t stencilReference = 0;
};

enum class LoadOp : uint8_t { Clear, Load };
enum class StoreOp : uint8_t { Store, Discard };

struct ColorAttachment {
  TextureView view;
  std::optional<TextureView> resolve;
  LoadOp load = LoadOp::Clear;
  StoreOp store = StoreOp::Store;
  std::array<double, 4> clear{};
};

struct DepthAttachment {
  TextureView view;
  LoadOp load = LoadOp::Clear;
  StoreOp store = StoreOp::Store;
  float clear = 1;
  LoadOp stencilLoad = LoadOp::Clear;
  StoreOp stencilStore = StoreOp::Store;
  uint32_t stencilClear = 0;
  bool readOnly = false;
};

struct RenderPass {
  std::string name;
  std::vector<ColorAttachment> colors;
  std::optional<DepthAttachment> depth;
  std::vector<Draw> draws;
};

struct Dispatch {
  ComputePipelineId pipeline;
  std::vector<Binding> bindings;
  std::array<uint32_t, 3> workgroups{1, 1, 1};
  std::optional<BufferRange> indirect;
};

struct ComputePass {
  std::string name;
  std::vector<Dispatch> dispatches;
};

struct BufferWrite {
  BufferId buffer;
  uint64_t offset = 0;
  SharedBytes bytes;
};

struct BufferCopy {
  BufferRange from;
  BufferId to;
  uint64_t toOffset = 0;
};

struct TexelPosition {
  TextureId texture;
  uint32_t level = 0;
  std::array<uint32_t, 3> origin{};
};

struct TextureCopy {
  TexelPosition from;
  TexelPosition to;
  Extent size;
};

using Step = std::variant<RenderPass, ComputePass, BufferWrite, BufferCopy, TextureCopy>;

struct Frame {
  Arena<Buffer> buffers;
  Arena<Texture> textures;
  Arena<Sampler> samplers;
  Arena<RenderPipeline> renderPipelines;
  Arena<ComputePipeline> computePipelines;
  std::vector<Step> steps;
  /// The picture: a texture of one sample. Its size is what "the screen" means.
  TextureId output;
};

}  // namespace matiz::frame
