#include "scene/geometry.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "analysis/frequency.hpp"
#include "base/words.hpp"
#include "frame/formats.hpp"
#include "frame/image.hpp"
#include "ir/walk.hpp"
#include "scene/limits.hpp"
#include "scene/uniform_guess.hpp"
#include "transform/entry_point.hpp"

namespace matiz::scene {
namespace {

using transform::VertexMeaning;

struct Corner {
  double u;
  double v;
};
constexpr std::array<Corner, 6> kQuad{{{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}}};
/// Guessed instances lie on a square grid.
constexpr uint32_t kGridSide = 8;

frame::Texel valueAt(VertexMeaning meaning, Corner corner, ir::Coordinates coordinates) {
  const auto [u, v] = corner;
  switch (meaning) {
    case VertexMeaning::Position: return {(2 * u) - 1, (2 * v) - 1, 0, 1};
    case VertexMeaning::Uv: return {u, coordinates == ir::Coordinates::Gl ? v : 1 - v, 0, 1};
    case VertexMeaning::Normal: return {0, 0, 1, 0};
    case VertexMeaning::Tangent: return {1, 0, 0, 1};
    case VertexMeaning::Bitangent: return {0, 1, 0, 1};
    case VertexMeaning::Color: return {u, v, 0.5, 1};
    case VertexMeaning::Constant: break;
  }
  return {1, 1, 1, 1};
}

/// Each attribute takes four 32-bit components, as a texel of this format does.
const ir::FormatInfo& storageOf(const ir::Type& type) {
  return ir::info(frame::widestFormat(type.scalar));
}

/// What leaves vertices where they are: the columns of the identity, and all weight on one joint.
std::optional<frame::Texel> neutralValue(const ir::Module& module, ir::GlobalId attribute) {
  const std::string_view name = module.nameOf(attribute);
  const ir::Type& type = module[module[attribute].type];
  if (type.width != 4 || !ir::isFloat(type.scalar)) return {};
  const Words words(name);
  if (words.hasAny("weight weights")) return frame::Texel{1, 0, 0, 0};
  const size_t digit = name.find_last_of("0123");
  if (digit == name.npos || !words.hasAny("m mat matrix model transform")) return {};
  frame::Texel column{};
  column[name[digit] - '0'] = 1;
  return column;
}

/// Positions are the cells of the grid; other numbers are guessed as uniforms are, by name.
frame::Texel instanceValue(const ir::Module& module, const GuessedAttribute& attribute,
                           uint32_t instance) {
  const Corner cell{(instance % kGridSide + 0.5) / kGridSide,
                    (instance / kGridSide % kGridSide + 0.5) / kGridSide};
  const ir::Type& type = module[module[attribute.global].type];
  frame::Texel value = valueAt(attribute.meaning, cell, module.coordinates);
  if (attribute.meaning == VertexMeaning::Position && type.width == 4) {
    // As often a rectangle as a point.
    value[2] = value[3] = 1.0 / kGridSide;
  } else if (attribute.meaning == VertexMeaning::Uv) {
    std::ranges::copy(
        guessedValue(module.nameOf(attribute.global), type, instance, ValueGuess::First),
        value.begin());
  }
  return value;
}

void addAttributes(frame::Frame& frame, frame::RenderPipeline& pipeline, frame::Draw& draw,
                   std::span<const GuessedAttribute> attributes, bool perInstance) {
  const ir::Module& module = *pipeline.vertex.module;
  frame::VertexLayout& layout = pipeline.vertexLayouts.emplace_back();
  layout.perInstance = perInstance;
  const uint32_t count = perInstance ? draw.instanceCount : draw.count;
  for (const GuessedAttribute& attribute : attributes) {
    const ir::Global& global = module[attribute.global];
    const ir::FormatInfo& storage = storageOf(module[global.type]);
    layout.attributes.push_back({global.io.location, {storage.encoding}, layout.stride});
    layout.stride += storage.bytes;
  }
  const size_t size = size_t{layout.stride} * count;
  limits::checkBytes(size, limits::kResourceBytes,
                     fmt::format("{} {}", count, perInstance ? "instances" : "vertices"));
  std::vector<std::optional<frame::Texel>> fixed(attributes.size());
  for (size_t i = 0; i < fixed.size(); ++i) fixed[i] = neutralValue(module, attributes[i].global);
  frame::Bytes bytes(size);
  for (uint32_t vertex = 0; vertex < count; ++vertex) {
    for (size_t i = 0; i < attributes.size(); ++i) {
      const frame::Texel value =
          perInstance
              ? instanceValue(module, attributes[i], vertex)
              : valueAt(attributes[i].meaning, kQuad[vertex % kQuad.size()], module.coordinates);
      frame::encodeTexel(storageOf(module[module[attributes[i].global].type]).format,
                         fixed[i].value_or(value),
                         &bytes[(size_t{vertex} * layout.stride) + layout.attributes[i].offset]);
    }
  }
  draw.vertexBuffers.push_back({frame.buffers.add(
      {perInstance ? "instances" : "quad", size, frame::share(std::move(bytes))})});
}

/// A table that each vertex reads in its own place holds corners: six are two triangles and one of
/// four a strip.
uint32_t guessVertexCount(const frame::Shader& shader, uint32_t otherwise) {
  const ir::Module& module = *shader.module;
  const analysis::Frequencies frequencies(module, shader.entry());
  uint32_t count = 0;
  ir::walkReachable(module, shader.entry().function, [&](ir::ValueId id) {
    if (module[id].op != ir::Op::Index || frequencies.of(module[id].operands[1]).isUniform())
      return;
    const ir::Type& base = module.typeOf(module[id].operands[0]);
    const ir::Type& table = base.kind == ir::TypeKind::Pointer ? module[base.element] : base;
    if (table.kind == ir::TypeKind::Array &&
        (table.count == 3 || table.count == 4 || table.count == 6)) {
      count = std::max(count, table.count);
    }
  });
  return count != 0 ? count : otherwise;
}

bool readsBuiltin(const frame::Shader& shader, ir::BuiltinValue builtin) {
  const ir::Module& module = *shader.module;
  return static_cast<bool>(
      transform::findBuiltin(module, ir::usedGlobals(module, shader.entry().function), builtin));
}

std::string describeAttributes(const ir::Module& module,
                               std::span<const GuessedAttribute> attributes) {
  std::string text;
  for (const auto& [global, meaning] : attributes) {
    const std::string& name = module.nameOf(global);
    if (const std::optional<frame::Texel> fixed = neutralValue(module, global)) {
      text += fmt::format(", {} = ({})", name, fmt::join(*fixed, " "));
    } else if (name != describe(meaning)) {
      text += fmt::format(", {} = {}", name, describe(meaning));
    }
  }
  return text;
}

}  // namespace

std::vector<GuessedAttribute> guessAttributes(const frame::Shader& shader) {
  const ir::Module& module = *shader.module;
  std::vector<GuessedAttribute> attributes;
  for (const ir::GlobalId id : shader.entry().inputs) {
    if (module[id].io.builtin != ir::BuiltinValue::None) continue;
    attributes.push_back(
        {id, transform::guessVertexMeaning(module.nameOf(id), module[module[id].type])});
  }
  const auto isPosition = [](const GuessedAttribute& a) {
    return a.meaning == VertexMeaning::Position;
  };
  if (std::any_of(attributes.begin(), attributes.end(), isPosition)) return attributes;
  for (GuessedAttribute& attribute : attributes) {
    const ir::Type& type = module[module[attribute.global].type];
    if (!ir::isFloat(type.scalar) || type.width == 1 || neutralValue(module, attribute.global))
      continue;
    attribute.meaning = VertexMeaning::Position;
    break;
  }
  return attributes;
}

void addGeometry(Scene& scene, frame::RenderPipeline& pipeline, frame::Draw& draw,
                 const Options& options) {
  const frame::Shader& shader = pipeline.vertex;
  const std::vector<GuessedAttribute> attributes = guessAttributes(shader);
  const bool makesShapes = shader.module->coordinates == ir::Coordinates::WebGpu &&
                           readsBuiltin(shader, ir::BuiltinValue::VertexIndex);
  if (!attributes.empty() && !makesShapes) {
    draw.count = options.vertexCount.value_or(kQuad.size());
    draw.instanceCount = options.instanceCount.value_or(1);
    addAttributes(scene.frame, pipeline, draw, attributes, false);
    scene.assumed.push_back(
        {"geometry",
         "a quad that fills the screen" + describeAttributes(*shader.module, attributes),
         "--draw N"});
    return;
  }

  const bool isInstanced =
      !attributes.empty() || readsBuiltin(shader, ir::BuiltinValue::InstanceIndex);
  draw.count = options.vertexCount.value_or(guessVertexCount(shader, isInstanced ? 6 : 3));
  draw.instanceCount = options.instanceCount.value_or(isInstanced ? kGridSide * kGridSide : 1);
  if (draw.count == 4) pipeline.topology = frame::Topology::TriangleStrip;
  if (!options.vertexCount)
    scene.assumed.push_back({"vertices", std::to_string(draw.count), "--draw N"});
  if (!attributes.empty()) {
    addAttributes(scene.frame, pipeline, draw, attributes, true);
    scene.assumed.push_back(
        {"instances", fmt::format("{} on a grid, with guessed attributes", draw.instanceCount),
         "--instances N"});
  } else if (isInstanced && !options.instanceCount) {
    scene.assumed.push_back({"instances", std::to_string(draw.instanceCount), "--instances N"});
  }
}

}  // namespace matiz::scene
