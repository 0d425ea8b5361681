#include "study/render.hpp"

#include <filesystem>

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
    const std::string path =
        task.job.isInFolder() ? task.inOutputFolder(task.job.name + ".png") : task.request.output;
    const std::string extension = lowerCase(std::filesystem::path(path).extension().string());
    std::error_code ignored;
    if (extension != ".png" && extension != ".exr" && !std::filesystem::is_other(path, ignored)) {
      throw inputError("-o: '{}' must end in .png or .exr", path);
    }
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
    task.addFile(path, extension == ".exr" ? scene::encodeExr(image) : scene::encodePng(image));
    task.addCircumstances(scene);
  }
};

}  // namespace

std::shared_ptr<Command> renderCommand() {
  return std::make_shared<RenderCommand>();
}

}  // namespace matiz::cli
