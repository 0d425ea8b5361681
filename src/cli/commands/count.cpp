#include "study/count.hpp"

#include <algorithm>
#include <cctype>

#include "base/parallel.hpp"
#include "base/quantities.hpp"
#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "report/count_report.hpp"
#include "scene/image_file.hpp"
#include "study/heat_maps.hpp"

namespace matiz::cli {
namespace {

/// What the maps of one pass start with. A pass's name may hold anything, and need not be unique.
std::string mapPrefix(const Task& task, const study::Count& count, size_t pass) {
  std::string prefix = task.job.isInFolder() ? task.job.name + "-" : "";
  if (count.passes.size() == 1) return prefix;
  std::string name = count.passes[pass].counts.name.substr(0, 60);
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return fmt::format("{}{}-{}-", prefix, pass + 1, name);
}

void addMaps(Task& task, const study::Count& count) {
  for (size_t pass = 0; pass < count.passes.size(); ++pass) {
    task.progress("drawing the maps");
    const std::vector<study::HeatMap> maps = study::heatMaps(count.passes[pass].counts);
    std::vector<std::string> files(maps.size());
    parallelFor(maps.size(), [&](size_t i) { files[i] = scene::encodePng(maps[i].image); });
    for (size_t i = 0; i < maps.size(); ++i) {
      const study::HeatMap& map = maps[i];
      const std::string path =
          task.inOutputFolder(fmt::format("{}{}.png", mapPrefix(task, count, pass), map.name));
      task.addFile(path, std::move(files[i]),
                   map.most == 0 ? fmt::format("yellow marks {}", map.unit)
                                 : fmt::format("white is {} {} a pixel, or more", rounded(map.most),
                                               map.unit));
      task.json["passes"][pass]["maps"][std::string(map.name)] = {
          {"file", path}, {"white", map.most == 0 ? nullptr : nlohmann::ordered_json(map.most)}};
    }
  }
  task.text += task.json.contains("files") ? "\n" : "No maps: no pass shades a fragment.\n\n";
}

class CountCommand : public Command {
 public:
  Info info() const override {
    return {"count", "Count fragments, divergence, traffic and hazards, with no GPU",
            "clouds.glsl --size 640x360 --annotate", Runs::Simulator};
  }

  void addOptions(OptionList& options, Request& request) override {
    options.addFlag("--annotate", "Print the source with each line's counts", annotates_);
    options.addFlag("--all-passes", "Detail every pass, not only the dearest", detailsAll_);
    options.addPath("--maps", "DIR", "Write heat maps as PNG", request.output);
    addSimulatorOptions(options, request);
    addTimeoutOption(options, request);
    addSourceOptions(options, request);
    addSceneOptions(options, request.scene);
  }

  void run(Task& task) const override {
    const scene::Scene scene = task.input.sceneToRender();
    sim::Options simulation = task.session.simulatorOptions();
    simulation.keepsMaps = !task.request.output.empty();
    const study::Count count = study::count(scene.frame, simulation, task.studyOptions());
    const report::TextStyle& style = task.request.style;
    task.addResult(report::text(count, style, detailsAll_) +
                       (annotates_ ? report::annotatedSources(count, style) : "") + "\n",
                   report::toJson(count));
    if (simulation.keepsMaps) addMaps(task, count);
    task.addAssumptions(scene);
  }

 private:
  bool annotates_ = false;
  bool detailsAll_ = false;
};

}  // namespace

std::shared_ptr<Command> countCommand() {
  return std::make_shared<CountCommand>();
}

}  // namespace matiz::cli
