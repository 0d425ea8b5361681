#include "scene/capture/capture.hpp"

#include <cstdio>

#include "capture/record.hpp"
#include "capture/recorder.hpp"
#include "cli/browser_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "frame/passes.hpp"
#include "report/terminal.hpp"
#include "scene/parse.hpp"

namespace matiz::cli {
namespace {

class CaptureCommand : public Command {
 public:
  Info info() const override {
    return {"capture", "Record one frame of a running WebGPU page",
            "http://localhost:5173 -o frame.matiz", Runs::Nothing};
  }

  void addOptions(OptionList& options, Request& request) override {
    options.add("URL", "...", "The page, or an HTML file",
                [&](Text text) { request.inputs.push_back(text); });
    options.addPath("-o,--output", "FILE", "The .matiz file to write", request.output).isRequired =
        true;
    options.add("--frame", "N", "Record the page's Nth frame, counting from 1",
                [this](Text text) { moment_.frame = std::max(scene::parseUnsigned(text), 1U); });
    options.add("--after", "SECONDS", "Record the first frame so long after the page began to load",
                [this](Text text) {
                  moment_.afterSeconds = scene::parseNumber(text);
                  if (moment_.afterSeconds < 0) throw inputError("it must not be negative");
                });
    options.addFlag("--script", "Write the recorder as a plain script for a page, and do no more",
                    writesScript_);
    addBrowserOptions(options, browser_);
    options.addFlag("--hide-features", "Offer the page no WebGPU feature that Matiz cannot replay",
                    browser_.hidesFeatures);
    options.add("--size", "WxH", "The size of the page, unless it is --headed (1920x1080)",
                [this](Text text) {
                  const frame::Extent size = scene::parseSize(text);
                  browser_.width = size.width;
                  browser_.height = size.height;
                });
    options.add(
        "--timeout", "SECONDS", "Give up on a frame that has not come by then (60)",
        [this](Text text) { browser_.timeoutSeconds = positive(scene::parseNumber(text)); });
  }

  std::vector<Job> plan(const Request& request) const override {
    if (request.inputs.size() != (writesScript_ ? 0 : 1)) {
      throw inputError("give either one URL or --script; see 'matiz capture --help'");
    }
    return {{request.inputs}};
  }

  void run(Task& task) const override {
    const std::string& path = task.request.output;
    if (writesScript_) return task.addFile(path, capture::recorderScript());
    if (browser_.isHeaded && !moment_.frame && !moment_.afterSeconds) {
      std::fputs("Go to the view that is slow, and press F9 in the page.\n", stderr);
    }
    capture::BrowserOptions browser = reportingTo(task.session, browser_);
    std::string file = capture::record(task.job.input(), moment_, browser);
    try {
      task.progress("checking the capture");
      describe(task, scene::capture::decodeCapture(path, file));
    } catch (const Error& error) {
      if (!recordWithFewerFeatures(task, browser, error, file)) {
        // The moment may have been hard to reach, and a later Matiz may be able to replay it.
        task.outcome = failure(task.job, error, false);
        task.json["error"] = error.what();
      }
    }
    task.addFile(path, std::move(file));
  }

 private:
  /// Replaces `file` if the page then takes a path that can be replayed. A user who had to walk to
  /// the view is not made to do so again.
  bool recordWithFewerFeatures(Task& task, capture::BrowserOptions browser, const Error& refusal,
                               std::string& file) const {
    if (browser.hidesFeatures) return false;
    browser.onWarning(fmt::format("{}; {} --hide-features", report::printable(refusal.message()),
                                  browser.isHeaded ? "try" : "trying again with"));
    if (browser.isHeaded) return false;
    browser.hidesFeatures = true;
    browser.onWarning = [](std::string_view) {};
    try {
      std::string second = capture::record(task.job.input(), moment_, browser);
      describe(task, scene::capture::decodeCapture(task.request.output, second));
      file = std::move(second);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  static void describe(Task& task, const scene::capture::Capture& recorded) {
    const frame::Frame& frame = recorded.scene.frame;
    size_t draws = 0;
    for (const frame::Step& step : frame.steps) {
      if (const auto* pass = std::get_if<frame::RenderPass>(&step)) draws += pass->draws.size();
    }
    nlohmann::ordered_json passes = nlohmann::ordered_json::array();
    for (const size_t step : frame::passSteps(frame)) {
      passes.push_back({{"name", frame::passName(frame, step)}});
    }
    const frame::Extent size = recorded.picture.size;
    task.addResult(fmt::format("Frame {}, {}x{}, drawn by {}. Passes: {}. Draw calls: {}.\n",
                               recorded.frameNumber, size.width, size.height,
                               recorded.scene.pace.adapter, passes.size(), draws),
                   {{"frame", recorded.frameNumber},
                    {"size", {size.width, size.height}},
                    {"passes", passes},
                    {"draws", draws},
                    {"device",
                     {{"name", recorded.scene.pace.adapter},
                      {"backend", "browser"},
                      {"software", recorded.scene.pace.isSoftware}}}});
    task.addAssumptions(recorded.scene);
  }

  capture::Moment moment_;
  capture::BrowserOptions browser_;
  bool writesScript_ = false;
};

}  // namespace

std::shared_ptr<Command> captureCommand() {
  return std::make_shared<CaptureCommand>();
}

}  // namespace matiz::cli
