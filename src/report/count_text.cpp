#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include "base/quantities.hpp"
#include "report/count_report.hpp"
#include "report/table.hpp"
#include "report/terminal.hpp"

namespace matiz::report {
namespace {

using study::PassCount;

constexpr size_t kMostListed = 5;
constexpr size_t kMostDetailedPasses = 3;

/// The items with the greatest `weight` above 0, greatest first.
template <class Item, class Weight>
std::vector<const Item*> heaviest(const std::vector<Item>& items, size_t most,
                                  const Weight& weight) {
  std::vector<const Item*> found;
  for (const Item& item : items) {
    if (weight(item) > 0) found.push_back(&item);
  }
  std::ranges::stable_sort(found, std::greater(), [&](const Item* item) { return weight(*item); });
  found.resize(std::min(found.size(), most));
  return found;
}

std::string fact(std::string_view label, const std::string& value) {
  return wrapped(fmt::format("  {:<11}", label), value);
}

std::string placeOf(const Location& location) {
  if (location.line == 0) return "a built-in shader";
  return fmt::format("{}:{}", printable(location.file), location.line);
}

std::string sourceLine(const Location& location, const TextStyle& style) {
  const std::string place = placeOf(location);
  const size_t room = 72 - std::min<size_t>(place.size(), 40);
  return fmt::format("{}  {}", place,
                     paint(clippedCode(location.excerpt, room), Emphasis::Faint, style));
}

std::string triangleSizes(const sim::TriangleSizes& sizes) {
  constexpr std::array kLabels{"under 1", "1-4",      "4-16",     "16-64",
                               "64-256",  "256-1024", "over 1024"};
  uint64_t all = 0;
  for (const uint64_t count : sizes) all += count;
  std::vector<std::string> parts;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] != 0) parts.push_back(fmt::format("{} {}", percent(sizes[i], all), kLabels[i]));
  }
  return all == 0 ? "" : fact("Areas", fmt::format("{} pixels", fmt::join(parts, ", ")));
}

std::string geometryFacts(const sim::WorkCounts& work) {
  std::string text;
  if (work.vertices != 0) {
    text += fact("Vertices", fmt::format("{} shaded {} times, {:.2f} each", grouped(work.vertices),
                                         grouped(work.vertexInvocations),
                                         1.0 * work.vertexInvocations / work.vertices));
  }
  if (work.triangles != 0) {
    text += fact("Triangles", fmt::format("{}, of which {} culled", grouped(work.triangles),
                                          grouped(work.culledTriangles)));
    if (work.triangles > 2) text += triangleSizes(work.triangleSizes);
  }
  if (work.lines != 0) text += fact("Lines", grouped(work.lines));
  if (work.points != 0) text += fact("Points", grouped(work.points));
  return text;
}

std::string fragmentFacts(const PassCount& pass) {
  const sim::WorkCounts& work = pass.counts.work;
  if (work.fragments == 0 && work.depthTests != 0) {
    return fact("Fragments", fmt::format("none shaded; {} were depth-tested, and {} wrote depth",
                                         grouped(work.depthTests), grouped(work.depthWrites)));
  }
  std::string text =
      fact("Fragments", fmt::format("{} shaded on {}, overdraw {:.2f}", grouped(work.fragments),
                                    counted(pass.counts.coveredPixels, "pixel"), pass.overdraw));
  if (work.quads != 0) {
    text += fact("Quads", fmt::format("{} with {}, {} of their lanes", grouped(work.quads),
                                      counted(work.helperLanes, "helper lane"),
                                      percent(work.helperLanes, 4.0 * work.quads)));
  }
  if (work.depthTests + work.earlyRejections + work.lateRejections != 0) {
    text += fact("Depth", fmt::format("{} rejected before shading, {} after it",
                                      grouped(work.earlyRejections), grouped(work.lateRejections)));
  }
  if (work.discards != 0) {
    text += fact("Discarded", fmt::format("{}, {} of the fragments", grouped(work.discards),
                                          percent(work.discards, work.fragments)));
  }
  if (pass.counts.samples > 1) {
    text +=
        fact("Edges", fmt::format("{}, {} of the target", counted(pass.counts.edgePixels, "pixel"),
                                  percent(pass.counts.edgePixels, pass.counts.size.texels())));
  }
  return text;
}

std::string countedFacts(const PassCount& pass, uint32_t waveLanes) {
  const sim::WorkCounts& work = pass.counts.work;
  std::string text = pass.isCompute
                         ? fact("Compute", counted(work.computeInvocations, "invocation"))
                         : geometryFacts(work) + fragmentFacts(pass);
  text += fact("Work", fmt::format("{} operations, {} FLOPs, {} reads", rounded(work.operations),
                                   rounded(work.flops), rounded(pass.reads)));
  const double slots = work.operations + pass.lostOperations;
  return text + fact("Masked", fmt::format("{} of the arithmetic in waves of {} lanes",
                                           percent(pass.lostOperations, slots), waveLanes));
}

std::string trafficTable(const PassCount& pass, const TextStyle& style) {
  constexpr std::array kRoles{"read", "written", "geometry", "attachment"};
  Table table({{"Traffic"}, {""}, {"requested", true}, {"touched", true}, {"moved*", true}});
  const auto rows = heaviest(pass.counts.traffic, 8, [](const sim::ResourceTraffic& traffic) {
    return traffic.moved + (traffic.requested != 0 ? 1 : 0);
  });
  const auto ifAny = [](uint64_t bytes) { return bytes == 0 ? "" : byteSize(bytes); };
  for (const sim::ResourceTraffic* row : rows) {
    table.add({printable(row->name), kRoles[static_cast<size_t>(row->role)], ifAny(row->requested),
               ifAny(row->touched), byteSize(row->moved)});
  }
  if (pass.counts.traffic.size() > 1) {
    table.add({fmt::format("all {}", pass.counts.traffic.size()), "", byteSize(pass.bytesRequested),
               "", byteSize(pass.bytesMoved)});
  }
  return table.text(style) + wrapped("  * ", "Modelled. " + describe(pass.hypothesis));
}

std::string drawTable(const PassCount& pass, const TextStyle& style) {
  if (pass.counts.draws.size() < 2) return "";
  Table table({{pass.isCompute ? "Dearest dispatches" : "Dearest draws"},
               {"operations", true},
               {pass.isCompute ? "" : "triangles", true},
               {pass.isCompute ? "invocations" : "fragments", true},
               {pass.isCompute ? "" : "helpers", true}});
  const auto operations = [](const sim::DrawCounts& draw) { return draw.work.operations; };
  for (const sim::DrawCounts* draw : heaviest(pass.counts.draws, kMostListed, operations)) {
    const sim::WorkCounts& work = draw->work;
    table.add({fmt::format("{} {}", draw - pass.counts.draws.data(), printable(draw->pipeline)),
               percent(work.operations, pass.counts.work.operations),
               pass.isCompute ? "" : grouped(work.triangles),
               grouped(work.fragments + work.computeInvocations),
               work.quads == 0 ? "" : percent(work.helperLanes, 4.0 * work.quads)});
  }
  return table.text(style);
}

std::string lineTable(const PassCount& pass, const TextStyle& style) {
  const uint64_t operations = pass.counts.work.operations;
  // A line can be dear by its arithmetic or by its reads.
  const auto share = [&](const study::LineCount& line) {
    return std::max(line.operations / (operations + 1.0), line.reads / (pass.reads + 1.0));
  };
  Table table({{"operations", true}, {"reads", true}, {"Dearest lines"}});
  for (const study::LineCount* line : heaviest(pass.lines, kMostListed, share)) {
    table.add({percent(line->operations, operations),
               line->reads == 0 ? "" : percent(line->reads, pass.reads),
               sourceLine(line->location, style)});
  }
  return table.text(style);
}

std::string branchTable(const PassCount& pass, const TextStyle& style) {
  const double slots = pass.counts.work.operations + pass.lostOperations;
  const auto loss = [](const study::BranchCount& branch) {
    return 1.0 * branch.lostOperations * branch.divergentWaves / branch.waves;
  };
  Table table({{"waves split", true}, {"masked", true}, {"Divergent branches"}});
  for (const study::BranchCount* branch : heaviest(pass.branches, kMostListed, loss)) {
    table.add({percent(branch->divergentWaves, branch->waves),
               percent(branch->lostOperations, slots), sourceLine(branch->location, style)});
  }
  return table.text(style);
}

std::string passDetails(const PassCount& pass, uint32_t waveLanes, const TextStyle& style) {
  const sim::PassCounts& counts = pass.counts;
  const std::string target = pass.isCompute
                                 ? "compute"
                                 : fmt::format("{}x{}{}", counts.size.width, counts.size.height,
                                               counts.samples > 1 ? " with 4 samples" : "");
  return fmt::format("{} {}, counted\n",
                     paint(printable(counts.name) + ":", Emphasis::Strong, style), target) +
         countedFacts(pass, waveLanes) + trafficTable(pass, style) + drawTable(pass, style) +
         lineTable(pass, style) + branchTable(pass, style);
}

std::string passTable(const study::Count& count, const TextStyle& style) {
  Table table({{fmt::format("{} passes", count.passes.size())},
               {"triangles", true},
               {"invocations", true},
               {"helpers", true},
               {"operations", true},
               {"moved*", true},
               {"hypothesis*"}});
  double operations = 0;
  double moved = 0;
  double budgetShare = 0;
  for (const PassCount& pass : count.passes) {
    const sim::WorkCounts& work = pass.counts.work;
    table.add({printable(pass.counts.name), pass.isCompute ? "" : rounded(work.triangles),
               rounded(work.vertexInvocations + work.fragments + work.computeInvocations),
               work.quads == 0 ? "" : percent(work.helperLanes, 4.0 * work.quads),
               rounded(work.operations), byteSize(pass.bytesMoved),
               std::string(name(pass.hypothesis.leaning))});
    operations += work.operations;
    moved += pass.bytesMoved;
    budgetShare += pass.hypothesis.budgetShare;
  }
  table.add({"all", "", "", "", rounded(operations), byteSize(moved), ""});
  return table.text(style).substr(1) +
         wrapped("  * ", fmt::format("Modelled; the rest is counted. The frame moves {} of what "
                                     "'{}' can in 16.7 ms.",
                                     percent(budgetShare, 1), count.profile.name));
}

std::string hazardList(const study::Count& count, const TextStyle& style) {
  std::string text;
  for (const PassCount& pass : count.passes) {
    for (const study::HazardCount& hazard : pass.hazards) {
      const std::string lead =
          count.passes.size() > 1 ? fmt::format("In '{}', ", pass.counts.name) : "";
      text += fmt::format("  {}\n{}", sourceLine(hazard.hazard.location, style),
                          wrapped("    ", lead + describe(hazard)));
    }
  }
  if (text.empty()) return "\nNo hazards: every operation that ran had a defined result.\n";
  return fmt::format("\n{}\n{}", paint("Hazards", Emphasis::Warning, style), text);
}

std::string exampleInvocation(const study::HazardCount& hazard) {
  const auto [x, y, z] = hazard.hazard.place;
  switch (hazard.stage) {
    case ir::Stage::Vertex: return fmt::format("vertex {} of instance {} in draw {}", x, y, z);
    case ir::Stage::Fragment: return fmt::format("pixel ({}, {}) in draw {}", x, y, z);
    default: return fmt::format("invocation ({}, {}, {})", x, y, z);
  }
}

std::string reachOf(const study::HazardCount& hazard) {
  using Reach = study::HazardCount::Reach;
  const sim::HazardKind kind = hazard.hazard.kind;
  if (kind == sim::HazardKind::Index || kind == sim::HazardKind::Derivative) return "";
  if (hazard.reach == Reach::Nowhere) {
    return " No NaN or infinity reaches an output here, but GPUs differ in what they make of it.";
  }
  const std::string through =
      hazard.carriedBy.empty() ? ""
                               : fmt::format(" through '{}'", fmt::join(hazard.carriedBy, "', '"));
  if (hazard.reach == Reach::Picture) {
    return fmt::format(" A NaN or an infinity reaches the picture{}.", through);
  }
  return fmt::format(" A NaN or an infinity is written out{}{}.",
                     through.empty() ? "" : ", and goes on", through);
}

}  // namespace

std::string describe(const study::HazardCount& hazard) {
  return fmt::format("{} met {}, first at {}{}{}.{}", counted(hazard.hazard.lanes, "lane"),
                     study::whatLanesMet(hazard.hazard.kind), exampleInvocation(hazard),
                     hazard.example.empty() ? "" : ": ", hazard.example, reachOf(hazard));
}

std::string describe(const study::Hypothesis& hypothesis) {
  const auto limit = [&]() -> std::string_view {
    switch (hypothesis.leaning) {
      case study::Verdict::Compute: return "arithmetic limits it";
      case study::Verdict::Memory: return "memory limits it";
      case study::Verdict::Both: return "either may limit it";
      default: return "neither limits it";
    }
  };
  return fmt::format(
      "The pass moves {}, {} of what '{}' can in 16.7 ms. It does {} operations a byte against a "
      "balance of {}, which suggests that {}.",
      byteSize(hypothesis.bytesMoved), percent(hypothesis.budgetShare, 1), hypothesis.profile,
      rounded(hypothesis.intensity), rounded(hypothesis.balance), limit());
}

std::string text(const study::Count& count, const TextStyle& style, bool detailsAll) {
  std::string text = count.passes.size() > 1 ? passTable(count, style) : "";
  const size_t most = detailsAll ? count.passes.size() : kMostDetailedPasses;
  const auto cost = [](const PassCount& pass) {
    return 1 + std::max(pass.hypothesis.operations, pass.bytesMoved * pass.hypothesis.balance);
  };
  std::vector<const PassCount*> detailed = heaviest(count.passes, most, cost);
  std::ranges::sort(detailed);
  for (const PassCount* pass : detailed) {
    text += (text.empty() ? "" : "\n") + passDetails(*pass, count.profile.waveLanes, style);
  }
  if (detailed.size() < count.passes.size()) {
    text += fmt::format("\nThose are the {} dearest passes; --all-passes details each.\n", most);
  }
  return text + hazardList(count, style);
}

}  // namespace matiz::report
