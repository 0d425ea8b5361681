#include "scene/capture/commands.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "scene/capture/spelling.hpp"
#include "scene/limits.hpp"

namespace matiz::scene::capture {
namespace {

using namespace frame;

/// Bundles and bind groups let a small file ask for any amount of work. A call or a look at a
/// group's entry counts 1.
constexpr size_t kWorkOfADraw = 64;

std::string_view methodOf(const JsonValue& command) {
  return command.element(0).text();
}

Error cannotReplay(const JsonValue& command) {
  return command.error(
      fmt::format("calls {}(), which Matiz cannot replay", toLabel(command.element(0))));
}

/// JavaScript may give any number where WebGPU wants an integer, which drops its fraction.
uint32_t truncated(const JsonValue& value, uint32_t otherwise = 0) {
  const double number = value.number(otherwise);
  return number > -1 && number < UINT32_MAX ? static_cast<uint32_t>(number) : value.whole();
}

void checkWork(uint64_t work) {
  limits::checkCount(work / kWorkOfADraw, limits::kCaptureDraws,
                     "draws and dispatches, or their worth in other commands");
}

/// The least that playing them takes, given that of each bundle.
uint64_t leastWorkOf(const JsonValue& commands, std::span<const uint64_t> bundles) {
  uint64_t work = 0;
  for (const JsonValue& command : commands.elements()) {
    const std::string_view method = methodOf(command);
    work += method.starts_with("draw") || method.starts_with("dispatch") ? kWorkOfADraw : 1;
    for (size_t i = 1; method == "executeBundles" && command.element(i); ++i) {
      const uint32_t bundle = command.element(i).whole();
      if (bundle < bundles.size()) work += bundles[bundle];
    }
  }
  return work;
}

}  // namespace

CommandPlayer::CommandPlayer(const JsonValue& root, Resources& resources, Frame& frame)
    : root_(root), resources_(resources), frame_(frame) {
  std::vector<uint64_t> bundles;
  for (const JsonValue& bundle : root["bundles"].elements()) {
    bundles.push_back(leastWorkOf(bundle["commands"], {}));
  }
  uint64_t work = 0;
  for (const JsonValue& step : root["steps"].elements()) {
    work += leastWorkOf(step["commands"], bundles);
  }
  checkWork(work);
}

std::vector<Draw> CommandPlayer::draws(const JsonValue& commands) {
  bound_ = {};
  passState_ = {};
  for (const JsonValue& command : commands.elements()) {
    if (methodOf(command) == "executeBundles") {
      for (size_t i = 1; command.element(i); ++i) {
        executeBundle(root_["bundles"].at(command.element(i)));
      }
    } else if (!bind(command, "renderPipelines") && !draw(command) && !setPassState(command)) {
      throw cannotReplay(command);
    }
  }
  return std::exchange(draws_, {});
}

void CommandPlayer::executeBundle(const JsonValue& bundle) {
  bound_ = {};
  for (const JsonValue& command : bundle["commands"].elements()) {
    if (!bind(command, "renderPipelines") && !draw(command)) throw cannotReplay(command);
  }
  bound_ = {};
}

std::vector<Dispatch> CommandPlayer::dispatches(const JsonValue& commands) {
  bound_ = {};
  std::vector<Dispatch> list;
  for (const JsonValue& command : commands.elements()) {
    if (bind(command, "computePipelines")) continue;
    Dispatch dispatch{.pipeline = {pipelineFor(command)}};
    if (methodOf(command) == "dispatchWorkgroups") {
      for (size_t axis = 0; axis < 3; ++axis) {
        dispatch.workgroups[axis] = truncated(command.element(axis + 1), 1);
      }
    } else if (methodOf(command) == "dispatchWorkgroupsIndirect") {
      dispatch.indirect = range(command.element(1), command.element(2), command.element(3));
    } else {
      throw cannotReplay(command);
    }
    dispatch.bindings =
        bindings(slotsOf(frame_.computePipelines[dispatch.pipeline].compute), command);
    list.push_back(std::move(dispatch));
  }
  return list;
}

bool CommandPlayer::bind(const JsonValue& command, std::string_view pipelines) {
  spend(1);
  const std::string_view method = methodOf(command);
  const auto argument = [&](size_t i) { return command.element(i + 1); };
  if (method == "setPipeline") {
    root_[pipelines].at(argument(0));
    bound_.pipeline = argument(0).whole();
  } else if (method == "setBindGroup") {
    bound_.groups.erase(argument(0).whole());
    if (!argument(1)) return true;
    bound_.groups.emplace(argument(0).whole(),
                          BoundGroup{root_["bindGroups"].at(argument(1)), argument(2)});
  } else if (method == "setVertexBuffer") {
    bound_.vertexBuffers.erase(argument(0).whole());
    if (!argument(1)) return true;
    bound_.vertexBuffers[argument(0).whole()] = range(argument(1), argument(2), argument(3));
  } else if (method == "setIndexBuffer") {
    bound_.indices = {range(argument(0), argument(2), argument(3)),
                      choice(argument(1), "uint16 uint32", IndexFormat::Uint32)};
  } else {
    return false;
  }
  return true;
}

bool CommandPlayer::setPassState(const JsonValue& command) {
  const std::string_view method = methodOf(command);
  const auto number = [&](size_t i) { return static_cast<float>(command.element(i + 1).number()); };
  const auto whole = [&](size_t i) { return truncated(command.element(i + 1)); };
  if (method == "setViewport") {
    passState_.viewport = {number(0), number(1), number(2), number(3), number(4), number(5)};
  } else if (method == "setScissorRect") {
    passState_.scissor = {whole(0), whole(1), whole(2), whole(3)};
  } else if (method == "setBlendConstant") {
    passState_.blendConstant = {number(0), number(1), number(2), number(3)};
  } else if (method == "setStencilReference") {
    passState_.stencilReference = whole(0) & 0xFF;
  } else {
    return false;
  }
  return true;
}

bool CommandPlayer::draw(const JsonValue& command) {
  const std::string_view method = methodOf(command);
  const bool isIndexed = method == "drawIndexed" || method == "drawIndexedIndirect";
  if (!isIndexed && method != "draw" && method != "drawIndirect") return false;

  Draw draw = passState_;
  draw.pipeline = {pipelineFor(command)};
  if (isIndexed) {
    if (!bound_.indices) throw command.error("has no index buffer");
    draw.indices = bound_.indices;
  }
  if (method.ends_with("Indirect")) {
    draw.indirect = range(command.element(1), command.element(2), command.element(3));
  } else {
    draw.count = truncated(command.element(1));
    draw.instanceCount = truncated(command.element(2), 1);
    draw.first = truncated(command.element(3));
    if (isIndexed) draw.indices->baseVertex = command.element(4).integer(0);
    draw.firstInstance = truncated(command.element(isIndexed ? 5 : 4));
  }

  const RenderPipeline& pipeline = frame_.renderPipelines[draw.pipeline];
  spend(pipeline.vertexLayouts.size());
  for (uint32_t slot = 0; slot < pipeline.vertexLayouts.size(); ++slot) {
    if (pipeline.vertexLayouts[slot].attributes.empty()) continue;
    if (!bound_.vertexBuffers.contains(slot)) {
      throw command.error(fmt::format("has no vertex buffer in slot {}", slot));
    }
    draw.vertexBuffers.push_back(bound_.vertexBuffers[slot]);
  }
  const auto [slots, isNew] = renderSlots_.try_emplace(draw.pipeline.index);
  if (isNew) slots->second = slotsOf(pipeline);
  draw.bindings = bindings(slots->second, command);
  draws_.push_back(std::move(draw));
  return true;
}

uint32_t CommandPlayer::pipelineFor(const JsonValue& command) const {
  if (!bound_.pipeline) throw command.error("has no pipeline");
  return *bound_.pipeline;
}

std::vector<Binding> CommandPlayer::bindings(const std::vector<Slot>& slots,
                                             const JsonValue& command) {
  spend(kWorkOfADraw);
  std::vector<Binding> list;
  std::map<uint32_t, std::vector<JsonValue>> entries;
  for (const Slot& slot : slots) {
    if (findBinding(list, slot.point) != nullptr) continue;
    const auto bound = bound_.groups.find(slot.point.group);
    if (bound == bound_.groups.end()) {
      throw command.error(fmt::format("has no bind group {}", slot.point.group));
    }
    std::vector<JsonValue>& ofGroup = entries[slot.point.group];
    if (ofGroup.empty()) ofGroup = bound->second.group["entries"].elements();
    spend(ofGroup.size());
    const auto entry = std::ranges::find(ofGroup, slot.point.binding,
                                         [](const JsonValue& e) { return e["binding"].whole(); });
    if (entry == ofGroup.end()) {
      throw bound->second.group.error(fmt::format("has nothing for '{}'", slot.name));
    }
    list.push_back(binding(slot, *entry, bound->second));
  }
  return list;
}

Binding CommandPlayer::binding(const Slot& slot, const JsonValue& entry, const BoundGroup& bound) {
  if (entry["sampler"]) return {slot.point, resources_.sampler(entry["sampler"])};
  if (entry["view"]) return {slot.point, view(slot, entry["view"])};

  BufferRange bytes = range(entry["buffer"], entry["offset"], entry["size"]);
  const std::vector<JsonValue> dynamic = bound.group["dynamic"].elements();
  spend(dynamic.size());
  for (size_t i = 0; i < dynamic.size(); ++i) {
    if (dynamic[i].whole() == slot.point.binding) bytes.offset += bound.offsets.element(i).whole();
  }
  return {slot.point, bytes};
}

TextureView CommandPlayer::view(const Slot& slot, const JsonValue& from) {
  if (from["aspect"].text("") == "stencil-only") {
    throw from.error("reads a stencil buffer in a shader, which Matiz cannot replay");
  }
  TextureView view{.texture = resources_.texture(from["texture"], from["format"],
                                                 slot.access != ir::Access::Read),
                   .firstLevel = from["baseMipLevel"].whole(0),
                   .firstLayer = from["baseArrayLayer"].whole(0)};
  if (from["mipLevelCount"]) view.levels = from["mipLevelCount"].whole();
  if (from["arrayLayerCount"]) view.layers = from["arrayLayerCount"].whole();

  const ir::Dimension declared = slot.type->texture.dimension;
  if (declared == ir::Dimension::D2) view.layers = 1;
  if (declared == ir::Dimension::Cube) view.layers = 6;
  if (declared == ir::Dimension::D3) view.layers.reset();
  // WebGPU makes a cube by viewing layers as one, and GL needs to know beforehand.
  Texture& texture = frame_.textures[view.texture];
  if (slot.type->texture.cube() && texture.dimension == ir::Dimension::D2Array &&
      texture.size.depth % 6 == 0) {
    texture.dimension = texture.size.depth == 6 ? ir::Dimension::Cube : ir::Dimension::CubeArray;
  }
  return view;
}

BufferRange CommandPlayer::range(const JsonValue& buffer, const JsonValue& offset,
                                 const JsonValue& size) const {
  BufferRange range{resources_.buffer(buffer), offset.whole(0)};
  if (size) range.size = size.whole();
  return range;
}

void CommandPlayer::spend(size_t work) {
  checkWork(workDone_ += work);
}

}  // namespace matiz::scene::capture
