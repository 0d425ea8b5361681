#include "scene/capture/steps.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "frame/passes.hpp"
#include "scene/capture/commands.hpp"
#include "scene/capture/names.hpp"
#include "scene/capture/spelling.hpp"

namespace matiz::scene::capture {
namespace {

using namespace frame;

/// An aspect that is read-only, or that the format lacks, has neither operation.
LoadOp toLoad(const JsonValue& value) {
  return choice(value, "clear load", LoadOp::Load);
}
StoreOp toStore(const JsonValue& value) {
  return choice(value, "store discard", StoreOp::Store);
}

class StepReader {
 public:
  StepReader(const JsonValue& root, Resources& resources, Frame& frame)
      : root_(root), resources_(resources), frame_(frame), player_(root, resources, frame) {}

  void read(const JsonValue& from) {
    using Reader = void (StepReader::*)(const JsonValue&);
    constexpr Reader kReaders[] = {&StepReader::render,      &StepReader::compute,
                                   &StepReader::writeBuffer, &StepReader::writeTexture,
                                   &StepReader::copyBuffer,  &StepReader::copyTexture};
    const size_t kind = positionAmong(
        from["kind"], "render compute writeBuffer writeTexture copyBuffer copyTexture");
    (this->*kReaders[kind])(from);
  }

 private:
  void render(const JsonValue& from) {
    RenderPass pass{.draws = player_.draws(from["commands"])};
    for (const JsonValue& color : from["colorAttachments"].elements()) {
      pass.colors.push_back(color ? colorAttachment(color) : ColorAttachment{});
    }
    if (const JsonValue depth = from["depthStencilAttachment"]) pass.depth = depthAttachment(depth);
    while (!pass.colors.empty() && !pass.colors.back().view.texture) pass.colors.pop_back();
    if (pass.colors.empty() && !pass.depth) throw from.error("has no attachment");

    const ColorAttachment last =
        pass.colors.empty() ? ColorAttachment{pass.depth->view} : pass.colors.back();
    for (ColorAttachment& color : pass.colors) {
      if (!color.view.texture) color = unusedAttachment(last.view);
    }
    const std::string target = targetLabel(from);
    pass.name = passName(from, target.empty() ? onlyPipelineLabel(pass) : target);
    frame_.steps.emplace_back(std::move(pass));
  }

  void compute(const JsonValue& from) {
    ComputePass pass{.dispatches = player_.dispatches(from["commands"])};
    if (pass.dispatches.empty()) return;
    pass.name = passName(from, frame_.computePipelines[pass.dispatches.front().pipeline].name);
    frame_.steps.emplace_back(std::move(pass));
  }

  void writeBuffer(const JsonValue& from) {
    const BufferId buffer = resources_.buffer(from["buffer"]);
    const uint32_t offset = from["offset"].whole();
    const uint32_t size = from["size"].whole();
    if (size == 0) return;
    // The bytes are counted as a buffer, which is what a device makes of them.
    const BufferId staged = resources_.add(Buffer{from["data"] ? "upload" : "zeros", size});
    if (SharedBytes bytes = resources_.bytes(from["data"], size)) {
      frame_.steps.emplace_back(BufferWrite{buffer, offset, std::move(bytes)});
    } else {
      frame_.steps.emplace_back(BufferCopy{{staged}, buffer, offset});
    }
  }

  void writeTexture(const JsonValue& from) {
    const TexelPosition to = position(from["destination"], true);
    const Extent size = toExtent(from["size"]);
    if (size.texels() == 0) return;
    const Texture& target = frame_.textures[to.texture];
    const bool isCube = ir::TextureType{target.dimension}.cube();
    const TextureId staged =
        resources_.add(Texture{.name = "upload to " + target.name,
                               .format = target.format,
                               .dimension = isCube ? ir::Dimension::D2Array : target.dimension,
                               .size = size});
    frame_.textures[staged].contents = {
        resources_.texels(from["data"], size, toTextureFormat(from["format"]), target.format)};
    frame_.steps.emplace_back(TextureCopy{{staged}, to, size});
  }

  void copyBuffer(const JsonValue& from) {
    const BufferRange source{resources_.buffer(from["source"]), from["sourceOffset"].whole(),
                             from["size"].whole()};
    frame_.steps.emplace_back(
        BufferCopy{source, resources_.buffer(from["buffer"]), from["offset"].whole()});
  }

  void copyTexture(const JsonValue& from) {
    TextureCopy copy{position(from["source"], false), position(from["destination"], true),
                     toExtent(from["size"])};
    // Compressed blocks reach past the edge of a small level.
    const Extent level = frame_.textures[copy.to.texture].levelSize(copy.to.level);
    if (!ir::findTextureFormat(root_["textures"].at(from["source"]["texture"])["format"].text())) {
      copy.size.width = std::min(copy.size.width, level.width - copy.to.origin[0]);
      copy.size.height = std::min(copy.size.height, level.height - copy.to.origin[1]);
    }
    frame_.steps.emplace_back(copy);
  }

  uint32_t levelOf(TextureId texture, const JsonValue& level) const {
    if (level.whole(0) >= frame_.textures[texture].levels) {
      throw level.error("is a mip level that the texture lacks");
    }
    return level.whole(0);
  }

  TexelPosition position(const JsonValue& from, bool writes) {
    const TextureId texture = resources_.texture(from["texture"], writes);
    const Extent origin = toExtent(from["origin"]);
    return {
        texture, levelOf(texture, from["mipLevel"]), {origin.width, origin.height, origin.depth}};
  }

  TextureView attachedView(const JsonValue& from) {
    const TextureId texture = resources_.texture(from["texture"], from["format"], true);
    return {.texture = texture,
            .firstLevel = levelOf(texture, from["baseMipLevel"]),
            .firstLayer = from["baseArrayLayer"].whole(0)};
  }

  ColorAttachment colorAttachment(const JsonValue& from) {
    ColorAttachment color{.view = attachedView(from["view"]),
                          .load = toLoad(from["loadOp"]),
                          .store = toStore(from["storeOp"]),
                          .clear = from["clearValue"].numbers<4>({})};
    if (from["depthSlice"]) color.view.firstLayer = from["depthSlice"].whole();
    if (from["resolveTarget"]) color.resolve = attachedView(from["resolveTarget"]);
    return color;
  }

  DepthAttachment depthAttachment(const JsonValue& from) {
    DepthAttachment depth{.view = attachedView(from["view"]),
                          .load = toLoad(from["depthLoadOp"]),
                          .store = toStore(from["depthStoreOp"]),
                          .clear = static_cast<float>(from["depthClearValue"].number(1)),
                          .stencilLoad = toLoad(from["stencilLoadOp"]),
                          .stencilStore = toStore(from["stencilStoreOp"]),
                          .stencilClear = from["stencilClearValue"].whole(0) & 0xFF};
    depth.readOnly = !from["depthLoadOp"] && !from["stencilLoadOp"];
    return depth;
  }

  /// A Frame's attachments have no gaps, so one that nothing is written to fills each.
  ColorAttachment unusedAttachment(const TextureView& like) {
    const Texture& other = frame_.textures[like.texture];
    const Extent size = other.levelSize(like.firstLevel);
    const TextureId filler = resources_.add(Texture{.name = "unused attachment",
                                                    .format = ir::TextureFormat::R8Unorm,
                                                    .size = {size.width, size.height},
                                                    .samples = other.samples});
    return {.view = {filler}, .store = StoreOp::Discard};
  }

  /// The first label among the textures that a pass draws to.
  std::string targetLabel(const JsonValue& pass) const {
    const JsonValue color = pass["colorAttachments"].element(0);
    for (const JsonValue& view :
         {color["resolveTarget"], color["view"], pass["depthStencilAttachment"]["view"]}) {
      if (!view) continue;
      const JsonValue texture = root_["textures"].at(view["texture"]);
      std::string label = texture["isCanvas"].isTrue() ? "canvas" : toLabel(texture["label"]);
      // three.js adds "-msaa" even to an empty name.
      label.erase(0, label.find_first_not_of('-'));
      if (!label.empty()) return label;
    }
    return {};
  }

  /// Empty unless all draws of the pass share a pipeline.
  std::string onlyPipelineLabel(const RenderPass& pass) const {
    if (pass.draws.empty()) return {};
    const RenderPipelineId first = pass.draws.front().pipeline;
    const auto isOther = [&](const Draw& draw) { return draw.pipeline != first; };
    if (std::ranges::any_of(pass.draws, isOther)) return {};
    return toLabel(root_["renderPipelines"].element(first.index)["label"]);
  }

  /// Its own label; or else that of its debug group or encoder, with what it works on.
  std::string passName(const JsonValue& from, const std::string& subject) {
    std::string name = toLabel(from["label"]);
    if (name.empty()) {
      const std::string group = toLabel(from["group"]);
      name = group.empty() || subject.empty() ? group + subject
                                              : fmt::format("{} ({})", subject, group);
    }
    return name.empty() ? name : names_.take(name);
  }

  JsonValue root_;
  Resources& resources_;
  Frame& frame_;
  CommandPlayer player_;
  UniqueNames names_{" #"};
};

}  // namespace

void readSteps(const JsonValue& root, Resources& resources, Frame& frame) {
  StepReader reader(root, resources, frame);
  for (const JsonValue& step : root["steps"].elements()) reader.read(step);

  // The draws have left out the vertex buffers of these slots.
  for (RenderPipeline& pipeline : frame.renderPipelines) {
    std::erase_if(pipeline.vertexLayouts,
                  [](const VertexLayout& layout) { return layout.attributes.empty(); });
  }
}

}  // namespace matiz::scene::capture
