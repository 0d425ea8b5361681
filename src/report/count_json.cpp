#include <array>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "report/count_report.hpp"
#include "report/profile_file.hpp"

namespace matiz::report {
namespace {

using Json = nlohmann::ordered_json;

Json workJson(std::string_view nameKey, const std::string& name, const sim::WorkCounts& work) {
  return {{nameKey, name},
          {"vertices", work.vertices},
          {"vertex_invocations", work.vertexInvocations},
          {"triangles", work.triangles},
          {"culled_triangles", work.culledTriangles},
          {"triangle_sizes", work.triangleSizes},
          {"line_segments", work.lines},
          {"points", work.points},
          {"fragments", work.fragments},
          {"quads", work.quads},
          {"helper_lanes", work.helperLanes},
          {"partial_fragments", work.partialFragments},
          {"early_rejections", work.earlyRejections},
          {"late_rejections", work.lateRejections},
          {"discards", work.discards},
          {"compute_invocations", work.computeInvocations},
          {"operations", work.operations},
          {"flops", work.flops}};
}

Json drawJson(const sim::DrawCounts& draw) {
  return workJson("pipeline", draw.pipeline, draw.work);
}

Json trafficJson(const sim::ResourceTraffic& traffic) {
  constexpr std::array kRoles{"read", "write", "geometry", "attachment"};
  return {{"name", traffic.name},
          {"role", kRoles[static_cast<size_t>(traffic.role)]},
          {"bytes_requested", traffic.requested},
          {"bytes_touched", traffic.touched},
          {"bytes_moved", traffic.moved}};
}

Json lineJson(const study::LineCount& line) {
  return {{"file", line.location.file},    {"line", line.location.line},
          {"operations", line.operations}, {"flops", line.flops},
          {"reads", line.reads},           {"lost_operations", line.lostOperations}};
}

Json branchJson(const study::BranchCount& branch) {
  return {
      {"file", branch.location.file},
      {"line", branch.location.line},
      {"column", branch.location.column},
      {"kind", name(branch.kind)},
      {"stage", ir::stageName(branch.stage)},
      {"waves", branch.waves},
      {"divergent_waves", branch.divergentWaves},
      {"lanes", branch.lanes},
      {branch.kind == study::BranchCount::Kind::Loop ? "rounds" : "taken_lanes", branch.takenLanes},
      {"operations", branch.operations},
      {"lost_operations", branch.lostOperations}};
}

Json hazardJson(const study::HazardCount& counted) {
  const sim::Hazard& hazard = counted.hazard;
  const auto [x, y, z] = hazard.place;
  Json example;
  switch (counted.stage) {
    case ir::Stage::Vertex: example = {{"vertex", x}, {"instance", y}, {"draw", z}}; break;
    case ir::Stage::Fragment: example = {{"pixel", {x, y}}, {"draw", z}}; break;
    default: example = {{"invocation", hazard.place}};
  }
  example["operands"] = Json::array();
  for (const double operand : hazard.operands) {
    // JSON has no number for the others.
    example["operands"].push_back(std::isfinite(operand) ? Json(operand)
                                                         : Json(fmt::format("{}", operand)));
  }
  return {{"file", hazard.location.file},
          {"line", hazard.location.line},
          {"column", hazard.location.column},
          {"kind", name(hazard.kind)},
          {"lanes", hazard.lanes},
          {"stage", ir::stageName(counted.stage)},
          {"example", std::move(example)},
          {"reaches", name(counted.reach)},
          {"carried_by", counted.carriedBy}};
}

template <class Item>
Json listOf(const std::vector<Item>& items, Json (*convert)(const Item&)) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(convert(item));
  return list;
}

Json passJson(const study::PassCount& pass) {
  const sim::PassCounts& counts = pass.counts;
  Json json = workJson("name", counts.name, counts.work);
  json["size"] = pass.isCompute ? Json() : Json{counts.size.width, counts.size.height};
  json["samples"] = counts.samples;
  json["covered_pixels"] = counts.coveredPixels;
  json["edge_pixels"] = counts.edgePixels;
  json["overdraw"] = pass.overdraw;
  json["reads"] = pass.reads;
  json["lost_operations"] = pass.lostOperations;
  json["bytes_requested"] = pass.bytesRequested;
  json["bytes_moved"] = pass.bytesMoved;
  json["hypothesis"] = toJson(pass.hypothesis);
  json["traffic"] = listOf(counts.traffic, trafficJson);
  json["draws"] = listOf(counts.draws, drawJson);
  json["lines"] = listOf(pass.lines, lineJson);
  json["branches"] = listOf(pass.branches, branchJson);
  json["hazards"] = listOf(pass.hazards, hazardJson);
  return json;
}

}  // namespace

Json toJson(const study::Hypothesis& hypothesis) {
  return {{"profile", hypothesis.profile},
          {"verdict", name(hypothesis.leaning)},
          {"intensity", hypothesis.intensity},
          {"balance", hypothesis.balance},
          {"bytes_moved", std::llround(hypothesis.bytesMoved)},
          {"budget_share", hypothesis.budgetShare},
          {"sampled_share", hypothesis.sampledShare}};
}

Json toJson(const study::Count& count) {
  return {{"passes", listOf(count.passes, passJson)},
          {"profile", toJson(count.profile)},
          {"modelled", Json::array({"bytes_moved", "hypothesis"})}};
}

}  // namespace matiz::report
