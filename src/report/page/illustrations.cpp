#include "report/page/illustrations.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "frame/passes.hpp"
#include "report/count_report.hpp"
#include "report/page/library.hpp"
#include "report/page/pictures.hpp"
#include "study/heat_maps.hpp"

namespace matiz::report::page {
namespace {

/// Seven images of one pass stay under 2 MB as text, and those of any frame under 10.
constexpr size_t kMostImageBytes = 140'000;
constexpr size_t kAllImageBytes = 7'000'000;
constexpr size_t kImagesOfAPass = 7;

bool showsAnything(const study::HeatMap& map, const study::PassCount& pass) {
  if (map.name == "divergence") return pass.lostOperations > 0;
  if (map.name == "edges") return pass.counts.samples > 1;
  if (map.name == "hazards") return !pass.hazards.empty();
  if (map.name == "helpers") return pass.counts.work.helperLanes > 0;
  return map.name != "overdraw" || pass.overdraw > 1;
}

Json describeMaps(const study::PassCount& pass, size_t mostBytes) {
  std::vector<study::HeatMap> maps = study::heatMaps(pass.counts);
  std::erase_if(maps, [&](const study::HeatMap& map) { return !showsAnything(map, pass); });
  std::vector<Json> list(maps.size());
  parallelFor(maps.size(), [&](size_t i) {
    const study::HeatMap& map = maps[i];
    const Shrinking shrinking = map.most == 0 ? Shrinking::Brightest : Shrinking::Mean;
    list[i] = {{"name", map.name},
               {"unit", map.unit},
               {"most", map.most},
               {"image", imageUrl(map.image, mostBytes, shrinking)}};
  });
  return list;
}

}  // namespace

Json illustrations(const frame::Frame& frame, const study::Count* count, device::Device* device,
                   const sim::Options& simulation, const study::Options& options) {
  options.progress("drawing each pass");
  const IllustratedFrame illustrated = illustrate(frame);
  std::unique_ptr<device::LoadedFrame> loaded;
  std::optional<sim::Simulation> simulated;
  if (device != nullptr) {
    loaded = device->load(illustrated.frame);
    loaded->run();
  } else {
    simulated.emplace(study::runSimulator(
        illustrated.frame, {.counts = false, .stepLimit = simulation.stepLimit}, options));
  }
  const auto urlOf = [&](frame::TextureId id, size_t mostBytes) -> Json {
    if (!id) return {};
    return imageUrl(loaded ? loaded->read(id, 0) : simulated->memory.read(id, 0), mostBytes);
  };

  const std::vector<size_t> steps = frame::passSteps(frame);
  const size_t mostBytes = std::min(
      kMostImageBytes, kAllImageBytes / kImagesOfAPass / std::max<size_t>(steps.size(), 1));
  Json json{{"picture", urlOf(illustrated.output, kMostImageBytes)},
            {"passes", Json::array()},
            {"sources", Json::object()}};
  for (size_t i = 0; i < steps.size(); ++i) {
    options.progress("encoding the pictures");
    Json pass{{"name", frame::passName(frame, steps[i])},
              {"picture", urlOf(illustrated.passes[i], mostBytes)}};
    if (count != nullptr) {
      const study::PassCount& counted = count->passes[i];
      pass["maps"] = describeMaps(counted, mostBytes);
      pass["hypothesis"] = report::describe(counted.hypothesis);
      pass["hazards"] = Json::array();
      for (const study::HazardCount& hazard : counted.hazards) {
        pass["hazards"].push_back(report::describe(hazard));
      }
      for (const SourceFile* file : counted.files) json["sources"][file->name] = file->text;
    }
    json["passes"].push_back(std::move(pass));
  }
  return json;
}

}  // namespace matiz::report::page
