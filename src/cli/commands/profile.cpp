#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "report/study_json.hpp"

namespace matiz::cli {
namespace {

class ProfileCommand : public Command {
 public:
  Info info() const override { return {"profile", "Time each pass", "clouds.glsl --json"}; }

  void addOptions(OptionList& options, Request& request) override {
    addRunOptions(options, request);
  }

  void run(Task& task) const override {
    const scene::Scene scene = task.input.sceneToTime();
    const study::Profile profile = study::profile(task.device(), scene.frame, task.studyOptions());
    task.addTimes(report::text(profile, task.request.style), report::toJson(profile));
    task.addCircumstances(scene);
  }
};

}  // namespace

std::shared_ptr<Command> profileCommand() {
  return std::make_shared<ProfileCommand>();
}

}  // namespace matiz::cli
