// Lanes that are shaded beyond one for each pixel: the helpers of tiny triangles, and overdraw.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/quantities.hpp"
#include "study/check/guesses.hpp"
#include "study/check/rules.hpp"

namespace matiz::study::check {
namespace {

constexpr uint64_t kFewestTinyTriangles = 64;
constexpr double kMostFragmentsATinyTriangle = 16;
/// Of the pass's lanes. Triangles of 2 pixels make it a half, and those of 32 a fifth.
constexpr double kLeastHelperShare = 0.3;
constexpr double kGraveHelperShare = 0.45;

constexpr double kLeastOverdraw = 2;
constexpr double kGraveOverdraw = 3;

bool hasTinyTriangles(const sim::WorkCounts& work) {
  const uint64_t drawn = work.triangles - work.culledTriangles;
  return drawn != 0 && work.fragments + work.earlyRejections < kMostFragmentsATinyTriangle * drawn;
}

bool shadesEachSample(const Stage& stage) {
  return stage.is(ir::Stage::Fragment) &&
         std::ranges::any_of(stage.entry.inputs, [&](ir::GlobalId id) {
           const ir::StageIo& io = stage.module[id].io;
           return io.builtin == ir::BuiltinValue::SampleIndex ||
                  io.sampling == ir::Sampling::Sample;
         });
}

/// The entry point of the pass's dearest stage of one kind, or else of the other.
Site siteOfPass(const Pass& pass, ir::Stage kind, ir::Stage otherwise) {
  const Stage* stage = pass.dearest(kind);
  return Site::entryOf(stage != nullptr ? stage : pass.dearest(otherwise));
}

std::string_view fixForOverdraw(const sim::WorkCounts& work) {
  if (2 * work.blends > work.fragments) {
    return "These layers are blended: use fewer, fit their shapes to what is visible, or draw them "
           "into a smaller target.";
  }
  if (2 * work.discards > work.fragments)
    return "Most fragments are discarded: fit the shapes to what is visible.";
  if (2 * work.depthTests < work.fragments)
    return "Turn the depth test on, and draw from front to back.";
  return "Draw from front to back and cull back faces, or lay down depth in a pass of its own "
         "first.";
}

}  // namespace

void checkTriangleSizes(Inspection& inspection, Pass& pass) {
  if (hasGuessedInstances(inspection.scene, pass)) return;
  sim::WorkCounts tiny;
  std::map<std::string, uint64_t> helpersByPipeline;
  for (const Call& call : pass.calls) {
    if (!hasTinyTriangles(*call.work)) continue;
    tiny += *call.work;
    helpersByPipeline[call.pipeline->name] += call.work->helperLanes;
  }
  const uint64_t drawn = tiny.triangles - tiny.culledTriangles;
  const double lanes = 4.0 * pass.work().quads;
  if (drawn < kFewestTinyTriangles || tiny.quads == 0 ||
      tiny.helperLanes < kLeastHelperShare * lanes)
    return;
  const auto worst =
      std::ranges::max_element(helpersByPipeline, {}, [](const auto& each) { return each.second; });
  const bool namesWorst = !worst->first.empty() && worst->first != pass.name();
  const frame::Extent size = pass.count.counts.size;
  inspection.add(
      kTinyTriangles, pass,
      {.severity =
           tiny.helperLanes >= kGraveHelperShare * lanes ? Severity::Warning : Severity::Note,
       .site = siteOfPass(pass, ir::Stage::Vertex, ir::Stage::Fragment),
       .message = fmt::format(
           "At {}x{}, {} triangles{} shade {:.2g} fragments each. Shading runs in 2x2 quads, so {} "
           "of the pass's lanes are their helpers.",
           size.width, size.height, grouped(drawn),
           namesWorst ? fmt::format(", above all those of '{}',", worst->first) : "",
           static_cast<double>(tiny.fragments) / drawn, percent(tiny.helperLanes, lanes)),
       .fix =
           "Draw a coarser level of detail at this distance, with triangles of 16 pixels or more.",
       .cost = {"helper_lanes", static_cast<double>(tiny.helperLanes),
                static_cast<double>(tiny.helperLanes) / pass.work().helperLanes},
       .guess = guessedGeometry(inspection.scene, pass),
       .subject = pass.name()});
}

void checkOverdraw(Inspection& inspection, Pass& pass) {
  const sim::WorkCounts& work = pass.work();
  const sim::PassCounts& counts = pass.count.counts;
  if (counts.coveredPixels == 0 || hasGuessedInstances(inspection.scene, pass)) return;
  // Triangles that share a pixel's samples do not hide each other, and a late test has its own
  // code.
  double layers =
      work.fragments - std::min(work.fragments, work.lateRejections + work.partialFragments);
  if (std::ranges::any_of(pass.stages, shadesEachSample)) layers /= counts.samples;
  layers /= counts.coveredPixels;
  if (layers < kLeastOverdraw) return;
  inspection.add(
      kOverdraw, pass,
      {.severity = layers >= kGraveOverdraw ? Severity::Warning : Severity::Note,
       .site = siteOfPass(pass, ir::Stage::Fragment, ir::Stage::Vertex),
       .message = fmt::format("Each of the {} pixels that the pass covers is shaded {:.1f} times.",
                              grouped(counts.coveredPixels), pass.count.overdraw),
       .fix = std::string(fixForOverdraw(work)),
       .cost = pass.fragments(work.fragments - counts.coveredPixels),
       .guess = guessedGeometry(inspection.scene, pass),
       .subject = pass.name()});
}

}  // namespace matiz::study::check
