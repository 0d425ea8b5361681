#include "cli/completion.hpp"

#include "cli/commands/commands.hpp"
#include "cli/task.hpp"

namespace matiz::cli {
namespace {

class CompletionCommand : public Command {
 public:
  Info info() const override {
    return {"completion", "Print the script with which a shell completes commands and options",
            "bash > ~/.local/share/bash-completion/completions/matiz", Runs::Nothing};
  }

  void addOptions(OptionList& options, Request& /*request*/) override {
    options
        .addChoice("SHELL", "The shell", write_,
                   {{"bash", &bashCompletion}, {"zsh", &zshCompletion}, {"fish", &fishCompletion}})
        .isRequired = true;
  }

  std::vector<Job> plan(const Request& /*request*/) const override { return {Job{}}; }

  void run(Task& task) const override {
    const std::string script = write_();
    task.addResult(script, {{"script", script}});
  }

 private:
  std::string (*write_)() = &bashCompletion;
};

}  // namespace

std::shared_ptr<Command> completionCommand() {
  return std::make_shared<CompletionCommand>();
}

}  // namespace matiz::cli
