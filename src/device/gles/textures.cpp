#include "device/gles/textures.hpp"

#include "device/gles/enums.hpp"

namespace matiz::device::gles {
namespace {

/// Copies every level of `shape`, counting from those of the two corners.
void copyLevels(const Context& context, Corner from, Corner to, const frame::Texture& shape) {
  for (uint32_t level = 0; level < shape.levels; ++level, ++from.level, ++to.level) {
    copy(context, from, to, shape.levelSize(level));
  }
}

Object createSampler(const Context& context, const frame::Sampler& sampler) {
  constexpr GLint kMagFilters[] = {GL_NEAREST, GL_LINEAR};
  constexpr GLint kMinFilters[][2] = {{GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR},
                                      {GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR}};
  const auto index = [](frame::Filter filter) { return static_cast<size_t>(filter); };

  Object created(glGenSamplers, glDeleteSamplers);
  const auto set = [&](GLenum key, GLint value) {
    glSamplerParameteri(created.name(), key, value);
  };
  set(GL_TEXTURE_MAG_FILTER, kMagFilters[index(sampler.magFilter)]);
  set(GL_TEXTURE_MIN_FILTER, kMinFilters[index(sampler.minFilter)][index(sampler.mipFilter)]);
  set(GL_TEXTURE_WRAP_S, toGl(sampler.wrap[0]));
  set(GL_TEXTURE_WRAP_T, toGl(sampler.wrap[1]));
  set(GL_TEXTURE_WRAP_R, toGl(sampler.wrap[2]));
  glSamplerParameterf(created.name(), GL_TEXTURE_MIN_LOD, sampler.minLevel);
  glSamplerParameterf(created.name(), GL_TEXTURE_MAX_LOD, sampler.maxLevel);
  if (sampler.compare) {
    set(GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    set(GL_TEXTURE_COMPARE_FUNC, toGl(*sampler.compare));
  }
  // As in WebGPU, this is only an upper bound.
  if (context.has().anisotropy) set(GL_TEXTURE_MAX_ANISOTROPY_EXT, sampler.anisotropy);
  context.check("create a sampler");
  return created;
}

}  // namespace

void StandIn::fetch(const Context& context) const {
  copyLevels(context, original, {&copy}, copy.shape());
}

void StandIn::writeBack(const Context& context) const {
  copyLevels(context, {&copy}, original, copy.shape());
}

Textures::Textures(const Context& context, TextureUploads& uploads, const frame::Frame& frame)
    : context_(context),
      written_(frame::writtenResources(frame)),
      textures_(frame.textures.size()) {
  const frame::ResourceSet carried = frame::carriedResources(frame);
  std::vector<std::shared_ptr<Texture>> taken;
  for (const frame::Step& step : frame.steps) {
    for (const auto& use : frame::usageOf(frame, step).textures) {
      if (textures_[use.id.index]) continue;
      const frame::Texture& texture = frame.textures[use.id];
      const auto create = [&] { return std::make_shared<Texture>(context, texture); };
      const auto shared = [&] { return uploads.get(keyOf(texture), taken, create); };
      textures_[use.id.index] = written_.textures.contains(use.id) ? create() : shared();
      if (carried.textures.contains(use.id)) {
        originals_[use.id] = texture.contents.empty() ? nullptr : shared();
      }
    }
  }
}

const StandIn& Textures::standIn(const frame::TextureView& view, ir::Dimension dimension) {
  const ViewKey key{
      view.texture, dimension, {view.firstLevel, *view.levels, view.firstLayer, *view.layers}};
  if (const auto known = standIns_.find(key); known != standIns_.end()) return known->second;

  const Texture* original = (*this)[view.texture];
  frame::Texture shape = original->shape();
  shape.size = shape.levelSize(view.firstLevel);
  shape.size.depth = *view.layers;
  shape.levels = *view.levels;
  shape.dimension = dimension;
  StandIn created{{context_, shape},
                  {original, view.firstLevel, {0, 0, view.firstLayer}},
                  written_.textures.contains(view.texture)};
  created.fetch(context_);
  context_.check(fmt::format("view texture '{}'", shape.name));
  return standIns_.emplace(key, std::move(created)).first->second;
}

GLuint Textures::nameOf(frame::SamplerId id, const frame::Sampler& sampler) {
  if (!samplers_.contains(id)) samplers_[id] = createSampler(context_, sampler);
  return samplers_[id].name();
}

void Textures::restore() const {
  for (const auto& [id, original] : originals_) {
    if (original) {
      copyLevels(context_, {original.get()}, {(*this)[id]}, original->shape());
    } else {
      (*this)[id]->fillWithZeros();
    }
  }
}

}  // namespace matiz::device::gles
