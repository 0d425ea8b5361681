// Memory moves whole cache lines, so reads that use little of each line pay for the rest.

#include <algorithm>

#include <fmt/core.h>

#include "base/quantities.hpp"
#include "device/portable.hpp"
#include "study/check/guesses.hpp"
#include "study/check/reads.hpp"
#include "study/check/rules.hpp"

namespace matiz::study::check {
namespace {

/// Bytes moved for each that is asked for.
constexpr double kLeastAmplification = 2;
/// Of all that the pass moves.
constexpr double kLeastWastedShare = 0.25;
/// Fewer reads than this for each invocation are a table's, or a few lines' worth.
constexpr double kFewestReadsAnInvocation = 0.25;

/// The likeliest to scatter: the one that ran most, among those whose address is not affine if any.
const Read* culpritFor(const std::vector<Read>& reads, const sim::ResourceTraffic& traffic) {
  const Read* found = nullptr;
  const auto rank = [](const Read* read) {
    Stage& stage = *read->stage;
    const bool isBent =
        std::ranges::any_of(stage.module[read->id].operands, [&](ir::ValueId operand) {
          return stage.frequencies().of(operand).frequency == analysis::Frequency::Varying;
        });
    const uint64_t lanes = stage.ran(read->id).lanes;
    return std::pair(isBent && lanes != 0, lanes);
  };
  for (const Read& read : reads) {
    if (read.texture != traffic.texture || read.buffer != traffic.buffer) continue;
    if (found == nullptr || rank(&read) > rank(found)) found = &read;
  }
  return found;
}

/// A read counts as one texel, so a pass at half the size moves four for each, and needs them all.
bool isDownsample(const frame::Frame& frame, const Pass& pass, const Read& read,
                  const sim::ResourceTraffic& traffic) {
  constexpr double kMostTexelsAPixel = 4.5;
  constexpr double kMostMovesALine = 1.25;
  if (!read.texture || traffic.moved > kMostTexelsAPixel * traffic.requested ||
      traffic.moved > kMostMovesALine * traffic.touched)
    return false;
  const uint64_t pixels =
      pass.render != nullptr ? pass.count.counts.size.texels() : pass.work().computeInvocations;
  return (read.sampler && device::filters(frame.samplers[read.sampler])) ||
         frame.textures[read.texture].size.texels() <= kMostTexelsAPixel * pixels;
}

std::string_view fixForScattering(const frame::Frame& frame, const sim::ResourceTraffic& traffic) {
  if (!traffic.texture) {
    return "Let neighbouring invocations read neighbouring elements: sort the work, or keep each "
           "field in an array of its own.";
  }
  return frame.textures[traffic.texture].levels == 1
             ? "Give it mips, make it small enough for the cache, or let neighbouring pixels read "
               "neighbouring texels."
             : "Read a coarser mip level, or let neighbouring pixels read neighbouring texels.";
}

}  // namespace

void checkScatteredReads(Inspection& inspection, Pass& pass) {
  for (const sim::ResourceTraffic& traffic : pass.count.counts.traffic) {
    if (traffic.role != sim::ResourceTraffic::Role::Read || traffic.requested == 0 ||
        traffic.moved < kLeastAmplification * traffic.requested) {
      continue;
    }
    const Cost wasted = pass.bytes(traffic.moved - traffic.requested);
    if (wasted.share < kLeastWastedShare) continue;
    const std::vector<Read> reads = readsIn(pass);
    const Read* read = culpritFor(reads, traffic);
    if (read == nullptr || isDownsample(inspection.frame, pass, *read, traffic)) continue;
    const Stage& stage = *read->stage;
    if (stage.ran(read->id).lanes < kFewestReadsAnInvocation * stage.counts.lanes) continue;
    inspection.add(
        kScatteredReads, pass,
        {.site = {stage, read->id},
         .message = fmt::format("Reads of '{}' ask for {}, and move {} on '{}': most of each "
                                "{}-byte cache line goes unused.",
                                traffic.name, byteSize(traffic.requested), byteSize(traffic.moved),
                                inspection.profile.name, inspection.profile.cacheLineBytes),
         .fix = std::string(fixForScattering(inspection.frame, traffic)),
         .cost = wasted,
         .guess = guessBehind(inspection.scene, pass, stage, read->id, Guessed::Contents),
         .subject = traffic.name});
  }
}

}  // namespace matiz::study::check
