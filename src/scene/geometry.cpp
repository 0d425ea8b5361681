#include "scene/geometry.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "frame/image.hpp"
#include "ir/walk.hpp"

namespace matiz::scene {
namespace {

using transform::VertexMeaning;

struct Corner {
  double u;
  double v;
};
constexpr std::array<Corner, 6> kQuad{{{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}}};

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
  if (type.scalar == ir::ScalarKind::Int) return ir::info(ir::TextureFormat::RGBA32Sint);
  if (type.scalar == ir::ScalarKind::Uint) return ir::info(ir::TextureFormat::RGBA32Uint);
  return ir::info(ir::TextureFormat::RGBA32Float);
}

void addQuad(frame::Frame& frame, frame::RenderPipeline& pipeline, frame::Draw& draw,
             std::span<const GuessedAttribute> attributes) {
  const ir::Module& module = *pipeline.vertex.module;
  frame::VertexLayout& layout = pipeline.vertexLayouts.emplace_back();
  for (const GuessedAttribute& attribute : attributes) {
    const ir::Global& global = module[attribute.global];
    const ir::FormatInfo& storage = storageOf(module[global.type]);
    layout.attributes.push_back({global.io.location, {storage.encoding}, layout.stride});
    layout.stride += storage.bytes;
  }
  const size_t size = size_t{layout.stride} * draw.count;
  if (size > limits::kResourceBytes) {
    throw inputError("{} vertices need more than {} MiB; give --draw fewer", draw.count,
                     limits::kResourceBytes >> 20);
  }
  frame::Bytes bytes(size);
  for (size_t vertex = 0; vertex < draw.count; ++vertex) {
    for (size_t i = 0; i < attributes.size(); ++i) {
      frame::encodeTexel(
          storageOf(module[module[attributes[i].global].type]).format,
          valueAt(attributes[i].meaning, kQuad[vertex % kQuad.size()], module.coordinates),
          &bytes[(vertex * layout.stride) + layout.attributes[i].offset]);
    }
  }
  draw.vertexBuffers.push_back({frame.buffers.add({"quad", size, frame::share(std::move(bytes))})});
}

/// A table of six corners is two triangles and one of four a strip. Otherwise it is one triangle.
uint32_t guessVertexCount(const frame::Shader& shader) {
  const ir::Module& module = *shader.module;
  uint32_t count = 3;
  ir::walkReachable(module, shader.entry().function, [&](ir::ValueId id) {
    if (module[id].op != ir::Op::Index) return;
    const ir::Type& base = module.typeOf(module[id].operands[0]);
    const ir::Type& table = base.kind == ir::TypeKind::Pointer ? module[base.element] : base;
    if (table.kind == ir::TypeKind::Array && (table.count == 4 || table.count == 6)) {
      count = std::max(count, table.count);
    }
  });
  return count;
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
    if (!ir::isFloat(type.scalar) || type.width == 1) continue;
    attribute.meaning = VertexMeaning::Position;
    break;
  }
  return attributes;
}

void addGeometry(Scene& scene, frame::RenderPipeline& pipeline, frame::Draw& draw,
                 std::optional<uint32_t> vertexCount) {
  const std::vector<GuessedAttribute> attributes = guessAttributes(pipeline.vertex);
  if (attributes.empty()) {
    draw.count = vertexCount.value_or(guessVertexCount(pipeline.vertex));
    if (draw.count == 4) pipeline.topology = frame::Topology::TriangleStrip;
    if (!vertexCount) scene.assumed.push_back({"vertices", std::to_string(draw.count), "--draw N"});
    return;
  }
  draw.count = vertexCount.value_or(kQuad.size());
  addQuad(scene.frame, pipeline, draw, attributes);
  std::string value = "a quad that fills the screen";
  for (const auto& [global, meaning] : attributes) {
    const std::string& name = pipeline.vertex.module->nameOf(global);
    if (name != describe(meaning)) value += fmt::format(", {} = {}", name, describe(meaning));
  }
  scene.assumed.push_back({"geometry", value, "--draw N"});
}

}  // namespace matiz::scene
