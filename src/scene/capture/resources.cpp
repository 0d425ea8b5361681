#include "scene/capture/resources.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "frame/formats.hpp"
#include "frame/image.hpp"
#include "scene/capture/samples.hpp"
#include "scene/capture/spelling.hpp"

namespace matiz::scene::capture {
namespace {

std::string nameOf(const JsonValue& resource) {
  if (resource["isCanvas"].isTrue()) return "canvas";
  const std::string label = toLabel(resource["label"]);
  return label.empty() ? resource.path() : label;
}

frame::Sampler readSampler(const JsonValue& from) {
  const auto filter = [&](std::string_view key) {
    return choice(from[key], "nearest linear", frame::Filter::Nearest);
  };
  const auto wrap = [&](std::string_view key) {
    return choice(from[key], "clamp-to-edge repeat mirror-repeat", frame::Wrap::Clamp);
  };
  frame::Sampler sampler{
      .magFilter = filter("magFilter"),
      .minFilter = filter("minFilter"),
      .mipFilter = filter("mipmapFilter"),
      .wrap = {wrap("addressModeU"), wrap("addressModeV"), wrap("addressModeW")},
      .minLevel = static_cast<float>(from["lodMinClamp"].number(0)),
      .maxLevel = static_cast<float>(from["lodMaxClamp"].number(32)),
      .anisotropy = static_cast<uint16_t>(std::clamp(from["maxAnisotropy"].number(1), 1.0, 16.0))};
  if (from["compare"]) sampler.compare = toCompare(from["compare"]);
  return sampler;
}

bool areTwins(ir::TextureFormat a, ir::TextureFormat b) {
  return frame::withoutSrgb(a) == frame::withoutSrgb(b);
}

}  // namespace

frame::Extent toExtent(const JsonValue& value) {
  const frame::Extent size{value.element(0).whole(), value.element(1).whole(),
                           value.element(2).whole()};
  if (std::max({size.width, size.height, size.depth}) > limits::kTextureSide) {
    throw value.error(fmt::format("is too large: a side may be at most {}", limits::kTextureSide));
  }
  return size;
}

Resources::Resources(const Archive& archive, const JsonValue& root, Scene& scene)
    : archive_(archive), root_(root), scene_(scene), frame_(scene.frame) {
  for (const JsonValue& from : root["samplers"].elements()) frame_.samplers.add(readSampler(from));

  // Every size is checked before any contents are read.
  const std::vector<JsonValue> buffers = root["buffers"].elements();
  const std::vector<JsonValue> textures = root["textures"].elements();
  buffers_.reserve(buffers.size());
  textures_.reserve(textures.size());
  for (const JsonValue& from : buffers) {
    // Nothing can use the bytes after the last whole word.
    buffers_.push_back(add(frame::Buffer{nameOf(from), from["size"].whole() / 4 * 4}));
  }
  for (const JsonValue& from : textures) textures_.push_back({{readTexture(from)}});

  for (size_t i = 0; i < buffers.size(); ++i) {
    frame::Buffer& buffer = frame_.buffers[buffers_[i]];
    buffer.contents = bytes(buffers[i]["contents"], buffer.size);
  }
  for (size_t i = 0; i < textures.size(); ++i) {
    readContents(textures[i]["contents"], textures_[i].all.front());
  }
}

frame::TextureId Resources::readTexture(const JsonValue& from) {
  frame::Texture texture{.name = nameOf(from),
                         .format = toTextureFormat(from["format"]),
                         .size = toExtent(from["size"]),
                         .levels = from["mipLevelCount"].whole(1),
                         .samples = from["sampleCount"].whole(1)};
  texture.dimension = choice(from["dimension"], "1d 2d 2d-array 3d", ir::Dimension::D2);
  if (texture.dimension == ir::Dimension::D2 && texture.size.depth > 1) {
    texture.dimension = ir::Dimension::D2Array;
  }
  if (texture.size.texels() == 0) throw from["size"].error("must be at least 1 each way");
  if (texture.levels == 0 || texture.levels > texture.mostLevels()) {
    throw from["mipLevelCount"].error(fmt::format("must be from 1 to {}", texture.mostLevels()));
  }
  if (texture.samples != 1 && texture.samples != 4) {
    throw from["sampleCount"].error("must be 1 or 4");
  }
  if (const std::string_view format = ir::info(texture.format).name;
      format != from["format"].text()) {
    scene_.assumed.push_back(
        {texture.name,
         fmt::format("{} in place of {}, so reading it may cost more than in the browser", format,
                     toLabel(from["format"]))});
  }
  const frame::TextureId id = add(std::move(texture));
  if (from["isTarget"].isTrue()) targets_.insert(id);
  return id;
}

void Resources::readContents(const JsonValue& from, frame::TextureId id) {
  const std::vector<JsonValue> levels = from["levels"].elements();
  if (std::ranges::none_of(levels, [](const JsonValue& level) { return bool(level); })) return;
  frame::Texture& texture = frame_.textures[id];
  if (levels.size() != texture.levels) {
    throw from["levels"].error(fmt::format("must list the texture's {} levels", texture.levels));
  }
  const ir::TextureFormat stored = toTextureFormat(from["format"]);
  if (texture.samples > 1) {
    frame::Texture samples = layersForSamples(texture);
    const frame::TextureId layers = add(samples);
    frame_.textures[layers].contents = {texels(levels[0], samples.size, stored, samples.format)};
    textures_[id.index].upToDate = {id};
    drawSamples(frame_, layers, id);
    scene_.assumed.push_back({std::get<frame::RenderPass>(frame_.steps.back()).name,
                              "a pass of Matiz's own, which the page does not pay for"});
    return;
  }
  for (uint32_t level = 0; level < texture.levels; ++level) {
    texture.contents.push_back(
        texels(levels[level], texture.levelSize(level), stored, texture.format));
  }
}

frame::BufferId Resources::buffer(const JsonValue& index) const {
  root_["buffers"].at(index);
  return buffers_[index.whole()];
}

frame::SamplerId Resources::sampler(const JsonValue& index) const {
  root_["samplers"].at(index);
  return {index.whole()};
}

Resources::Twins& Resources::twinsAt(const JsonValue& index) {
  root_["textures"].at(index);
  return textures_[index.whole()];
}

frame::TextureId Resources::texture(const JsonValue& index, bool writes) {
  Twins& twins = twinsAt(index);
  const frame::TextureId id = twins.upToDate.empty() ? twins.all.front() : *twins.upToDate.begin();
  if (writes || twins.upToDate.empty()) twins.upToDate = {id};
  return id;
}

frame::TextureId Resources::texture(const JsonValue& index, const JsonValue& format, bool writes) {
  Twins& twins = twinsAt(index);
  const ir::TextureFormat own = toTextureFormat(root_["textures"].at(index)["format"]);
  const ir::TextureFormat viewed = format ? toTextureFormat(format) : own;
  // A view of one aspect may name that aspect's format.
  const ir::TextureFormat wanted = areTwins(own, viewed) ? viewed : own;
  if (twins.upToDate.empty()) frame_.textures[twins.all.front()].format = wanted;

  const frame::TextureId fresh = texture(index, false);
  auto found = std::ranges::find(twins.all, wanted,
                                 [&](frame::TextureId id) { return frame_.textures[id].format; });
  if (found == twins.all.end()) {
    frame::Texture twin = frame_.textures[fresh];
    twin.format = wanted;
    twin.contents.clear();
    found = twins.all.insert(found, add(std::move(twin)));
  }
  const frame::TextureId id = *found;
  if (twins.upToDate.insert(id).second) {
    const frame::Texture& stale = frame_.textures[id];
    for (uint32_t level = 0; level < stale.levels; ++level) {
      frame_.steps.emplace_back(
          frame::TextureCopy{{fresh, level}, {id, level}, stale.levelSize(level)});
    }
  }
  if (writes) twins.upToDate = {id};
  return id;
}

frame::TextureId Resources::add(frame::Texture texture) {
  budget_.add(texture);
  return frame_.textures.add(std::move(texture));
}

frame::BufferId Resources::add(frame::Buffer buffer) {
  budget_.add(buffer.name, buffer.size);
  return frame_.buffers.add(std::move(buffer));
}

frame::SharedBytes Resources::bytes(const JsonValue& name, uint64_t size) const {
  return name ? archive_.bytes(name.text(), size) : nullptr;
}

frame::SharedBytes Resources::texels(const JsonValue& name, frame::Extent size,
                                     ir::TextureFormat stored, ir::TextureFormat wanted) const {
  if (!name) return frame::share(frame::Image::blank(wanted, size).bytes);
  const uint64_t storedBytes = size.texels() * ir::info(stored).bytes;
  limits::checkBytes(storedBytes, limits::kResourceBytes, name.path());
  frame::SharedBytes read = bytes(name, storedBytes);
  return areTwins(stored, wanted) ? read
                                  : frame::share(frame::convertTexels(*read, stored, wanted));
}

}  // namespace matiz::scene::capture
