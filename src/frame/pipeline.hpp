#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frame/resources.hpp"
#include "ir/module.hpp"

namespace matiz::frame {

/// One entry point of a module. The module keeps the coordinates that it was written for; a back
/// end converts it where its own differ.
struct Shader {
  std::shared_ptr<const ir::Module> module;
  size_t entryIndex = 0;
  std::map<std::string, double> overrides;

  const ir::EntryPoint& entry() const { return module->entryPoints[entryIndex]; }
  bool operator==(const Shader&) const = default;
};

/// How an attribute is stored. WebGPU has no three-component formats of 8 or 16 bits.
struct VertexFormat {
  ir::Encoding encoding = ir::Encoding::Float;
  uint32_t bytesPerComponent = 4;
  uint32_t components = 4;

  bool operator==(const VertexFormat&) const = default;
};

struct VertexAttribute {
  uint32_t location = 0;
  VertexFormat format;
  uint32_t offset = 0;

  bool operator==(const VertexAttribute&) const = default;
};

struct VertexLayout {
  uint32_t stride = 0;
  bool perInstance = false;
  std::vector<VertexAttribute> attributes;

  bool operator==(const VertexLayout&) const = default;
};

enum class Topology : uint8_t { Points, Lines, LineStrip, Triangles, TriangleStrip };
constexpr bool isStrip(Topology topology) {
  return topology == Topology::LineStrip || topology == Topology::TriangleStrip;
}

enum class Cull : uint8_t { None, Front, Back };
/// As seen in the upright picture.
enum class Winding : uint8_t { CounterClockwise, Clockwise };

enum class BlendFactor : uint8_t {
  Zero,
  One,
  Src,
  OneMinusSrc,
  SrcAlpha,
  OneMinusSrcAlpha,
  Dst,
  OneMinusDst,
  DstAlpha,
  OneMinusDstAlpha,
  SrcAlphaSaturated,
  Constant,
  OneMinusConstant,
};
enum class BlendOp : uint8_t { Add, Subtract, ReverseSubtract, Min, Max };

struct BlendComponent {
  BlendOp op = BlendOp::Add;
  BlendFactor src = BlendFactor::One;
  BlendFactor dst = BlendFactor::Zero;

  bool operator==(const BlendComponent&) const = default;
};

struct Blend {
  BlendComponent color;
  BlendComponent alpha;

  bool operator==(const Blend&) const = default;
};

struct ColorState {
  std::optional<Blend> blend;
  uint32_t writeMask = 0xF;  ///< Red is bit 0.

  bool operator==(const ColorState&) const = default;
};

enum class StencilOp : uint8_t {
  Keep,
  Zero,
  Replace,
  Invert,
  IncrementClamp,
  DecrementClamp,
  IncrementWrap,
  DecrementWrap,
};

struct StencilFace {
  Compare compare = Compare::Always;
  StencilOp fail = StencilOp::Keep;
  StencilOp depthFail = StencilOp::Keep;
  StencilOp pass = StencilOp::Keep;

  bool operator==(const StencilFace&) const = default;
};

/// The defaults neither test nor write.
struct DepthStencilState {
  Compare compare = Compare::Always;
  bool write = false;
  int32_t bias = 0;
  float biasSlope = 0;
  float biasClamp = 0;
  StencilFace front;
  StencilFace back;
  uint32_t stencilReadMask = 0xFF;
  uint32_t stencilWriteMask = 0xFF;

  bool operator==(const DepthStencilState&) const = default;
};

/// Attachment formats and the sample count come from the pass that it is used in, and the binding
/// layout from its shaders, so that a variant changes each of them in one place.
struct RenderPipeline {
  std::string name;
  Shader vertex;
  std::optional<Shader> fragment;
  std::vector<VertexLayout> vertexLayouts;
  Topology topology = Topology::Triangles;
  Winding frontFace = Winding::CounterClockwise;
  Cull cull = Cull::None;
  DepthStencilState depthStencil;
  std::vector<ColorState> colors;  ///< By attachment; those past the end have the defaults.
  uint32_t sampleMask = UINT32_MAX;
  bool alphaToCoverage = false;

  bool operator==(const RenderPipeline&) const = default;
};
using RenderPipelineId = Id<RenderPipeline>;

struct ComputePipeline {
  std::string name;
  Shader compute;
};
using ComputePipelineId = Id<ComputePipeline>;

}  // namespace matiz::frame
