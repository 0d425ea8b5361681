#include "report/page/contents.hpp"

#include <algorithm>

#include "frame/image.hpp"
#include "frame/passes.hpp"
#include "frame/slots.hpp"
#include "scene/buffers.hpp"
#include "scene/pattern.hpp"

namespace matiz::report::page {
namespace {

using PatternKind = scene::Pattern::Kind;

/// Looking for a recipe is not worth it below this.
constexpr size_t kFewestGeneratedBytes = 4096;

Json describePattern(PatternKind kind, const std::string& name) {
  return {{"isSmooth", kind == PatternKind::Smooth}, {"seed", std::to_string(scene::seedOf(name))}};
}

/// A Frame does not say where its bytes came from, so the way to tell is to make them again.
Json findPattern(const frame::Texture& texture) {
  const frame::Bytes& texels = *texture.contents.front();
  if (texels.size() < kFewestGeneratedBytes) return {};
  for (const PatternKind kind : {PatternKind::Noise, PatternKind::Smooth}) {
    const scene::Pattern pattern{kind, texture.size, texture.format};
    if (scene::makeImage(pattern, scene::seedOf(texture.name)).bytes == texels) {
      return describePattern(kind, texture.name);
    }
  }
  return {};
}

bool hasFilteredLevels(const frame::Texture& texture) {
  for (uint32_t level = 1; level < texture.contents.size(); ++level) {
    const frame::Image next =
        frame::nextLevel(texture.format, texture.dimension, texture.levelSize(level - 1),
                         *texture.contents[level - 1]);
    if (next.bytes != *texture.contents[level]) return false;
  }
  return true;
}

/// As the first shader that stores to it or loads from it sees it.
std::optional<scene::BufferShape> storageShapeOf(const frame::Frame& frame, frame::BufferId id) {
  for (const frame::Step& step : frame.steps) {
    for (const auto& [shader, bindings] : frame::shaderUses(frame, step)) {
      const ir::Module& module = *shader->module;
      for (const ir::GlobalId global : module.globals.ids()) {
        if (module[global].space != ir::AddressSpace::Storage) continue;
        const frame::Binding* binding = frame::findBinding(*bindings, module[global].binding);
        const auto* range = binding ? std::get_if<frame::BufferRange>(&binding->resource) : nullptr;
        if (range != nullptr && range->buffer == id) return scene::BufferShape::of(module, global);
      }
    }
  }
  return std::nullopt;
}

/// Nothing for parts that web/page/player/patterns.js does not make.
Json describeParts(const scene::BufferShape& shape) {
  Json parts = Json::array();
  for (const auto& [field, type] : shape.parts) {
    if (type.kind == ir::TypeKind::Atomic) continue;
    if (type.kind == ir::TypeKind::Matrix || type.scalar == ir::ScalarKind::Half) return {};
    parts.push_back({{"offset", field.offset},
                     {"stride", field.offset < shape.head ? 0 : shape.stride},
                     {"arrayLength", std::max(field.arrayLength, 1U)},
                     {"arrayStride", field.arrayStride},
                     {"width", std::max(type.width, 1U)},
                     {"isFloat", ir::isFloat(type.scalar)}});
  }
  return parts;
}

Json findPattern(const frame::Frame& frame, frame::BufferId id) {
  const frame::Buffer& buffer = frame.buffers[id];
  if (buffer.size < kFewestGeneratedBytes) return {};
  const std::optional<scene::BufferShape> shape = storageShapeOf(frame, id);
  Json parts = shape ? describeParts(*shape) : Json();
  if (parts.is_null()) return {};
  for (const PatternKind kind : {PatternKind::Noise, PatternKind::Smooth}) {
    scene::GuessedBuffer guess{*shape};
    guess.elements = shape->elementsIn(buffer.size);
    guess.contents = kind;
    if (*guess.make().contents != *buffer.contents) continue;
    Json pattern = describePattern(kind, shape->name);
    pattern["parts"] = std::move(parts);
    return pattern;
  }
  return {};
}

}  // namespace

Json describeContents(Library& library, const frame::Texture& texture) {
  if (texture.contents.empty()) return {};
  const bool isFiltered = hasFilteredLevels(texture);
  if (Json pattern = isFiltered ? findPattern(texture) : Json(); !pattern.is_null()) {
    return {{"pattern", std::move(pattern)}};
  }
  Json levels = Json::array();
  for (size_t level = 0; level < (isFiltered ? 1 : texture.contents.size()); ++level) {
    levels.push_back(library.store(*texture.contents[level], info(texture.format).bytes));
  }
  return {{"levels", std::move(levels)}};
}

Json describeContents(Library& library, const frame::Frame& frame, frame::BufferId id) {
  if (!frame.buffers[id].contents) return {};
  if (Json pattern = findPattern(frame, id); !pattern.is_null()) {
    return {{"pattern", std::move(pattern)}};
  }
  return {{"bytes", library.store(*frame.buffers[id].contents)}};
}

}  // namespace matiz::report::page
