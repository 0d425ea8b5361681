#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "report/study_json.hpp"
#include "variant/switchable.hpp"

namespace matiz::cli {
namespace {

class DiagnoseCommand : public Command {
 public:
  Info info() const override {
    return {"diagnose", "Say why a shader is slow, and what to try",
            "blur.frag --size 2560x1440 --texture tDiffuse=scene.png"};
  }

  void addOptions(OptionList& options, Request& request) override {
    options.addPath("--emit", "DIR", "Write WGSL in which overrides select the variants",
                    request.output);
    addProfileOption(options, request);
    addRunOptions(options, request);
  }

  void run(Task& task) const override {
    const scene::Scene scene = task.input.sceneToTime();
    const study::Diagnosis diagnosis = study::diagnose(task.device(), scene, task.studyOptions());
    task.addTimes(report::text(diagnosis, task.request.style), report::toJson(diagnosis));
    if (!task.request.output.empty()) {
      for (variant::SwitchableShader& shader : variant::writeSwitchable(scene.frame)) {
        task.addShaderFiles(task.outputName(shader.name), std::move(shader.wgsl));
      }
    }
    task.addCircumstances(scene);
  }
};

}  // namespace

std::shared_ptr<Command> diagnoseCommand() {
  return std::make_shared<DiagnoseCommand>();
}

}  // namespace matiz::cli
