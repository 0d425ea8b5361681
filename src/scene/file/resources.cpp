#include "scene/file/resources.hpp"

#include <set>

#include "frame/checker.hpp"
#include "frame/formats.hpp"
#include "frame/image.hpp"
#include "frame/passes.hpp"
#include "scene/budget.hpp"
#include "scene/buffers.hpp"
#include "scene/entry_points.hpp"
#include "scene/parse.hpp"
#include "scene/textures.hpp"

namespace matiz::scene::file {
namespace {

using frame::isFloat32;
using frame::neverFilters;

const ir::Global& samplerAt(const ir::Module& module, ir::BindingPoint point) {
  return *std::find_if(module.globals.begin(), module.globals.end(), [&](const ir::Global& global) {
    return module[global.type].kind == ir::TypeKind::Sampler && global.binding == point;
  });
}

/// The bytes of an 8-bit image stay as they are in sRGB, which only changes what they mean.
void reformat(frame::Texture& texture, ir::TextureFormat format) {
  const bool isRelabelled = texture.format == ir::TextureFormat::RGBA8Unorm &&
                            format == ir::TextureFormat::RGBA8UnormSrgb;
  if (format != texture.format && !isRelabelled) {
    for (frame::SharedBytes& level : texture.contents) {
      level = frame::share(frame::convertTexels(*level, texture.format, format));
    }
  }
  texture.format = format;
}

}  // namespace

void Resources::checkSizes() const {
  Budget budget;
  for (const TextureSpec& spec : project_.scene.textures) {
    if (spec.source || !spec.sizing || !spec.format) continue;
    spec.name.place.blame([&] {
      budget.add(
          {.name = spec.name.text, .format = *spec.format, .size = spec.sizing->on(screen_)});
    });
  }
  std::set<const void*> counted;
  const auto addBound = [&](const Pass& pass, const BindSpec& bind) {
    const ir::Module& module = *pass.module;
    const ir::GlobalId id = pass.findResource(bind.name.text);
    const ir::Type& type = module[module[id].type];
    if (module[id].space == ir::AddressSpace::Storage) {
      const BufferSpec& spec = *findNamed(project_.scene.buffers, bind.resource.text);
      if (!counted.insert(&spec).second) return;
      const uint64_t bytes = givenBytes(BufferShape::of(module, id), spec.source);
      spec.name.place.blame([&] { budget.add(spec.name.text, bytes); });
    } else if (type.kind == ir::TypeKind::Texture) {
      const TextureSpec& spec = *findNamed(project_.scene.textures, bind.resource.text);
      if (!spec.source || !counted.insert(&spec).second) return;
      spec.name.place.blame([&] {
        frame::Texture shape = givenShape(settingOf(spec, type.texture), type.texture);
        shape.format = spec.format.value_or(shape.format);
        budget.add(shape);
      });
    }
  };
  for (const Pass& pass : project_.passes) {
    for (const BindSpec& bind : pass.binds) addBound(pass, bind);
  }
}

frame::TextureId Resources::target(const Name& name, uint32_t samples) {
  frame::TextureId& id = targets_[{name.text, samples}];
  if (id) return id;
  const TextureSpec& spec = *findNamed(project_.scene.textures, name.text);
  const frame::Extent size = spec.sizing->on(screen_);
  if (std::max(size.width, size.height) > limits::kTextureSide ||
      (size.depth > 1 && spec.dimension == ir::Dimension::D2)) {
    throw spec.name.place.error("'{}' would be {}; a target is flat, with sides of up to {}",
                                name.text, toString(size), limits::kTextureSide);
  }
  return id = frame_.textures.add({.name = samples == 1 ? name.text : name.text + " (samples)",
                                   .format = *spec.format,
                                   .dimension = spec.dimension,
                                   .size = size,
                                   .samples = samples,
                                   .followsScreen = !spec.sizing->fixed});
}

frame::TextureId Resources::previous(const Name& name) {
  frame::TextureId& id = previous_[name.text];
  if (id) return id;
  const frame::TextureId current = target(name, 1);
  frame::Texture copy = frame_.textures[current];
  copy.name += " (previous)";
  id = frame_.textures.add(copy);
  copies_.push_back({{current}, {id}, copy.size});
  return id;
}

TextureSetting Resources::settingOf(const TextureSpec& spec, const ir::TextureType& type) const {
  TextureSetting setting = *spec.source;
  setting.filtering = spec.sampling.filter;
  if (type.storageFormat) setting.filtering = Filtering::Nearest;
  if (setting.pattern) {
    if (spec.sizing) setting.pattern->size = spec.sizing->on(screen_);
    setting.pattern->format = spec.format.value_or(setting.pattern->format);
  }
  return setting;
}

frame::TextureId Resources::load(const TextureSpec& spec, const ir::TextureType& type) {
  frame::TextureId& id = loaded_[spec.name.text];
  if (id) return id;
  frame::Texture made =
      spec.name.place.blame([&] { return givenTexture(settingOf(spec, type), type); });
  if (spec.format) reformat(made, *spec.format);
  made.followsScreen = spec.sizing && !spec.sizing->fixed;
  return id = frame_.textures.add(std::move(made));
}

frame::TextureId Resources::texture(const BindSpec& bind, const ir::TextureType& type) {
  const TextureSpec& spec = *findNamed(project_.scene.textures, bind.resource.text);
  if (spec.source) return load(spec, type);
  if (bind.previous == true) return previous(bind.resource);
  return target(bind.resource, type.multisampled ? 4 : 1);
}

/// The first shader that binds it says what its elements are.
frame::BufferId Resources::buffer(const Pass& pass, const BindSpec& bind) {
  frame::BufferId& id = buffers_[bind.resource.text];
  if (id) return id;
  const BufferSpec& spec = *findNamed(project_.scene.buffers, bind.resource.text);
  BufferShape shape = BufferShape::of(*pass.module, pass.findResource(bind.name.text));
  shape.name = spec.name.text;
  return id = frame_.buffers.add(
             spec.name.place.blame([&] { return givenBuffer(shape, spec.source); }));
}

frame::Sampler Resources::sampler(const BindSpec& bind, const Sampling& sampling,
                                  frame::TextureId texture, bool compares) const {
  const frame::Texture& read = frame_.textures[texture];
  const ir::FormatInfo& format = ir::info(read.format);
  const Place& place = bind.resource.place;
  Filtering usual = read.levels > 1 ? Filtering::Mipmap : Filtering::Linear;
  if (!compares && (isFloat32(format) || neverFilters(format))) usual = Filtering::Nearest;
  const Filtering filter = sampling.filter.value_or(usual);
  if (filter != Filtering::Nearest && !compares &&
      (neverFilters(format) || (isFloat32(format) && !host_.filtersFloat32))) {
    throw place.error("'{}' is {}, which {} filter; give it filter = \"nearest\"{}", read.name,
                      format.name, isFloat32(format) ? "this device cannot" : "no device can",
                      isFloat32(format) ? ", or a format of 16-bit floats" : "");
  }
  if (filter == Filtering::Mipmap && read.levels < read.mostLevels()) {
    throw place.error("'{}' has no mip levels, so it cannot be filtered as \"mipmap\"", read.name);
  }
  const frame::Wrap usualWrap = read.contents.empty() ? frame::Wrap::Clamp : frame::Wrap::Repeat;
  frame::Sampler made = makeSampler(filter, sampling.wrap.value_or(usualWrap), compares);
  if (compares && sampling.compare) made.compare = sampling.compare;
  return made;
}

/// A sampler that several textures share follows the first, unless `bind` describes it.
void Resources::bindSamplers(const Pass& pass, std::vector<frame::Binding>& bindings) {
  const ir::Module& module = *pass.module;
  for (const frame::Slot& slot : slotsOfModule(pass.module)) {
    const BindSpec* bind = findNamed(pass.binds, slot.name);
    if (bind == nullptr || slot.type->kind == ir::TypeKind::Sampler) continue;
    bind->resource.place.blame([&] {
      frame::checkBindings({frame_, fmt::format("in pass '{}'", pass.name.text)}, {slot}, bindings);
    });
    if (slot.type->kind != ir::TypeKind::Texture) continue;
    const frame::TextureId id =
        std::get<frame::TextureView>(frame::findBinding(bindings, slot.point)->resource).texture;
    const ir::GlobalId otherHalf = module[pass.findResource(slot.name)].sampler;
    for (const ir::BindingPoint point :
         otherHalf ? std::vector{module[otherHalf].binding} : slot.samplers) {
      if (frame::findBinding(bindings, point) != nullptr) continue;
      const ir::Global& global = samplerAt(module, point);
      Sampling sampling =
          bind->sampling.over(findNamed(project_.scene.textures, bind->resource.text)->sampling);
      if (const BindSpec* own = findNamed(pass.binds, module[global.value].name)) {
        sampling = own->sampling.over(sampling);
      }
      bindings.push_back({point, frame_.samplers.add(sampler(*bind, sampling, id,
                                                             module[global.type].comparison))});
    }
  }
}

std::vector<frame::Binding> Resources::bind(const Pass& pass) {
  const ir::Module& module = *pass.module;
  std::vector<frame::Binding> bindings;
  for (const BindSpec& bind : pass.binds) {
    const ir::Global& global = module[pass.findResource(bind.name.text)];
    if (global.space == ir::AddressSpace::Storage) {
      bindings.push_back({global.binding, frame::BufferRange{buffer(pass, bind)}});
    }
    if (module[global.type].kind != ir::TypeKind::Texture) continue;
    bindings.push_back(
        {global.binding, frame::TextureView{texture(bind, module[global.type].texture)}});
  }
  bindSamplers(pass, bindings);
  return bindings;
}

}  // namespace matiz::scene::file
