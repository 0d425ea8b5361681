#include <algorithm>
#include <functional>

#include "base/quantities.hpp"
#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "frame/passes.hpp"
#include "report/check/check_report.hpp"
#include "report/count_report.hpp"
#include "report/msaa_report.hpp"
#include "report/optimize_report.hpp"
#include "report/page/illustrations.hpp"
#include "report/page/page.hpp"
#include "report/study_json.hpp"
#include "report/terminal.hpp"

namespace matiz::cli {
namespace {

/// Runs the studies of one report. web/page/report/types.d.ts describes what it gathers.
class ReportMaker {
 public:
  using Json = nlohmann::ordered_json;

  ReportMaker(Task& task, const scene::Scene& scene)
      : task_(task),
        scene_(scene),
        device_(task.session.simulates() ? nullptr : &task.device()),
        options_(task.studyOptions()),
        player_{.device = device_, .study = options_} {
    report_ = {{"input", task.job.input()}, {"omissions", Json::array()}, {"roofs", Json::array()}};
    if (scene.frame.output) {
      const frame::Extent size = scene.frame.textures[scene.frame.output].size;
      report_["size"] = {size.width, size.height};
    }
  }

  void addDiagnosis() {
    if (device_ == nullptr) return;
    const study::Diagnosis diagnosis = study::diagnose(*device_, scene_, options_);
    Json& json = report_["diagnose"] = report::toJson(diagnosis);
    json["device"] = report::toJson(device_->info());
    json["views"] = report::toJson(task_.input.views());
    if (report_.contains("size")) report_["diagnose"]["size"] = Json(report_["size"]);
    for (const size_t step : frame::passSteps(scene_.frame)) {
      const auto isIt = [&](const study::PassDiagnosis& pass) { return pass.time.step == step; };
      report_["ranks"].push_back(std::ranges::find_if(diagnosis.passes, isIt) -
                                 diagnosis.passes.begin());
    }
    attempt("the device's roofline", [&] {
      Json roof = report::toJson(study::calibrate(*device_, options_));
      roof.update({{"name", "the desk"}, {"isMeasured", true}});
      report_["roofs"].push_back(std::move(roof));
    });
  }

  void addCounts() {
    sim::Options simulation = task_.session.simulatorOptions();
    simulation.keepsMaps = true;
    std::optional<study::Count> count;
    const auto simulate = [&] { count = study::count(scene_.frame, simulation, options_); };
    // With no device, there is nothing else to report.
    if (device_ == nullptr) {
      simulate();
    } else {
      attempt("what the simulator counts", simulate);
    }
    if (count) {
      report_["count"] = report::toJson(*count);
      attempt("the findings", [&] { addFindings(*count); });
    }
    report_.update(report::page::illustrations(scene_.frame, count ? &*count : nullptr, device_,
                                               simulation, options_));
    addRoof(simulation.profile);
    if (simulation.profile.name != sim::phoneProfile().name) addRoof(sim::phoneProfile());
  }

  void addMultisampling() {
    const auto renders = [](const frame::Step& step) {
      return std::holds_alternative<frame::RenderPass>(step);
    };
    if (std::ranges::none_of(scene_.frame.steps, renders)) return;
    attempt("multisampling", [&] {
      study::BySamples<frame::Frame> frames{task_.input.sameViewAt(1), task_.input.sameViewAt(4)};
      report_["msaa"] =
          report::toJson(device_ != nullptr ? study::msaa(*device_, frames, {}, options_)
                                            : study::msaaCounts(frames, options_));
      player_.alternatives.push_back({"1 sample", std::move(frames.one)});
      player_.alternatives.push_back({"4 samples", std::move(frames.four)});
    });
  }

  void addRewrites(const variant::rewrite::Settings& settings) {
    if (device_ == nullptr) {
      omit("the rewrites", "they are proved on a device, and there was none");
      return;
    }
    study::Optimization result =
        study::optimize(*device_, scene_, task_.input.otherMoments(scene_), settings, options_);
    Json& json = report_["optimize"] = report::toJson(result);
    json["diffs"] = Json::array();
    for (const study::RewrittenFile& file : result.files) {
      if (!file.diff.empty()) json["diffs"].push_back({{"file", file.name}, {"diff", file.diff}});
    }
    if (std::ranges::any_of(result.rewrites, &study::RewriteResult::isAccepted)) {
      player_.alternatives.push_back({"Optimised", std::move(result.frame)});
    }
  }

  void write(const std::string& path) {
    player_.frameAt = [&](frame::Extent size) {
      std::optional<frame::Frame> frame;
      if (task_.input.capture() != nullptr) return frame;
      attempt("running at the screen's size", [&] { frame = task_.input.sameViewAt({}, size); });
      return frame;
    };
    report_["assumed"] = assumedJson(scene_);
    std::string page = report::page::reportPage(scene_, player_, report_);
    const std::string size = byteSize(static_cast<double>(page.size()));
    task_.json["omissions"] = report_["omissions"];
    task_.addFile(path, std::move(page), size);
  }

 private:
  /// A report is worth having without a part that this input or this device rules out.
  template <class Work>
  void attempt(std::string_view part, const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::Internal) throw;
      omit(part, error.message());
    }
  }

  void omit(std::string_view part, std::string_view reason) {
    report_["omissions"].push_back({{"part", part}, {"reason", reason}});
    task_.text += report::wrapped("", fmt::format("Left out {}: {}.", part, reason));
  }

  void addFindings(const study::Count& count) {
    report::CheckReport result{.input = task_.job.input(),
                               .findings = study::check::findings(scene_, count, options_)};
    std::erase_if(result.findings, std::mem_fn(&study::check::Finding::isSilenced));
    report_["check"] = report::toJson(result);
  }

  void addRoof(const sim::DeviceProfile& profile) {
    const auto toJson = [](const sim::Rates& rates) -> Json {
      return {{"flops_per_second", rates.flopsPerSecond},
              {"bytes_per_second", rates.bytesPerSecond}};
    };
    report_["roofs"].push_back({{"name", profile.name},
                                {"fragment", toJson(profile.rates)},
                                {"compute", toJson(profile.computeRates.value_or(profile.rates))}});
  }

  Task& task_;
  const scene::Scene& scene_;
  device::Device* device_;  ///< Null where there is none.
  study::Options options_;
  report::page::PlayerOptions player_;
  Json report_;
};

class ReportCommand : public Command {
 public:
  Info info() const override {
    return {"report", "Write one web page with it all, which reruns the experiments anywhere",
            "clouds.glsl -o clouds.html", Runs::DeviceOrSimulator};
  }

  void addOptions(OptionList& options, Request& request) override {
    options
        .addPath("-o,--output", "FILE", "An .html file; for a folder of shaders, a folder",
                 request.output)
        .isRequired = true;
    options.addFlag("--optimize", "Also try rewrites, and show those that are proved faster",
                    optimizes_);
    options.addFlag("--lossy", "The same, with rewrites that change the image a little",
                    settings_.allowsLossy);
    addSimulatorOptions(options, request);
    addRunOptions(options, request);
  }

  void run(Task& task) const override {
    const std::string path = task.outputFile({".html", ".htm"});
    const scene::Scene scene = task.input.sceneToTime();
    if (task.session.simulates()) {
      task.addResult(
          "No device ran it, so the report has counts and no times. The page can "
          "measure them.\n",
          task.json);
    } else {
      task.addTimes("", task.json);
    }
    ReportMaker maker(task, scene);
    maker.addDiagnosis();
    maker.addCounts();
    maker.addMultisampling();
    if (optimizes_ || settings_.allowsLossy) maker.addRewrites(settings_);
    maker.write(path);
    if (task.session.simulates()) {
      task.addAssumptions(scene);
    } else {
      task.addCircumstances(scene);
    }
  }

 private:
  bool optimizes_ = false;
  variant::rewrite::Settings settings_;
};

}  // namespace

std::shared_ptr<Command> reportCommand() {
  return std::make_shared<ReportCommand>();
}

}  // namespace matiz::cli
