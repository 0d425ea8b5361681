#include <filesystem>

#include "cli/commands/commands.hpp"
#include "cli/rewritten_folder.hpp"
#include "report/by_pass.hpp"
#include "report/optimize_report.hpp"

namespace matiz::cli {
namespace {

class OptimizeCommand : public Command {
 public:
  Info info() const override {
    return {"optimize", "Rewrite the sources, and keep what is proved faster",
            "clouds.glsl -o out"};
  }

  void addOptions(OptionList& options, Request& request) override {
    options
        .addPath("-o,--output", "DIR", "Where the sources, their diff and scene.toml go",
                 request.output)
        .isRequired = true;
    options.addFlag("--lossy", "Also try rewrites that change the image a little",
                    settings_.allowsLossy);
    options.add("--fixed", "NAME",
                "A uniform that will keep its present value, so that it can be compiled in",
                [this](Text name) { settings_.fixedUniforms.push_back(name); });
    addRunOptions(options, request);
  }

  void run(Task& task) const override {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path home = fs::absolute(task.job.input(), ignored).parent_path();
    if (task.job.input() != "-" && fs::equivalent(home, task.request.output, ignored)) {
      throw inputError("-o: '{}' holds the input; choose another folder", task.request.output);
    }
    const scene::Scene scene = task.input.sceneToTime();
    const study::Optimization result = study::optimize(
        task.device(), scene, task.input.otherMoments(scene), settings_, task.studyOptions());
    task.addTimes(report::text(result, task.device().info(), task.request.style),
                  report::toJson(result));
    if (task.input.capture() != nullptr) {
      task.text += report::textByPass(scene.frame, result, task.request.style);
      task.json["passes"] = report::jsonByPass(scene.frame, result);
    }
    addRewrittenFolder(task, scene, result);
    task.addCircumstances(scene);
  }

 private:
  variant::rewrite::Settings settings_;
};

}  // namespace

std::shared_ptr<Command> optimizeCommand() {
  return std::make_shared<OptimizeCommand>();
}

}  // namespace matiz::cli
