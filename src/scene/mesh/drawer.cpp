#include "scene/mesh/drawer.hpp"

#include <fmt/format.h>

#include "base/words.hpp"
#include "frame/formats.hpp"
#include "frame/image.hpp"
#include "scene/geometry.hpp"
#include "scene/mesh/arrays.hpp"
#include "scene/mesh/derive.hpp"
#include "scene/mesh/maths.hpp"

namespace matiz::scene::mesh {
namespace {

/// The model's name for what a shader's input holds, or else the input's own.
std::string attributeName(const Primitive& primitive, const std::string& input,
                          transform::VertexMeaning meaning) {
  using enum transform::VertexMeaning;
  for (const std::string& name : {input, "_" + lowerCase(input)}) {
    if (primitive.find(name) != nullptr) return name;
  }
  const Words words(input);
  if (words.hasAny("joint joints")) return "skinIndex";
  if (words.hasAny("weight weights")) return "skinWeight";
  if (words.hasAny("instance morph skin")) return input;
  switch (meaning) {
    case Position: return std::string(kPosition);
    case Uv: return std::string(kUv);
    case Normal: return std::string(kNormal);
    case Tangent: return std::string(kTangent);
    case Bitangent: return std::string(kBitangent);
    case Color: return std::string(kColor);
    case Constant: break;
  }
  return input;
}

/// For an attribute that the model lacks: a value that leaves vertices and colours as they are.
/// `column` counts the earlier inputs of the same matrix.
frame::Texel neutralValue(const std::string& name, size_t column) {
  const Words words(name);
  frame::Texel value{};
  if (words.hasAny("matrix mat model transform weight")) {
    value[column % value.size()] = 1;
  } else if (!words.hasAny("index offset position translation morph")) {
    value.fill(1);
  }
  return value;
}

frame::SharedBytes toIntegers(const frame::SharedBytes& floats) {
  std::vector<int32_t> integers;
  integers.reserve(viewAs<float>(floats).size());
  for (const float value : viewAs<float>(floats)) {
    integers.push_back(std::abs(value) < 0x1p31F ? static_cast<int32_t>(value) : 0);
  }
  return toBytes(integers);
}

Attribute uvsOf(const Primitive& primitive) {
  const Attribute* own = primitive.find(kUv);
  return own != nullptr ? *own : projectUvs(primitive);
}

Attribute tangentsOf(const Primitive& primitive) {
  const Attribute* own = primitive.find(kTangent);
  return own != nullptr ? *own
                        : computeTangents(primitive, completeNormals(primitive), uvsOf(primitive));
}

}  // namespace

Drawer::Drawer(frame::Frame& frame, const Model& model)
    : frame_(frame),
      model_(model),
      sets_(vertexSetsOf(model)),
      setOfPrimitive_(model.primitives.size()) {
  for (uint32_t set = 0; set < sets_.size(); ++set) {
    for (const uint32_t primitive : sets_[set]) setOfPrimitive_[primitive] = set;
  }
  for (const frame::BufferId id : frame.buffers.ids()) buffers_[frame.buffers[id].contents] = id;
}

frame::Draw Drawer::draw(const Instance& instance, frame::RenderPipeline pipeline) {
  const Primitive& primitive = model_.primitives[instance.primitive];
  const uint32_t set = setOfPrimitive_[instance.primitive];
  const auto [feed, isNew] = feeds_.try_emplace({set, &pipeline.vertex.entry()});
  if (isNew) feed->second = makeFeed(joined(model_, sets_[set]), pipeline.vertex);
  pipeline.vertexLayouts = feed->second.layouts;
  pipeline.topology = primitive.topology;
  if (mirrors(instance.transform)) {
    const bool isClockwise = pipeline.frontFace == frame::Winding::Clockwise;
    pipeline.frontFace = isClockwise ? frame::Winding::CounterClockwise : frame::Winding::Clockwise;
  }
  frame::Draw draw{.pipeline = idOf(pipeline),
                   .vertexBuffers = feed->second.buffers,
                   .count = primitive.count()};
  if (primitive.indices)
    draw.indices = {{bufferOf(primitive.indices, "indices")}, primitive.indexFormat};
  return draw;
}

Drawer::Feed Drawer::makeFeed(const Primitive& primitive, const frame::Shader& shader) {
  const ir::Module& module = *shader.module;
  Feed feed;
  // One element for the draw's one instance.
  frame::VertexLayout constants{.perInstance = true};
  frame::Bytes constantBytes;
  size_t columns = 0;
  for (const auto& [id, meaning] : guessAttributes(shader)) {
    const std::string& input = module.nameOf(id);
    const ir::ScalarKind kind = module[module[id].type].scalar;
    const ir::FormatInfo& storage = ir::info(frame::widestFormat(kind));
    const bool isColumn = Words(input).hasAny("matrix mat transform");
    const std::string name = isColumn ? input : attributeName(primitive, input, meaning);
    std::optional<Attribute> attribute = attributeFor(primitive, input, name);
    if (!attribute) {
      const frame::Texel value = neutralValue(name, isColumn ? columns++ : 0);
      madeUp_[input] = fmt::format("({})", fmt::join(value, ", "));
      constants.attributes.push_back(
          {module[id].io.location, {storage.encoding}, constants.stride});
      constantBytes.resize(constants.stride += storage.bytes);
      frame::encodeTexel(storage.format, value, &constantBytes[constants.attributes.back().offset]);
      continue;
    }
    if (attribute->name.starts_with(kUv) && module.coordinates == ir::Coordinates::Gl)
      attribute = flipV(*attribute);
    if (!ir::isFloat(kind)) attribute->floats = toIntegers(attribute->floats);
    feed.layouts.push_back(
        {.stride = attribute->components * 4,
         .attributes = {{module[id].io.location, {storage.encoding, 4, attribute->components}}}});
    feed.buffers.push_back({bufferOf(attribute->floats, name)});
  }
  if (!constantBytes.empty()) {
    feed.layouts.push_back(std::move(constants));
    feed.buffers.push_back({bufferOf(frame::share(std::move(constantBytes)), "constants")});
  }
  return feed;
}

std::optional<Attribute> Drawer::attributeFor(const Primitive& primitive, const std::string& input,
                                              const std::string& name) {
  if (const Attribute* own = primitive.find(name)) return *own;
  if (name == kNormal) return completeNormals(primitive);
  if (name == kUv) {
    madeUp_[input] = "a projection of the position";
    return projectUvs(primitive);
  }
  if (name == kTangent) return tangentsOf(primitive);
  if (name == kBitangent)
    return computeBitangents(completeNormals(primitive), tangentsOf(primitive));
  return {};
}

frame::BufferId Drawer::bufferOf(const frame::SharedBytes& bytes, std::string_view name) {
  frame::BufferId& id = buffers_[bytes];
  if (!id) id = frame_.buffers.add({fmt::format("{} {}", model_.name, name), bytes->size(), bytes});
  return id;
}

frame::RenderPipelineId Drawer::idOf(const frame::RenderPipeline& pipeline) {
  for (const frame::RenderPipelineId id : pipelines_) {
    if (frame_.renderPipelines[id] == pipeline) return id;
  }
  return pipelines_.emplace_back(frame_.renderPipelines.add(pipeline));
}

std::vector<Assumption> Drawer::assumed() const {
  std::vector<Assumption> list;
  list.reserve(madeUp_.size() + 1);
  for (const auto& [input, value] : madeUp_) {
    list.push_back({"attribute " + input, value, "a model that has it"});
  }
  if (!model_.leftOut.empty()) {
    list.push_back({model_.name, fmt::format("drawn without {}", fmt::join(model_.leftOut, ", ")),
                    "a capture of your page"});
  }
  return list;
}

}  // namespace matiz::scene::mesh
