#include "study/render.hpp"

#include "base/words.hpp"
#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "scene/image_file.hpp"

namespace matiz::cli {
namespace {

class RenderCommand : public Command {
 public:
  Info info() const override { return {"render", "Draw the image", "clouds.glsl -o clouds.png"}; }

  void addOptions(OptionList& options, Request& request) override {
    options
        .addPath("-o,--output", "FILE", "A .png or .exr file; for a folder of shaders, a folder",
                 request.output)
        .isRequired = true;
    addRunOptions(options, request);
  }

  void run(Task& task) const override {
    const std::string path = task.outputFile({".png", ".exr"});
    const scene::Scene scene = task.input.sceneToRender();
    if (!scene.frame.output) {
      throw inputError(
          "'{}' writes no texture, so there is no picture; 'matiz profile' and 'matiz diagnose' "
          "run it",
          task.job.input());
    }
    frame::Image image = study::render(task.device(), scene.frame, task.studyOptions());
    if (const scene::capture::Capture* capture = task.input.capture()) {
      image = asShown(*capture, std::move(image));
      const double share = scene::capture::agreement(*capture, image);
      task.addResult(
          fmt::format("{:.1f}% of the pixels are within 4/255 of the browser's.\n", 100 * share),
          {{"matches_browser", share}});
    }
    task.progress("encoding the image");
    const bool isExr = lowerCase(path).ends_with(".exr");
    task.addFile(path, isExr ? scene::encodeExr(image) : scene::encodePng(image));
    task.addCircumstances(scene);
  }
};

}  // namespace

std::shared_ptr<Command> renderCommand() {
  return std::make_shared<RenderCommand>();
}

}  // namespace matiz::cli
