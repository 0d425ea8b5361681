// Attachments that hold more than they need to: samples of a G-buffer, and channels nobody reads.

#include "sim/memory/attachments.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/quantities.hpp"
#include "frame/usage.hpp"
#include "ir/texture_call.hpp"
#include "ir/walk.hpp"
#include "study/check/reads.hpp"
#include "study/check/rules.hpp"

namespace matiz::study::check {
namespace {

/// Of one sample, over two colour attachments or more.
constexpr uint32_t kFatSampleBytes = 12;

/// Red is bit 0.
using Channels = uint32_t;
constexpr Channels kAllChannels = 0xF;
constexpr Channels kAlphaChannel = 0x8;

double movedFor(const Pass& pass, frame::TextureId texture) {
  double moved = 0;
  for (const sim::ResourceTraffic& traffic : pass.count.counts.traffic) {
    if (traffic.texture == texture && traffic.role == sim::ResourceTraffic::Role::Attachment) {
      moved += traffic.moved;
    }
  }
  return moved;
}

Channels channelsOf(const Read& read) {
  const ir::Module& module = read.stage->module;
  if (module[read.id].op != ir::Op::TextureGather)
    return read.stage->live.demand(read.id) & kAllChannels;
  const ir::ValueId component = ir::TextureCall::of(module[read.id]).component;
  const ir::Constant* which = component ? module.asConstant(component) : nullptr;
  return which != nullptr ? 1U << which->scalars[0].bits : kAllChannels;
}

bool readsTargetAlpha(const frame::ColorState& state) {
  using enum frame::BlendFactor;
  const auto isAlpha = [](frame::BlendFactor factor) {
    return factor == DstAlpha || factor == OneMinusDstAlpha || factor == SrcAlphaSaturated;
  };
  return state.blend && (isAlpha(state.blend->color.src) || isAlpha(state.blend->color.dst));
}

/// Which channels of each texture the frame's shaders, blends and copies read.
class ChannelUse {
 public:
  explicit ChannelUse(Inspection& inspection) : frame_(inspection.frame) {
    for (Pass& pass : inspection.passes) {
      for (const Read& read : readsIn(pass)) {
        if (read.texture) read_[read.texture] |= channelsOf(read);
      }
      for (const Call& call : pass.calls) {
        for (size_t i = 0; pass.render != nullptr &&
                           i < std::min(pass.render->colors.size(), call.pipeline->colors.size());
             ++i) {
          if (readsTargetAlpha(call.pipeline->colors[i]))
            read_[pass.render->colors[i].view.texture] |= kAlphaChannel;
        }
      }
    }
    if (frame_.output) read_[frame_.output] = kAllChannels;
    for (const frame::Step& step : frame_.steps) {
      if (const auto* copy = std::get_if<frame::TextureCopy>(&step))
        read_[copy->from.texture] = kAllChannels;
    }
    // A texture that no step writes may be another's from the frame before.
    const std::set<frame::TextureId> written = frame::writtenResources(frame_).textures;
    for (const auto& [history, channels] : std::map(read_)) {
      for (const frame::TextureId texture : written) {
        const frame::Texture& one = frame_.textures[history];
        const frame::Texture& other = frame_.textures[texture];
        if (!written.contains(history) && one.format == other.format && one.size == other.size) {
          read_[texture] |= channels;
        }
      }
    }
  }

  Channels of(const frame::ColorAttachment& color) const {
    const auto ofTexture = [&](frame::TextureId texture) {
      const auto found = read_.find(texture);
      return found != read_.end() ? found->second : 0;
    };
    const uint32_t channels = ir::info(frame_.textures[color.view.texture].format).channels;
    return (ofTexture(color.view.texture) |
            (color.resolve ? ofTexture(color.resolve->texture) : 0)) &
           ((1U << channels) - 1);
  }

 private:
  const frame::Frame& frame_;
  std::map<frame::TextureId, Channels> read_;
};

std::string lettersOf(Channels channels) {
  std::string letters;
  for (uint32_t i = 0; i < 4; ++i) {
    if ((channels >> i & 1) != 0) letters += "rgba"[i];
  }
  return letters;
}

bool hasLikeChannels(const ir::FormatInfo& one, const ir::FormatInfo& other) {
  using enum ir::TextureFormat;
  const auto isUneven = [](ir::TextureFormat format) {
    return format == RGB10A2Uint || format == RGB10A2Unorm || format == RG11B10Ufloat;
  };
  return one.encoding == other.encoding && !isUneven(one.format) && !isUneven(other.format) &&
         one.bytes * other.channels == other.bytes * one.channels;
}

/// What to do about one attachment.
struct Saving {
  std::string fix;
  double share = 0;  ///< Of its bytes.
  bool isExact = true;
};

class ChannelCheck {
 public:
  ChannelCheck(Inspection& inspection, const ChannelUse& use, const Pass& pass)
      : inspection_(inspection), pass_(pass), colors_(pass.render->colors) {
    for (const frame::ColorAttachment& color : colors_) read_.push_back(use.of(color));
    held_.resize(colors_.size());
    std::ranges::transform(read_, held_.begin(), [](Channels each) { return std::popcount(each); });
  }

  void run(std::set<frame::TextureId>& seen) {
    // Where no pass reads any of them, the readers are outside this frame.
    const auto isReadByPass = [&](size_t i) {
      return read_[i] != 0 &&
             colors_[i].resolve.value_or(colors_[i].view).texture != inspection_.frame.output;
    };
    bool hasReaders = false;
    for (size_t i = 0; i < colors_.size(); ++i) hasReaders = hasReaders || isReadByPass(i);
    for (size_t i = colors_.size(); hasReaders && i-- > 0;) {
      const frame::TextureId texture = colors_[i].view.texture;
      if (movedFor(pass_, texture) == 0 || !seen.insert(texture).second) continue;
      if (const std::optional<Saving> saving = savingFor(i)) report(i, *saving);
    }
  }

 private:
  const frame::Texture& textureOf(size_t i) const {
    return inspection_.frame.textures[colors_[i].view.texture];
  }

  std::optional<Saving> savingFor(size_t i) {
    const ir::FormatInfo& format = ir::info(textureOf(i).format);
    if (read_[i] == 0) return Saving{"Remove the attachment, and the output that fills it.", 1};
    if (held_[i] == format.channels) return std::nullopt;
    for (size_t host = 0; host < i; ++host) {
      const ir::FormatInfo& other = ir::info(textureOf(host).format);
      if (held_[host] == 0 || !hasLikeChannels(format, other) ||
          held_[host] + held_[i] > other.channels)
        continue;
      held_[host] += held_[i];
      return Saving{
          fmt::format(
              "Pack what is read into the free channels of '{}', and remove this attachment.",
              textureOf(host).name),
          1};
    }
    const ir::FormatInfo* best = &format;
    for (const ir::FormatInfo& other : ir::textureFormats()) {
      if (hasLikeChannels(format, other) && other.channels >= held_[i] && other.bytes < best->bytes)
        best = &other;
    }
    if (best != &format) {
      return Saving{fmt::format("Pack what is read into {}.", best->name),
                    1 - (1.0 * best->bytes / format.bytes)};
    }
    // Nearly every lone colour target has an idle alpha, and knows it.
    if (format.format != ir::TextureFormat::RGBA16Float || colors_.size() == 1) return std::nullopt;
    return Saving{
        "The free channel has room for a value of another attachment. Or, where no value is "
        "negative and 6 bits will do, rg11b10ufloat is half the bytes.",
        0.5, false};
  }

  /// Where the pass's fragment stage first writes that attachment.
  Site siteOf(size_t attachment) const {
    const Stage* stage = pass_.dearest(ir::Stage::Fragment);
    if (stage == nullptr) return {};
    for (const ir::ValueId id : stage->instructions) {
      if (stage->module[id].op != ir::Op::Store || !stage->module[id].span) continue;
      const ir::Instruction& root =
          stage->module[ir::rootOf(stage->module, stage->module[id].operands[0])];
      if (root.op != ir::Op::Global) continue;
      const ir::Global& global = stage->module[root.global()];
      if (global.space == ir::AddressSpace::Output && global.io.builtin == ir::BuiltinValue::None &&
          global.io.location == attachment) {
        return {*stage, id};
      }
    }
    return Site::entryOf(stage);
  }

  void report(size_t i, const Saving& saving) {
    const frame::Texture& texture = textureOf(i);
    const std::string what = fmt::format("'{}' ({})", texture.name, ir::info(texture.format).name);
    inspection_.add(kUnreadChannels, pass_,
                    {.severity = saving.isExact ? Severity::Warning : Severity::Note,
                     .site = siteOf(i),
                     .message = read_[i] == 0 ? fmt::format("No pass reads {}.", what)
                                              : fmt::format("Later passes read only .{} of {}.",
                                                            lettersOf(read_[i]), what),
                     .fix = saving.fix,
                     .cost = pass_.bytes(saving.share * movedFor(pass_, colors_[i].view.texture)),
                     .subject = texture.name});
  }

  Inspection& inspection_;
  const Pass& pass_;
  const std::vector<frame::ColorAttachment>& colors_;
  std::vector<Channels> read_;
  std::vector<uint32_t> held_;  ///< Channels in use, with those packed in from other attachments.
};

}  // namespace

void checkMultisampling(Inspection& inspection, Pass& pass) {
  const sim::PassCounts& counts = pass.count.counts;
  if (pass.render == nullptr || counts.samples == 1 || pass.render->colors.size() < 2) return;
  const frame::Frame& frame = inspection.frame;
  uint32_t bytes = 0;
  double moved = 0;
  for (const frame::ColorAttachment& color : pass.render->colors) {
    bytes += ir::info(frame.textures[color.view.texture].format).bytes;
    moved += movedFor(pass, color.view.texture);
  }
  if (bytes < kFatSampleBytes) return;
  const frame::Extent tile = sim::tileSize(frame, *pass.render, sim::phoneProfile());
  inspection.add(
      kMultisampledGBuffer, pass,
      {.site = Site::entryOf(pass.dearest(ir::Stage::Fragment)),
       .message = fmt::format("{} colour attachments with {} samples take {} bytes a pixel, {} in "
                              "all, and shrink a phone's tile to {}x{} pixels.",
                              pass.render->colors.size(), counts.samples, bytes * counts.samples,
                              byteSize(1.0 * bytes * counts.samples * counts.size.texels()),
                              tile.width, tile.height),
       .fix = "Draw the G-buffer with one sample and anti-alias in a later pass, narrow its "
              "formats, or light in the multisampled pass itself.",
       .cost = pass.bytes(moved),
       .subject = pass.name()});
}

void checkChannels(Inspection& inspection) {
  const ChannelUse use(inspection);
  std::set<frame::TextureId> seen;
  for (const Pass& pass : inspection.passes) {
    if (pass.render != nullptr) ChannelCheck(inspection, use, pass).run(seen);
  }
}

}  // namespace matiz::study::check
