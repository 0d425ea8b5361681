#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "glsl/writer.hpp"
#include "report/layout_json.hpp"

namespace matiz::cli {
namespace {

class CompileCommand : public Command {
 public:
  Info info() const override {
    return {"compile", "Translate shaders, and list their bindings",
            "water.vert water.frag --to wgsl -o out", Runs::Nothing};
  }

  void addOptions(OptionList& options, Request& request) override {
    options
        .addChoice("--to", "The language to write", writesGlsl_, {{"wgsl", false}, {"glsl", true}})
        .isRequired = true;
    options
        .addPath("-o,--output", "DIR", "Where the sources and NAME.layout.json go", request.output)
        .isRequired = true;
    addSourceOptions(options, request);
  }

  void run(Task& task) const override {
    scene::Sources sources = task.input.readSources();
    const std::string name = task.outputName(sources.name);
    task.progress("writing the sources");
    if (!writesGlsl_) return task.addShaderFiles(name, wgsl::write(std::move(sources.module)));
    glsl::Output output = glsl::write(std::move(sources.module));
    const auto add = [&](const char* extension, std::string text) {
      if (!text.empty()) task.addFile(task.inOutputFolder(name + extension), std::move(text));
    };
    add(".vert", std::move(output.vertex));
    add(".frag", std::move(output.fragment));
    add(".layout.json", report::layoutJson(output.reflection));
  }

 private:
  bool writesGlsl_ = false;
};

}  // namespace

std::shared_ptr<Command> compileCommand() {
  return std::make_shared<CompileCommand>();
}

}  // namespace matiz::cli
