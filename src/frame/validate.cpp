#include "frame/validate.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <tuple>

#include "frame/checker.hpp"
#include "frame/formats.hpp"
#include "frame/passes.hpp"
#include "frame/usage.hpp"

namespace matiz::frame {
namespace {

constexpr size_t kMostColorAttachments = 8;

/// The levels and layers of a texture that a binding or an attachment takes up.
struct Region {
  TextureId texture;
  uint32_t firstLevel = 0;
  uint32_t endLevel = 0;
  uint32_t firstLayer = 0;
  uint32_t endLayer = 0;

  static Region bound(const Texture& texture, const TextureView& view) {
    return {view.texture, view.firstLevel,
            view.levels ? view.firstLevel + *view.levels : texture.levels, view.firstLayer,
            view.layers ? view.firstLayer + *view.layers : texture.size.depth};
  }
  static Region attached(const TextureView& view) {
    return {view.texture, view.firstLevel, view.firstLevel + 1, view.firstLayer,
            view.firstLayer + 1};
  }
  bool overlaps(const Region& other) const {
    return texture == other.texture && firstLevel < other.endLevel && other.firstLevel < endLevel &&
           firstLayer < other.endLayer && other.firstLayer < endLayer;
  }
};

uint32_t bytesOf(IndexFormat format) {
  return format == IndexFormat::Uint16 ? 2 : 4;
}

/// The least and the greatest index of a draw, without those that restart a strip.
using IndexBounds = std::optional<std::pair<uint32_t, uint32_t>>;

IndexBounds indexBounds(const Frame& frame, const Draw& draw) {
  const SharedBytes& contents = frame.buffers[draw.indices->buffer.buffer].contents;
  if (!contents) return std::pair{0U, 0U};
  const bool restarts = isStrip(frame.renderPipelines[draw.pipeline].topology);
  const uint32_t width = bytesOf(draw.indices->format);
  const uint32_t restart = width == 2 ? UINT16_MAX : UINT32_MAX;
  const std::byte* next =
      &(*contents)[draw.indices->buffer.offset + (uint64_t{draw.first} * width)];
  uint32_t least = UINT32_MAX;
  uint32_t greatest = 0;
  for (uint32_t i = 0; i < draw.count; ++i, next += width) {
    uint32_t index = 0;
    std::memcpy(&index, next, width);
    if (restarts && index == restart) continue;
    least = std::min(least, index);
    greatest = std::max(greatest, index);
  }
  if (least > greatest) return std::nullopt;
  return std::pair{least, greatest};
}

/// Checks one step, given the buffers that earlier ones wrote.
class StepChecker : Checker {
 public:
  StepChecker(const Checker& checker, const std::set<BufferId>& written)
      : Checker(checker), written_(written) {}

  void operator()(const RenderPass& pass) {
    checkAttachments(pass);
    std::map<RenderPipelineId, std::vector<Slot>> slots;
    for (const Draw& draw : pass.draws) {
      require(frame.renderPipelines.contains(draw.pipeline), "a draw has no pipeline");
      if (!slots.contains(draw.pipeline)) {
        checkPipeline(*this, frame.renderPipelines[draw.pipeline], pass);
        slots[draw.pipeline] = slotsOf(frame.renderPipelines[draw.pipeline]);
      }
      checkBindings(*this, slots[draw.pipeline], draw.bindings);
      checkFeedback(slots[draw.pipeline], draw.bindings);
      checkGeometry(draw);
      checkWindow(draw, targetOf(frame, pass).size);
    }
  }

  void operator()(const ComputePass& pass) const {
    for (const Dispatch& dispatch : pass.dispatches) {
      require(frame.computePipelines.contains(dispatch.pipeline), "a dispatch has no pipeline");
      const Shader& shader = frame.computePipelines[dispatch.pipeline].compute;
      checkShader(*this, shader, ir::Stage::Compute);
      const std::vector<Slot> slots = slotsOf(shader);
      checkBindings(*this, slots, dispatch.bindings);
      checkFeedback(slots, dispatch.bindings);
      if (dispatch.indirect) checkWords({dispatch.indirect->buffer, dispatch.indirect->offset, 12});
    }
  }

  void operator()(const BufferWrite& write) const {
    require(write.bytes != nullptr, "a write has no bytes");
    checkWords({write.buffer, write.offset, write.bytes->size()});
  }

  void operator()(const BufferCopy& copy) const {
    checkWords(copy.from);
    checkWords({copy.to, copy.toOffset, sizeOf(frame, copy.from)});
    require(copy.from.buffer != copy.to, "buffer '{}' is copied to itself",
            frame.buffers[copy.to].name);
  }

  void operator()(const TextureCopy& copy) const {
    const Texture& from = checkBox(copy.from, copy.size);
    const Texture& to = checkBox(copy.to, copy.size);
    require(withoutSrgb(from.format) == withoutSrgb(to.format) && from.samples == to.samples,
            "'{}' cannot be copied to '{}', whose format or sample count differs", from.name,
            to.name);
  }

 private:
  void checkWords(const BufferRange& range) const {
    const Buffer& found = buffer(range);
    require(range.offset % 4 == 0 && sizeOf(frame, range) % 4 == 0,
            "offsets and sizes in buffer '{}' must be multiples of 4", found.name);
  }

  const Texture& checkBox(const TexelPosition& at, Extent size) const {
    const Texture& found = texture({at.texture, at.level});
    const Extent room = found.levelSize(at.level);
    require(uint64_t{at.origin[0]} + size.width <= room.width &&
                uint64_t{at.origin[1]} + size.height <= room.height &&
                uint64_t{at.origin[2]} + size.depth <= room.depth,
            "a copy goes past the edge of texture '{}'", found.name);
    return found;
  }

  void checkAttachments(const RenderPass& pass) {
    require(!pass.colors.empty() || pass.depth, "a render pass needs an attachment");
    require(pass.colors.size() <= kMostColorAttachments,
            "it has {} colour attachments, and {} is the most", pass.colors.size(),
            kMostColorAttachments);
    texture(pass.colors.empty() ? pass.depth->view : pass.colors.front().view);
    const Target target = targetOf(frame, pass);
    for (const ColorAttachment& color : pass.colors) {
      const Texture& drawn = attach(color.view, target);
      const ir::FormatInfo& format = ir::info(drawn.format);
      require(format.encoding != ir::Encoding::Depth && format.encoding != ir::Encoding::Snorm,
              "'{}' is {}, which cannot be a colour attachment; choose another format", drawn.name,
              format.name);
      if (!color.resolve) continue;
      const Texture& resolved = attach(*color.resolve, {target.size, 1});
      require(drawn.samples > 1 && drawn.format == resolved.format &&
                  scalarKindOf(format.encoding) == ir::ScalarKind::Float,
              "to resolve into '{}', '{}' must be multisampled, of the same format, and no integer",
              resolved.name, drawn.name);
    }
    if (pass.depth) {
      const Texture& depth = attach(pass.depth->view, target);
      require(isDepth(depth.format), "'{}' is {}, which cannot be a depth attachment", depth.name,
              ir::info(depth.format).name);
      if (pass.depth->readOnly) drawnTo_.pop_back();
    }
  }

  const Texture& attach(const TextureView& view, const Target& target) {
    const Texture& found = texture(view);
    const Extent size = found.levelSize(view.firstLevel);
    require(size.width == target.size.width && size.height == target.size.height,
            "attachment '{}' is {}x{}, but the first is {}x{}", found.name, size.width, size.height,
            target.size.width, target.size.height);
    require(found.samples == target.samples, "attachment '{}' has a sample count of {}, not {}",
            found.name, found.samples, target.samples);
    require(!isDrawnTo(Region::attached(view)), "'{}' is attached twice", found.name);
    drawnTo_.push_back(Region::attached(view));
    return found;
  }

  bool isDrawnTo(const Region& region) const {
    return std::any_of(drawnTo_.begin(), drawnTo_.end(),
                       [&](const Region& other) { return other.overlaps(region); });
  }

  void checkFeedback(const std::vector<Slot>& slots, const std::vector<Binding>& bindings) const {
    std::vector<std::pair<Region, ir::Access>> earlier;
    for (const Slot& slot : slots) {
      const auto* view = std::get_if<TextureView>(&findBinding(bindings, slot.point)->resource);
      if (view == nullptr) continue;
      const Texture& bound = frame.textures[view->texture];
      const Region region = Region::bound(bound, *view);
      require(!isDrawnTo(region), "texture '{}' is both read and drawn to; read a copy of it",
              bound.name);
      for (const auto& [other, access] : earlier) {
        require(access == slot.access || !other.overlaps(region),
                "texture '{}' is both read and stored to; read a copy of it", bound.name);
      }
      earlier.emplace_back(region, slot.access);
    }
  }

  void checkGeometry(const Draw& draw) {
    const std::vector<VertexLayout>& layouts = frame.renderPipelines[draw.pipeline].vertexLayouts;
    require(draw.vertexBuffers.size() >= layouts.size(),
            "a draw has {} vertex buffers, but its pipeline reads {}", draw.vertexBuffers.size(),
            layouts.size());
    for (const BufferRange& range : draw.vertexBuffers) buffer(range);
    if (draw.indices) buffer(draw.indices->buffer);
    if (draw.indirect) {
      checkWords({draw.indirect->buffer, draw.indirect->offset, draw.indices ? 20 : 16});
      return;
    }
    if (draw.count == 0 || draw.instanceCount == 0) return;

    const std::optional<int64_t> lastVertex =
        draw.indices ? checkIndices(draw) : int64_t{draw.first} + draw.count - 1;
    const int64_t lastInstance = int64_t{draw.firstInstance} + draw.instanceCount - 1;
    for (size_t i = 0; i < layouts.size(); ++i) {
      const std::optional<int64_t> last = layouts[i].perInstance ? lastInstance : lastVertex;
      if (last) checkReach(layouts[i], draw.vertexBuffers[i], *last);
    }
  }

  /// The last vertex that the indices name, where that is known before the frame runs.
  std::optional<int64_t> checkIndices(const Draw& draw) {
    const BufferRange& range = draw.indices->buffer;
    const uint64_t held = sizeOf(frame, range) / bytesOf(draw.indices->format);
    const uint64_t needed = uint64_t{draw.first} + draw.count;
    require(needed <= held, "a draw needs {} indices, but buffer '{}' holds {}", needed,
            frame.buffers[range.buffer].name, held);
    if (written_.contains(range.buffer)) return std::nullopt;
    const auto [known, isNew] = bounds_.try_emplace(
        {draw.pipeline, range.buffer, range.offset, draw.indices->format, draw.first, draw.count});
    if (isNew) known->second = indexBounds(frame, draw);
    const IndexBounds& bounds = known->second;
    if (!bounds) return std::nullopt;
    const int64_t base = draw.indices->baseVertex;
    require(base + bounds->first >= 0, "a draw reads vertex {}", base + bounds->first);
    return base + bounds->second;
  }

  void checkReach(const VertexLayout& layout, const BufferRange& range, uint64_t last) const {
    for (const auto& [location, format, offset] : layout.attributes) {
      const uint64_t end =
          (last * layout.stride) + offset + (format.components * format.bytesPerComponent);
      require(end <= sizeOf(frame, range), "a draw reads {} {}, past the end of buffer '{}'",
              layout.perInstance ? "instance" : "vertex", last, frame.buffers[range.buffer].name);
    }
  }

  void checkWindow(const Draw& draw, Extent size) const {
    if (const auto& rect = draw.scissor) {
      require(uint64_t{rect->x} + rect->width <= size.width &&
                  uint64_t{rect->y} + rect->height <= size.height,
              "a scissor rectangle goes past the {}x{} target", size.width, size.height);
    }
    if (const auto& port = draw.viewport) {
      require(port->width >= 0 && port->height >= 0 && port->minDepth >= 0 &&
                  port->minDepth <= port->maxDepth && port->maxDepth <= 1,
              "a viewport needs a size that is not negative, and depths in order from 0 to 1");
    }
  }

  const std::set<BufferId>& written_;
  std::vector<Region> drawnTo_;
  /// Many draws may be of one mesh.
  std::map<std::tuple<RenderPipelineId, BufferId, uint64_t, IndexFormat, uint32_t, uint32_t>,
           IndexBounds>
      bounds_;
};

}  // namespace

void validate(const Frame& frame) {
  if (frame.output) {
    const Checker check{frame, "the frame's output"};
    const Texture& output = check.texture({frame.output});
    check.require(output.samples == 1, "'{}' is multisampled; resolve it", output.name);
  }
  std::set<BufferId> written;
  for (size_t i = 0; i < frame.steps.size(); ++i) {
    const Step& step = frame.steps[i];
    std::string place = isPass(step) ? fmt::format("in '{}'", passName(frame, i))
                                     : fmt::format("in step {}", i + 1);
    std::visit(StepChecker({frame, std::move(place)}, written), step);
    for (const auto& use : usageOf(frame, step).buffers) {
      if (use.writes) written.insert(use.id);
    }
  }
}

}  // namespace matiz::frame
