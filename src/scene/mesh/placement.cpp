#include "scene/mesh/placement.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/round_up.hpp"
#include "scene/limits.hpp"
#include "scene/mesh/maths.hpp"
#include "scene/mesh/placed_uniform.hpp"

namespace matiz::scene::mesh {
namespace {

/// WebGPU's default alignment for the offset of a uniform buffer.
constexpr uint32_t kOffsetAlignment = 256;

/// A vector or a scalar is the start of the first column.
glm::dmat4 valueOf(const PlacedUniform& uniform, const Matrix& transform, const Camera& camera,
                   double aspect) {
  glm::dmat4 value(1);
  switch (uniform.kind) {
    case PlacedUniform::Kind::Transform: break;
    case PlacedUniform::Kind::CameraPosition: value[0] = {toGlm(camera.position), 1}; return value;
    case PlacedUniform::Kind::Near: return glm::dmat4(camera.near);
    case PlacedUniform::Kind::Far: return glm::dmat4(camera.far);
    case PlacedUniform::Kind::IsOrthographic: return glm::dmat4(camera.height ? 1 : 0);
  }
  const auto leaves = [&](Space space) { return uniform.from <= space && space < uniform.to; };
  if (leaves(Space::Object)) value = toGlm(transform);
  if (leaves(Space::World)) value = toGlm(viewMatrix(camera)) * value;
  if (leaves(Space::View))
    value = toGlm(projectionMatrix(camera, aspect, uniform.coordinates)) * value;
  if (uniform.isInverse && glm::determinant(value) != 0) value = glm::inverse(value);
  return uniform.isTransposed ? glm::transpose(value) : value;
}

void write(const PlacedUniform& uniform, const glm::mat4& value, std::byte* buffer) {
  const ir::Field& field = uniform.field;
  if (field.type == ir::kBool) {
    const uint32_t bit = value[0][0] != 0 ? 1 : 0;
    std::memcpy(buffer + field.offset, &bit, sizeof bit);
    return;
  }
  for (uint32_t column = 0; column < uniform.columns; ++column) {
    std::memcpy(buffer + field.offset + (size_t{column} * field.matrixStride),
                &value[static_cast<int>(column)], uniform.rows * sizeof(float));
  }
}

std::vector<PlacedUniform> openUniformsOf(const frame::RenderPipeline& pipeline,
                                          std::span<const UniformSetting> given) {
  std::vector<const ir::Module*> modules{pipeline.vertex.module.get()};
  if (pipeline.fragment && pipeline.fragment->module != pipeline.vertex.module) {
    modules.push_back(pipeline.fragment->module.get());
  }
  std::vector<PlacedUniform> uniforms;
  for (const ir::Module* module : modules) {
    for (const PlacedUniform& uniform : findPlacedUniforms(*module)) {
      const auto setsIt = [&](const UniformSetting& s) { return s.name == uniform.field.path; };
      if (std::any_of(given.begin(), given.end(), setsIt)) continue;
      uniforms.push_back(uniform);
    }
  }
  return uniforms;
}

}  // namespace

/// Those of one buffer, which lie end to end in another.
struct Placement::Copies {
  frame::BufferRange original;
  uint64_t size;
  uint64_t stride;
  frame::BufferId buffer;
  std::vector<PlacedUniform> uniforms;
  std::vector<Matrix> transforms;
};

std::vector<UniformSetting> placedUniforms(const ir::Module& module) {
  std::vector<UniformSetting> settings;
  for (const PlacedUniform& uniform : findPlacedUniforms(module)) {
    settings.push_back(
        {uniform.field.path, std::vector<double>(module.types.scalarCount(uniform.field.type))});
  }
  return settings;
}

std::vector<std::vector<frame::Binding>> Placement::add(frame::Frame& frame,
                                                        const frame::RenderPipeline& pipeline,
                                                        const std::vector<frame::Binding>& bindings,
                                                        std::span<const Matrix> transforms,
                                                        std::span<const UniformSetting> given) {
  const std::vector<PlacedUniform> uniforms = openUniformsOf(pipeline, given);
  std::vector<std::vector<frame::Binding>> fitted(transforms.size(), bindings);
  for (size_t b = 0; b < bindings.size(); ++b) {
    const auto* original = std::get_if<frame::BufferRange>(&bindings[b].resource);
    if (original == nullptr) continue;
    const frame::Buffer& source = frame.buffers[original->buffer];
    Copies copies{*original, original->size.value_or(source.size - original->offset)};
    for (const PlacedUniform& uniform : uniforms) {
      if (uniform.binding != bindings[b].point) continue;
      const ir::Field& field = uniform.field;
      if (field.offset + ((uniform.columns - 1) * field.matrixStride) +
              (uniform.rows * sizeof(float)) >
          copies.size) {
        throw inputError("the buffer '{}' is too small to hold '{}'", source.name, field.path);
      }
      copies.uniforms.push_back(uniform);
    }
    if (copies.uniforms.empty()) continue;

    copies.stride = roundUp(copies.size, kOffsetAlignment);
    limits::checkBytes(copies.stride * transforms.size(), limits::kResourceBytes,
                       fmt::format("the uniforms of {} instances", transforms.size()));
    copies.transforms.assign(transforms.begin(), transforms.end());
    copies.buffer =
        frame.buffers.add({source.name + " by instance", copies.stride * transforms.size()});
    for (size_t i = 0; i < transforms.size(); ++i) {
      fitted[i][b].resource = frame::BufferRange{copies.buffer, i * copies.stride, copies.size};
    }
    copies_.push_back(std::make_shared<const Copies>(std::move(copies)));
  }
  return fitted;
}

void Placement::aim(frame::Frame& frame, const Camera& camera, double aspect) const {
  for (const std::shared_ptr<const Copies>& copies : copies_) {
    const frame::SharedBytes& original = frame.buffers[copies->original.buffer].contents;
    frame::Bytes bytes(frame.buffers[copies->buffer].size);
    for (size_t i = 0; i < copies->transforms.size(); ++i) {
      std::byte* copy = &bytes[i * copies->stride];
      if (original) std::memcpy(copy, &(*original)[copies->original.offset], copies->size);
      for (const PlacedUniform& uniform : copies->uniforms) {
        write(uniform, valueOf(uniform, copies->transforms[i], camera, aspect), copy);
      }
    }
    frame.buffers[copies->buffer].contents = frame::share(std::move(bytes));
  }
}

}  // namespace matiz::scene::mesh
