#include "scene/textures.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/suggest.hpp"
#include "frame/formats.hpp"
#include "frame/slots.hpp"
#include "scene/budget.hpp"
#include "scene/entry_points.hpp"
#include "scene/image_file.hpp"
#include "scene/parse.hpp"
#include "scene/pattern.hpp"
#include "scene/reads.hpp"

namespace matiz::scene {
namespace {

using frame::holdsIntegers;
using ir::Dimension;
using ir::TextureFormat;

constexpr uint32_t kCubeFaces = 6;

TextureFormat fittingFormat(const ir::TextureType& type) {
  if (type.storageFormat) return *type.storageFormat;
  if (type.depth) return TextureFormat::Depth16Unorm;
  if (type.sampled == ir::ScalarKind::Uint) return TextureFormat::RGBA8Uint;
  if (type.sampled == ir::ScalarKind::Int) return TextureFormat::RGBA8Sint;
  return TextureFormat::RGBA8Unorm;
}

bool fits(const ir::FormatInfo& format, const ir::TextureType& type) {
  const ir::FormatInfo& fitting = ir::info(fittingFormat(type));
  if (type.storageFormat) return format.format == fitting.format;
  if (type.depth || holdsIntegers(fitting)) return format.encoding == fitting.encoding;
  return !holdsIntegers(format);
}

Filtering defaultFiltering(const ir::FormatInfo& format, const ir::TextureType& type) {
  if (type.storageFormat || type.multisampled) return Filtering::Nearest;
  if (type.depth) return Filtering::Linear;
  if (frame::isFloat32(format) || frame::neverFilters(format)) return Filtering::Nearest;
  return type.dimension == Dimension::D1 ? Filtering::Linear : Filtering::Mipmap;
}

GuessedTexture guessTexture(const std::string& name, const ir::TextureType& type,
                            frame::Extent targetSize) {
  GuessedTexture guess{.name = name, .dimension = type.dimension};
  guess.pattern.format = fittingFormat(type);
  guess.filtering = defaultFiltering(ir::info(guess.pattern.format), type);
  const auto sizes = [&](frame::Extent usual, std::optional<frame::Extent> larger) {
    guess.pattern.size = usual;
    guess.largerSize = larger;
  };
  guess.samples = type.multisampled ? 4 : 1;
  guess.isBlank = type.multisampled || type.access == ir::Access::Write;
  if (type.storageFormat && type.dimension == Dimension::D2Array) {
    sizes({targetSize.width, targetSize.height, 4}, {});
  } else if (type.storageFormat && type.dimension == Dimension::D3) {
    sizes({64, 64, 64}, {});
  } else if (type.cube()) {
    sizes({256, 256, kCubeFaces}, {{1024, 1024, kCubeFaces}});
  } else if (type.dimension == Dimension::D3) {
    sizes({64, 64, 64}, {{256, 256, 256}});
  } else if (type.dimension == Dimension::D2Array) {
    sizes({256, 256, 4}, {{2048, 2048, 4}});
  } else if (name.starts_with("iChannel")) {
    sizes(kChannelSize, {{2048, 2048}});
  } else {
    // Most such textures are an earlier pass's target.
    sizes({targetSize.width, type.dimension == Dimension::D1 ? 1 : targetSize.height}, {});
    guess.filtering = std::min(guess.filtering, Filtering::Linear);
    guess.wrap = frame::Wrap::Clamp;
  }
  return guess;
}

/// A cube that is given one face has it on all six.
frame::Image givenImage(const TextureSetting& setting, const ir::TextureType& type) {
  if (setting.pattern) {
    Pattern pattern = *setting.pattern;
    if (type.cube() && pattern.size.depth == 1) pattern.size.depth = kCubeFaces;
    return makeImage(pattern, seedOf(setting.name));
  }
  frame::Image image = readImage(setting.file);
  if (type.depth || type.storageFormat) {
    image.bytes = frame::convertTexels(image.bytes, image.format, fittingFormat(type));
  }
  if (type.depth || type.storageFormat || image.format == TextureFormat::RGBA8Unorm)
    image.format = fittingFormat(type);
  if (type.cube()) {
    const size_t faceBytes = image.bytes.size();
    image.size.depth = kCubeFaces;
    image.bytes.resize(faceBytes * kCubeFaces);
    for (uint32_t face = 1; face < kCubeFaces; ++face) {
      std::copy_n(image.bytes.data(), faceBytes, &image.bytes[face * faceBytes]);
    }
  }
  return image;
}

void checkFit(const std::string& name, const frame::Image& image, Filtering filtering,
              const ir::TextureType& type) {
  const ir::FormatInfo& format = ir::info(image.format);
  if (type.multisampled) {
    throw inputError("'{}' is multisampled, so only an earlier pass of a scene file can fill it",
                     name);
  }
  if (!fits(format, type)) {
    throw inputError("the shader cannot read '{}' from {}; it needs a format such as {}", name,
                     format.name, ir::info(fittingFormat(type)).name);
  }
  if (holdsIntegers(format) && filtering != Filtering::Nearest) {
    throw inputError("'{}' holds integers, which can only be filtered as nearest", name);
  }
  const frame::Extent size = image.size;
  if (type.cube() && (size.width != size.height || size.depth % kCubeFaces != 0)) {
    throw inputError("'{}' is a cube, which needs six square faces and not {}", name,
                     toString(size));
  }
  if (type.dimension == Dimension::D2 && size.depth != 1) {
    throw inputError("'{}' is a 2D texture, so its size is WxH and not {}", name, toString(size));
  }
}

class TextureBinder {
 public:
  TextureBinder(frame::Frame& frame, const ir::Module& module) : frame_(frame), module_(module) {}

  void bindGiven(const ir::Global& global, const TextureSetting& setting) {
    const ir::TextureType& type = module_[global.type].texture;
    frame::Texture texture = givenTexture(setting, type);
    const Filtering filtering =
        setting.filtering.value_or(defaultFiltering(ir::info(texture.format), type));
    bind(global, std::move(texture), filtering, setting.wrap.value_or(frame::Wrap::Repeat));
  }

  void bindGuessed(const ir::Global& global, GuessedTexture guess) {
    guess.id = bind(global, guess.make(), guess.filtering, guess.wrap);
    bound_.guessed.push_back(std::move(guess));
  }

  /// A sampler that is declared on its own filters as the most limited of its textures does.
  void bindSeparateSamplers(std::span<const frame::Slot> slots,
                            std::span<const frame::Binding> existing) {
    for (const frame::Slot& slot : slots) {
      if (slot.type->kind != ir::TypeKind::Sampler ||
          frame::findBinding(existing, slot.point) != nullptr ||
          frame::findBinding(bound_.bindings, slot.point) != nullptr)
        continue;
      Sampling sampling{Filtering::Mipmap, frame::Wrap::Repeat};
      for (const frame::Slot& texture : slots) {
        if (std::ranges::count(texture.samplers, slot.point) == 0) continue;
        const Sampling own = samplingOf(texture, existing);
        sampling = {std::min(sampling.filtering, own.filtering), std::min(sampling.wrap, own.wrap)};
        if (texture.type->texture.depth && !slot.type->comparison)
          sampling.filtering = Filtering::Nearest;
      }
      bound_.bindings.push_back(
          {slot.point, frame_.samplers.add(
                           makeSampler(sampling.filtering, sampling.wrap, slot.type->comparison))});
    }
  }

  BoundTextures finish() { return std::move(bound_); }

 private:
  struct Sampling {
    Filtering filtering;
    frame::Wrap wrap;
  };

  Sampling samplingOf(const frame::Slot& texture, std::span<const frame::Binding> existing) const {
    if (const auto own = samplings_.find(texture.point); own != samplings_.end())
      return own->second;
    const frame::Binding* binding = frame::findBinding(existing, texture.point);
    const auto* view =
        binding == nullptr ? nullptr : std::get_if<frame::TextureView>(&binding->resource);
    if (view == nullptr) return {Filtering::Nearest, frame::Wrap::Clamp};
    return {
        defaultFiltering(ir::info(frame_.textures[view->texture].format), texture.type->texture),
        frame::Wrap::Clamp};
  }

  frame::TextureId bind(const ir::Global& global, frame::Texture texture, Filtering filtering,
                        frame::Wrap wrap) {
    const frame::TextureId id = frame_.textures.add(std::move(texture));
    bound_.bindings.push_back({global.binding, frame::TextureView{id}});
    samplings_[global.binding] = {filtering, wrap};
    if (global.sampler) {
      const ir::Global& sampler = module_[global.sampler];
      bound_.bindings.push_back(
          {sampler.binding,
           frame_.samplers.add(makeSampler(filtering, wrap, module_[sampler.type].comparison))});
    }
    return id;
  }

  frame::Frame& frame_;
  const ir::Module& module_;
  BoundTextures bound_;
  std::map<ir::BindingPoint, Sampling> samplings_;
};

bool isTexture(const ir::Module& module, ir::GlobalId id) {
  return module[module[id].type].kind == ir::TypeKind::Texture;
}

void checkNames(const ir::Module& module, std::span<const TextureSetting> settings) {
  std::vector<std::string_view> names;
  for (const ir::GlobalId id : module.globals.ids()) {
    if (isTexture(module, id)) names.push_back(module.nameOf(id));
  }
  for (const TextureSetting& setting : settings) {
    if (std::find(names.begin(), names.end(), setting.name) != names.end()) continue;
    throw inputError("the shader declares no texture '{}'{}", setting.name,
                     didYouMean(setting.name, names));
  }
}

struct WantedTexture {
  const ir::Global* global;
  const TextureSetting* given;
  GuessedTexture guess;  ///< Where none is given.
};

std::vector<WantedTexture> wantedTextures(const ir::Module& module,
                                          std::span<const TextureSetting> settings,
                                          frame::Extent targetSize,
                                          std::span<const frame::Binding> existing) {
  const std::set<ir::GlobalId> used = globalsInUse(module);
  std::set<ir::BindingPoint> taken;
  std::vector<WantedTexture> wanted;
  for (const ir::GlobalId id : module.globals.ids()) {
    const ir::Global& global = module[id];
    if (!isTexture(module, id) || frame::findBinding(existing, global.binding)) continue;
    const std::string& name = module.nameOf(id);
    const auto setting = std::find_if(settings.rbegin(), settings.rend(),
                                      [&](const TextureSetting& s) { return s.name == name; });
    if (setting != settings.rend()) {
      taken.insert(global.binding);
      wanted.push_back({&global, &*setting});
    } else if (used.contains(id) && taken.insert(global.binding).second) {
      wanted.push_back(
          {&global, nullptr, guessTexture(name, module[global.type].texture, targetSize)});
    }
  }
  return wanted;
}

}  // namespace

frame::Texture GuessedTexture::shape() const {
  return {.name = name,
          .format = pattern.format,
          .dimension = dimension,
          .size = pattern.size,
          .samples = samples};
}

frame::Texture GuessedTexture::make() const {
  if (isBlank) return shape();
  return frame::makeTexture(name, makeImage(pattern, seedOf(name)), dimension,
                            filtering == Filtering::Mipmap);
}

Assumption GuessedTexture::assumption() const {
  if (isBlank) {
    return {name, fmt::format("{} {} zeros", toString(pattern.size), ir::info(pattern.format).name),
            samples > 1 ? "a pass of a scene file" : "--size WxH"};
  }
  constexpr std::array kFilterings{"nearest", "linear", "mipmap"};
  return {name,
          fmt::format("{} {} noise, {}, {}", toString(pattern.size), ir::info(pattern.format).name,
                      kFilterings[static_cast<size_t>(filtering)],
                      wrap == frame::Wrap::Clamp ? "clamp" : "repeat"),
          fmt::format("--texture {}=FILE", name)};
}

frame::Texture givenTexture(const TextureSetting& setting, const ir::TextureType& type) {
  frame::Image image = givenImage(setting, type);
  const Filtering filtering =
      setting.filtering.value_or(defaultFiltering(ir::info(image.format), type));
  checkFit(setting.name, image, filtering, type);
  return frame::makeTexture(setting.name, std::move(image), type.dimension,
                            filtering == Filtering::Mipmap);
}

frame::Texture givenShape(const TextureSetting& setting, const ir::TextureType& type) {
  const std::optional<Pattern>& pattern = setting.pattern;
  frame::Texture shape =
      pattern
          ? frame::Texture{.name = setting.name, .format = pattern->format, .size = pattern->size}
          : measureImage(setting.file);
  if (!pattern && (type.depth || type.storageFormat)) shape.format = fittingFormat(type);
  if (type.cube() && shape.size.depth == 1) shape.size.depth = kCubeFaces;
  return shape;
}

frame::Sampler makeSampler(Filtering filtering, frame::Wrap wrap, bool compares) {
  using frame::Filter;
  frame::Sampler sampler;
  sampler.magFilter = filtering == Filtering::Nearest ? Filter::Nearest : Filter::Linear;
  sampler.minFilter = sampler.magFilter;
  sampler.mipFilter = filtering == Filtering::Mipmap ? Filter::Linear : Filter::Nearest;
  sampler.wrap.fill(wrap);
  if (compares) sampler.compare = frame::Compare::LessEqual;
  return sampler;
}

BoundTextures bindTextures(frame::Frame& frame, const std::shared_ptr<const ir::Module>& module,
                           std::span<const TextureSetting> settings, frame::Extent targetSize,
                           std::span<const frame::Binding> existing) {
  checkNames(*module, settings);
  const std::vector<WantedTexture> wanted = wantedTextures(*module, settings, targetSize, existing);
  Budget budget = Budget::of(frame);
  for (const auto& [global, given, guess] : wanted) {
    budget.add(given != nullptr ? givenShape(*given, (*module)[global->type].texture)
                                : guess.shape());
  }
  TextureBinder binder(frame, *module);
  for (const auto& [global, given, guess] : wanted) {
    if (given != nullptr) {
      binder.bindGiven(*global, *given);
    } else {
      binder.bindGuessed(*global, guess);
    }
  }
  binder.bindSeparateSamplers(slotsOfModule(module), existing);
  return binder.finish();
}

}  // namespace matiz::scene
