#include "device/gles/bindings.hpp"

#include <algorithm>

#include "base/round_up.hpp"
#include "device/portable.hpp"
#include "frame/slots.hpp"

namespace matiz::device::gles {
namespace {

template <class Resource>
const Resource& boundAt(const frame::Draw& draw, ir::BindingPoint point) {
  return std::get<Resource>(frame::findBinding(draw.bindings, point)->resource);
}

ir::Dimension dimensionOf(GLenum samplerType) {
  switch (samplerType) {
    case GL_SAMPLER_2D_ARRAY:
    case GL_SAMPLER_2D_ARRAY_SHADOW:
    case GL_INT_SAMPLER_2D_ARRAY:
    case GL_UNSIGNED_INT_SAMPLER_2D_ARRAY: return ir::Dimension::D2Array;
    case GL_SAMPLER_3D:
    case GL_INT_SAMPLER_3D:
    case GL_UNSIGNED_INT_SAMPLER_3D: return ir::Dimension::D3;
    case GL_SAMPLER_CUBE:
    case GL_SAMPLER_CUBE_SHADOW:
    case GL_INT_SAMPLER_CUBE:
    case GL_UNSIGNED_INT_SAMPLER_CUBE: return ir::Dimension::Cube;
    default: return ir::Dimension::D2;
  }
}

/// The same view, with its numbers of levels and layers given. A 3D texture's slices are layers.
frame::TextureView spelledOut(frame::TextureView view, const frame::Texture& shape) {
  const uint32_t rest = shape.levelSize(view.firstLevel).depth - view.firstLayer;
  view.levels = view.levels.value_or(shape.levels - view.firstLevel);
  view.layers = shape.dimension == ir::Dimension::D3 ? rest : view.layers.value_or(rest);
  return view;
}

}  // namespace

Bindings::Bindings(const Loader& loader, const frame::Draw& draw, uint32_t targetHeight,
                   std::set<const StandIn*>& standIns)
    : program_(loader.pipelines.at(draw.pipeline).program) {
  for (const Reflection::Resource& resource : loader.pipelines.at(draw.pipeline).resources) {
    if (resource.isTargetHeight) {
      const float height[] = {static_cast<float>(targetHeight)};
      addLoose(resource, std::as_bytes(std::span(height)));
    } else if (resource.kind == Reflection::ResourceKind::UniformBuffer) {
      addBuffer(loader, resource, boundAt<frame::BufferRange>(draw, resource.binding));
    } else if (resource.kind == Reflection::ResourceKind::Texture) {
      addTexture(loader, resource, draw, standIns);
    }
  }
}

void Bindings::addLoose(const Reflection::Resource& resource, std::span<const std::byte> bytes) {
  for (const Reflection::Field& field : resource.fields) {
    const Program::Uniform* uniform = program_->findUniform(field.writtenName);
    if (uniform != nullptr) uniforms_.emplace_back(*uniform, field, bytes);
  }
}

void Bindings::addBuffer(const Loader& loader, const Reflection::Resource& resource,
                         const frame::BufferRange& range) {
  if (resource.isLoose) {
    frame::Bytes bytes(resource.size);
    loader.buffers.read(range, bytes);
    addLoose(resource, bytes);
  } else if (const auto binding = program_->findBlock(resource.writtenName)) {
    blocks_.push_back({*binding, loader.buffers.nameOf(range.buffer),
                       static_cast<GLintptr>(range.offset),
                       roundUp(resource.size, Buffers::kPadding)});
  }
}

void Bindings::addTexture(const Loader& loader, const Reflection::Resource& resource,
                          const frame::Draw& draw, std::set<const StandIn*>& standIns) {
  const Program::Uniform* uniform = program_->findUniform(resource.writtenName);
  if (uniform == nullptr) return;
  const auto& bound = boundAt<frame::TextureView>(draw, resource.binding);
  const Texture& texture = *loader.textures[bound.texture];
  const frame::TextureView view = spelledOut(bound, texture.shape());
  const ir::Dimension dimension = dimensionOf(uniform->type);

  Unit unit{&texture, view.firstLevel, *view.levels};
  if (!canBindItself(texture, view, textureTarget(dimension, *view.layers))) {
    const StandIn& standIn = loader.textures.standIn(view, dimension);
    standIns.insert(&standIn);
    unit = {&standIn.copy, 0, *view.levels};
  }
  // A texture that is only fetched from needs no sampler.
  if (resource.sampler && frame::findBinding(draw.bindings, *resource.sampler) != nullptr) {
    const auto id = boundAt<frame::SamplerId>(draw, *resource.sampler);
    const frame::Sampler& sampler = loader.frame.samplers[id];
    if (filters(sampler)) {
      requireFilterable(loader.context.info(), resource.name, texture.shape().format);
    }
    unit.sampler = loader.textures.nameOf(id, sampler);
  }
  uniforms_.emplace_back(*uniform, static_cast<GLuint>(units_.size()));
  units_.push_back(unit);
}

/// The range of levels belongs to the texture, so one draw cannot see it with two.
bool Bindings::canBindItself(const Texture& texture, const frame::TextureView& view,
                             GLenum target) const {
  const auto seesOtherLevels = [&](const Unit& unit) {
    return unit.texture == &texture &&
           (unit.firstLevel != view.firstLevel || unit.levels != view.levels);
  };
  return texture.target() == target &&
         view.layers == texture.shape().levelSize(view.firstLevel).depth &&
         std::none_of(units_.begin(), units_.end(), seesOtherLevels);
}

void Bindings::use() const {
  glUseProgram(program_->name());
  for (const UniformValue& uniform : uniforms_) uniform.set();
  for (const auto& [binding, buffer, offset, size] : blocks_) {
    glBindBufferRange(GL_UNIFORM_BUFFER, binding, buffer, offset, size);
  }
  for (GLuint i = 0; i < units_.size(); ++i) {
    const auto& [texture, firstLevel, levels, sampler] = units_[i];
    glActiveTexture(GL_TEXTURE0 + i);
    glBindTexture(texture->target(), texture->name());
    glBindSampler(i, sampler);
    if (texture->shape().levels == 1) continue;
    glTexParameteri(texture->target(), GL_TEXTURE_BASE_LEVEL, firstLevel);
    glTexParameteri(texture->target(), GL_TEXTURE_MAX_LEVEL, firstLevel + levels - 1);
  }
}

}  // namespace matiz::device::gles
