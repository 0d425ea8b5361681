#pragma once

#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "frame/frame.hpp"
#include "frame/image.hpp"
#include "ir/builder.hpp"

namespace matiz::test {

template <class T>
frame::SharedBytes bytesOf(const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return frame::share({bytes.begin(), bytes.end()});
}

template <class T>
std::vector<T> valuesOf(const frame::Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

/// The module's first entry point of that stage.
frame::Shader shaderOf(const std::shared_ptr<const ir::Module>& module, ir::Stage stage);

/// The first channel of every texel, row by row from the top.
std::vector<double> reds(const frame::Image& image);

/// Builds a Frame in a few lines. Each call adds to, or gives, the last pass, draw or pipeline.
/// Shaders are GLSL ES 300, less the version and precision lines.
class Sketch {
 public:
  /// A counter-clockwise triangle that covers the target at depth 0.5.
  static constexpr std::string_view kCover =
      "void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, "
      "1); }";

  /// Begins with the output, and a pass that clears it.
  explicit Sketch(frame::Extent size, ir::TextureFormat format = ir::TextureFormat::RGBA16Float);

  /// One of the output's size.
  frame::TextureId addTarget(std::string name, ir::TextureFormat format, uint32_t samples = 1);
  /// The first channel of its texels holds `values`.
  frame::TextureId addTexture(ir::TextureFormat format, frame::Extent size,
                              const std::vector<double>& values,
                              ir::Dimension dimension = ir::Dimension::D2, bool mipmapped = false);
  template <class T>
  frame::BufferId addBuffer(const std::vector<T>& values) {
    return frame.buffers.add({"data", values.size() * sizeof(T), bytesOf(values)});
  }

  frame::RenderPass& addPass(frame::TextureId target);
  /// Three vertices, with a pipeline of their own.
  frame::Draw& addDraw(std::string_view fragment, std::string_view vertex = kCover);
  /// Covers the target with a `vec4(value)`, which may use `declarations`.
  frame::Draw& fill(std::string_view value, std::string_view declarations = "");
  void bindUniforms(frame::BufferId buffer);
  void bindTexture(std::string_view name, frame::TextureView view,
                   frame::Filter filter = frame::Filter::Nearest);
  void feed(uint32_t location, frame::VertexFormat format, frame::BufferId buffer,
            bool perInstance = false);

  /// A pass of one dispatch, whose workgroups are single invocations. `body` is given the
  /// invocation's x.
  using ComputeBody = std::function<void(const ir::Builder&, ir::ValueId)>;
  frame::Dispatch& addDispatch(ir::Module module, const ComputeBody& body);
  /// Adds the override `amount`, 1 by default, to the first `count` uints of `buffer`.
  frame::Dispatch& addIncrement(frame::BufferId buffer, uint32_t count);

  frame::RenderPass& pass() { return std::get<frame::RenderPass>(frame.steps.back()); }
  frame::Draw& draw() { return pass().draws.back(); }
  frame::RenderPipeline& pipeline() { return frame.renderPipelines[draw().pipeline]; }
  frame::Sampler& sampler() { return frame.samplers[{frame.samplers.size() - 1}]; }

  frame::Frame frame;
};

}  // namespace matiz::test
