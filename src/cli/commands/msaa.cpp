#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "report/msaa_report.hpp"
#include "scene/parse.hpp"

namespace matiz::cli {
namespace {

class MsaaCommand : public Command {
 public:
  Info info() const override {
    return {"msaa", "Say what 4 samples cost", "model.glb --memory-budget 256MB"};
  }

  void addOptions(OptionList& options, Request& request) override {
    options.add("--memory-budget", "BYTES", "What the attachments may take, such as 256MB",
                [this](Text text) { memoryBudget_ = scene::parseByteCount(text); });
    addRunOptions(options, request);
  }

  void run(Task& task) const override {
    // The view is chosen at 4 samples, where the worst is the one that matters.
    const scene::Scene four = task.input.sceneToTime(4);
    const study::MsaaStudy result = study::msaa(
        task.device(), {task.input.sameViewAt(1), four.frame}, memoryBudget_, task.studyOptions());
    task.addTimes(report::text(result, task.request.style), report::toJson(result));
    task.addCircumstances(four);
    if (result.advice == study::MsaaStudy::Advice::DoesNotFit) task.outcome.exitCode = kOverBudget;
  }

 private:
  std::optional<uint64_t> memoryBudget_;
};

}  // namespace

std::shared_ptr<Command> msaaCommand() {
  return std::make_shared<MsaaCommand>();
}

}  // namespace matiz::cli
