#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "report/compare/comparison.hpp"

namespace matiz::cli {
namespace {

class CompareCommand : public Command {
 public:
  Info info() const override {
    return {"compare", "Put two results side by side: before and after, or two devices",
            "before.json after.json", Runs::Nothing};
  }

  void addOptions(OptionList& options, Request& request) override {
    options
        .add("RESULTS", "A.json B.json",
             "The --json of profile, diagnose, count or msaa; one may be -",
             [&](Text text) { request.inputs.push_back(text); })
        .isRequired = true;
  }

  std::vector<Job> plan(const Request& request) const override {
    if (request.inputs.size() != 2) {
      throw inputError("compare takes two results, not {}: matiz compare A.json B.json",
                       request.inputs.size());
    }
    if (request.inputs[0] == kStandardInput && request.inputs[1] == kStandardInput) {
      throw inputError("only one of the two results can be standard input");
    }
    return {Job{}};
  }

  void run(Task& task) const override {
    namespace compare = report::compare;
    const compare::SavedFile a = compare::parseSavedFile(readText(task.request.inputs[0]));
    const compare::SavedFile b = compare::parseSavedFile(readText(task.request.inputs[1]));
    const compare::Comparison comparison = compare::compare(a, b);
    task.addResult(text(comparison, task.request.style), toJson(comparison));
  }
};

}  // namespace

std::shared_ptr<Command> compareCommand() {
  return std::make_shared<CompareCommand>();
}

}  // namespace matiz::cli
