#include "conformance/case_frame.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "frame/slots.hpp"
#include "glsl/reader.hpp"
#include "ir/layout.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::test::conformance {
namespace {

constexpr uint32_t kVectorBytes = 16;

uint32_t bitsOf(ir::ScalarKind kind, double value) {
  if (kind == ir::ScalarKind::Float) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return static_cast<uint32_t>(static_cast<int64_t>(value));
}

ir::Encoding encodingOf(ir::ScalarKind kind) {
  if (kind == ir::ScalarKind::Float) return ir::Encoding::Float;
  return kind == ir::ScalarKind::Int ? ir::Encoding::Sint : ir::Encoding::Uint;
}

class FrameMaker {
 public:
  explicit FrameMaker(const Case& item) : item_(item) {
    const glsl::StageSource stages[] = {{{"case.vert", item.vertex}, ir::Stage::Vertex},
                                        {{"case.frag", item.fragment}, ir::Stage::Fragment}};
    const auto dialect = item.version == 100 ? glsl::Dialect::Es100 : glsl::Dialect::Es300;
    module_ = std::make_shared<const ir::Module>(glsl::read(stages, {dialect}).module);
  }

  frame::Frame make() {
    const auto draws = static_cast<uint32_t>(item_.drawCount);
    frame::RenderPass pass{item_.name};
    if (item_.checksOutputs) {
      frame_.output = frame_.textures.add({.size = {draws}});
      pass.colors = {{{frame_.output}}};
    } else {
      // With no colour attachment, outputs of any type will do.
      const frame::TextureView depth{
          frame_.textures.add({.format = ir::TextureFormat::Depth32Float, .size = {draws}})};
      pass.depth = {.view = depth};
    }
    const frame::RenderPipelineId pipeline = frame_.renderPipelines.add(makePipeline());
    const frame::BufferRange corners = add<float>({-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1});
    for (uint32_t i = 0; i < draws; ++i) {
      pass.draws.push_back({.pipeline = pipeline,
                            .bindings = bindings(frame_.renderPipelines[pipeline], i),
                            .vertexBuffers = {corners, attributes(i)},
                            .count = 3,
                            .viewport = frame::Viewport{static_cast<float>(i), 0, 1, 1}});
    }
    frame_.steps = {pass};
    return frame_;
  }

 private:
  template <class T>
  frame::BufferRange add(const std::vector<T>& values) {
    return {frame_.buffers.add({"values", values.size() * sizeof(T), bytesOf(values)})};
  }

  std::vector<ir::GlobalId> vertexInputs() const {
    std::vector<ir::GlobalId> inputs = shaderOf(module_, ir::Stage::Vertex).entry().inputs;
    std::erase_if(inputs,
                  [&](auto id) { return (*module_)[id].io.builtin != ir::BuiltinValue::None; });
    return inputs;
  }

  /// The corners are in one buffer, and what all vertices share in another, with no stride.
  frame::RenderPipeline makePipeline() const {
    frame::RenderPipeline pipeline{item_.name,
                                   shaderOf(module_, ir::Stage::Vertex),
                                   shaderOf(module_, ir::Stage::Fragment),
                                   {{kVectorBytes}, {0}}};
    uint32_t offset = 0;
    for (const ir::GlobalId id : vertexInputs()) {
      const ir::Global& input = (*module_)[id];
      const bool isCorner = module_->nameOf(id) == kPositionAttribute;
      pipeline.vertexLayouts[isCorner ? 0 : 1].attributes.push_back(
          {input.io.location, {encodingOf((*module_)[input.type].scalar)}, isCorner ? 0 : offset});
      offset += kVectorBytes;
    }
    return pipeline;
  }

  /// A matrix arrives as its columns.
  frame::BufferRange attributes(size_t draw) {
    std::vector<float> values;
    for (const ir::GlobalId id : vertexInputs()) {
      values.resize(values.size() + 4);
      for (const auto& [name, type, draws] : item_.attributes) {
        for (size_t column = 0; column < type.columns; ++column) {
          const std::string path = type.columns == 1 ? name : fmt::format("{}[{}]", name, column);
          if (module_->nameOf(id) != path) continue;
          std::copy_n(&draws[draw][column * type.rows], type.rows, values.end() - 4);
        }
      }
    }
    values.resize(values.size() + 4);
    return add(values);
  }

  frame::BufferRange uniforms(ir::BindingPoint point, size_t draw) {
    std::vector<uint32_t> words(ir::bufferSize(*module_, point) / 4);
    for (const ir::GlobalId id : module_->globals.ids()) {
      const ir::Global& global = (*module_)[id];
      if (global.space != ir::AddressSpace::Uniform || global.binding != point) continue;
      for (const ir::Field& field : ir::fieldsOf(*module_, id)) {
        const auto value = std::ranges::find(item_.uniforms, field.path, &Value::name);
        if (value == item_.uniforms.end()) continue;
        const uint32_t rows = value->type.rows;
        for (uint32_t i = 0; i < value->draws[draw].size(); ++i) {
          words.at(((field.offset + (i / rows * field.matrixStride)) / 4) + (i % rows)) =
              bitsOf((*module_)[field.type].scalar, value->draws[draw][i]);
        }
      }
    }
    return add(words);
  }

  /// No case gives texels.
  frame::TextureView blankTexture(const ir::TextureType& type) {
    return {
        frame_.textures.add({.dimension = type.dimension, .size = {1, 1, type.cube() ? 6U : 1U}})};
  }

  std::vector<frame::Binding> bindings(const frame::RenderPipeline& pipeline, size_t draw) {
    std::vector<frame::Binding> bound;
    for (const frame::Slot& slot : frame::slotsOf(pipeline)) {
      if (slot.type->kind == ir::TypeKind::Texture) {
        bound.push_back({slot.point, blankTexture(slot.type->texture)});
      } else if (slot.type->kind == ir::TypeKind::Sampler) {
        bound.push_back({slot.point, frame_.samplers.add({})});
      } else {
        bound.push_back({slot.point, uniforms(slot.point, draw)});
      }
    }
    return bound;
  }

  const Case& item_;
  std::shared_ptr<const ir::Module> module_;
  frame::Frame frame_;
};

}  // namespace

frame::Frame frameOf(const Case& item) {
  return FrameMaker(item).make();
}

}  // namespace matiz::test::conformance
