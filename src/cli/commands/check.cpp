#include <algorithm>
#include <set>

#include "base/quantities.hpp"
#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "report/check/baseline_file.hpp"
#include "report/check/check_report.hpp"
#include "report/check/sarif.hpp"

namespace matiz::cli {
namespace {

namespace check = study::check;

constexpr double kDefaultTolerance = 0.02;

class CheckCommand : public Command {
 public:
  Info info() const override {
    return {"check", "Find faults and waste by line, and hold counts to limits, with no GPU",
            "shaders/ --size 640x360 --budget overdraw=2 --baseline baseline.json",
            Runs::Simulator};
  }

  void addOptions(OptionList& options, Request& request) override {
    options.add("--budget", "[PASS:|frame.]KEY=MAX",
                "Fail if one of count's keys is above MAX in a pass",
                [this](Text text) { budgets_.push_back(check::parseBudget(text)); });
    options.addPath("--baseline", "FILE", "Fail if a count has grown since FILE was written",
                    baselinePath_);
    options.add("--tolerance", "PERCENT%", "The growth that the baseline allows (2%)",
                [this](Text text) { tolerance_ = check::parseTolerance(text); });
    options.addFlag("--update-baseline", "Write today's counts to the baseline", updatesBaseline_);
    options.add("--sarif", "FILE|-", "Write the findings as SARIF, for code scanning",
                [this](Text text) {
                  if (text.empty()) throw inputError("the path is empty");
                  report::requireSarifPlace(text);
                  sarifPath_ = text;
                });
    options.add("--ignore", "CODE", "Leave out the findings of that code",
                [this](Text text) { ignored_.insert(check::findCode(text).name); });
    options.addChoice("--fail-on", "The least severity that makes the exit code 1 (error)",
                      failsOn_,
                      {{"error", check::Severity::Error},
                       {"warning", check::Severity::Warning},
                       {"note", check::Severity::Note}});
    addSimulatorOptions(options, request);
    addTimeoutOption(options, request);
    addSourceOptions(options, request);
    addSceneOptions(options, request.scene);
  }

  std::vector<Job> plan(const Request& request) const override {
    if (baselinePath_.empty() && (updatesBaseline_ || tolerance_)) {
      throw inputError("{} needs --baseline FILE",
                       updatesBaseline_ ? "--update-baseline" : "--tolerance");
    }
    if (request.json && printsSarif())
      throw inputError("--json and --sarif - both take standard output; give --sarif a file");
    if (!sarifPath_.empty() && sarifPath_ == baselinePath_)
      throw inputError("--sarif and --baseline name the same file");
    if (!baselinePath_.empty())
      baseline_ = report::BaselineFile::read(baselinePath_, updatesBaseline_);
    return planJobs(request);
  }

  void run(Task& task) const override {
    const scene::Scene scene = task.input.sceneToRender();
    const study::Count count =
        study::count(scene.frame, task.session.simulatorOptions(), task.studyOptions());
    report::CheckReport result{.input = task.job.input(),
                               .hasSeveralPasses = count.passes.size() > 1,
                               .branches = check::classifyBranches(scene.frame, count)};
    nlohmann::ordered_json memo;
    applyBudgets(task.job, count, result, memo);
    if (baseline_)
      applyBaseline(task.job, check::recordOf(scene.frame, count), count, result, memo);
    std::ranges::move(check::findings(scene, count, task.studyOptions()),
                      std::back_inserter(result.findings));
    result.silenced = std::erase_if(result.findings, [&](const check::Finding& finding) {
      return finding.isSilenced || ignored_.contains(finding.code);
    });

    task.addResult(report::text(result, task.request.style), report::toJson(result));
    task.addAssumptions(scene);
    if (printsSarif()) task.text.clear();
    memo["findings"] = task.json["findings"];
    task.outcome.memo = jsonLine({}, memo);
    const auto fails = [&](const check::Finding& finding) { return finding.severity >= failsOn_; };
    if (std::ranges::any_of(result.findings, fails)) task.outcome.exitCode = kOverBudget;
  }

  Outcome finish(const Request& request, std::span<const Job> jobs,
                 std::span<const Outcome> outcomes) const override {
    std::vector<nlohmann::ordered_json> memos;
    report::SarifLog sarif;
    for (size_t i = 0; i < jobs.size(); ++i) {
      if (outcomes[i].memo.empty()) {
        sarif.addFailure(jobs[i].input(), outcomes[i].standardError);
      } else {
        sarif.addFindings(
            memos.emplace_back(nlohmann::ordered_json::parse(outcomes[i].memo)).at("findings"));
      }
    }
    Outcome end;
    if (jobs[0].isInFolder()) end.standardOutput = summary(memos, jobs.size());
    if (updatesBaseline_ && !memos.empty()) {
      report::BaselineFile updated = *baseline_;
      if (jobs[0].isInFolder()) updated.dropMissing(request.inputs[0]);
      for (const nlohmann::ordered_json& memo : memos) updated.merge(memo.at("record"));
      end.files.push_back({baselinePath_, updated.text()});
    }
    if (!sarifPath_.empty() && !printsSarif()) end.files.push_back({sarifPath_, sarif.text()});
    for (const OutputFile& file : end.files)
      end.standardOutput += fmt::format("Wrote {}\n", file.path);
    if (request.json) end.standardOutput.clear();
    if (printsSarif()) end.standardOutput = sarif.text();
    if (const std::string idle = idleLimit(memos); !idle.empty()) {
      end.exitCode = kBadInput;
      end.standardError = fmt::format("{}\n", inputError("{}", idle).what());
    }
    return end;
  }

 private:
  bool printsSarif() const { return sarifPath_ == kStandardInput; }

  void applyBudgets(const Job& job, const study::Count& count, report::CheckReport& result,
                    nlohmann::ordered_json& memo) const {
    for (const check::Budget& budget : budgets_) {
      const std::vector<check::BudgetUse> uses = check::applyBudget(budget, count, result.findings);
      if (uses.empty() && !budget.pass.empty() && !job.isInFolder())
        throw inputError("{}", unknownPass(budget));
      memo["applies"].push_back(!uses.empty() || budget.pass.empty());
      result.budgets.insert(result.budgets.end(), uses.begin(), uses.end());
    }
  }

  void applyBaseline(const Job& job, check::Record now, const study::Count& count,
                     report::CheckReport& result, nlohmann::ordered_json& memo) const {
    if (updatesBaseline_) {
      report::BaselineFile own(baselinePath_);
      own.set(job.input(), std::move(now));
      memo["record"] = own.text();
      return;
    }
    result.baseline = {.conditions = now.conditions,
                       .tolerance = tolerance_.value_or(kDefaultTolerance)};
    const check::Record* before = baseline_->find(job.input(), now);
    if (before == nullptr && !job.isInFolder())
      throw inputError("{}", unrecorded("'" + job.input() + "'"));
    memo["isRecorded"] = before != nullptr;
    if (before == nullptr) return;
    result.baseline->recordedConditions = before->conditions;
    result.baseline->drifts =
        check::applyBaseline(*before, count, result.baseline->tolerance, result.findings);
  }

  static std::string unknownPass(const check::Budget& budget) {
    return fmt::format("--budget: no pass is called '{}'; 'matiz count' lists them", budget.pass);
  }

  std::string unrecorded(std::string_view what) const {
    return fmt::format("the baseline '{}' lacks {}; --update-baseline adds it", baselinePath_,
                       what);
  }

  /// A limit that met nothing in a whole folder is a mistake, and must not pass for a success.
  std::string idleLimit(std::span<const nlohmann::ordered_json> memos) const {
    if (memos.empty()) return "";
    for (size_t i = 0; i < budgets_.size(); ++i) {
      const auto applies = [&](const auto& memo) {
        return memo.at("applies").at(i).template get<bool>();
      };
      if (std::ranges::none_of(memos, applies)) return unknownPass(budgets_[i]);
    }
    const auto isRecorded = [](const auto& memo) { return memo.value("isRecorded", true); };
    return std::ranges::none_of(memos, isRecorded) ? unrecorded("this whole folder") : "";
  }

  static std::string summary(std::span<const nlohmann::ordered_json> memos, size_t jobs) {
    std::array<size_t, 3> counts{};
    for (const nlohmann::ordered_json& memo : memos) {
      for (const nlohmann::ordered_json& finding : memo.at("findings")) {
        for (size_t i = 0; i < counts.size(); ++i) {
          if (finding.at("severity") == name(static_cast<check::Severity>(i))) ++counts[i];
        }
      }
    }
    return fmt::format(
        "{}: {}{}\n", counted(jobs, "input"), report::tally(counts),
        memos.size() == jobs ? "" : fmt::format("; {} could not be checked", jobs - memos.size()));
  }

  std::vector<check::Budget> budgets_;
  std::string baselinePath_;
  std::optional<double> tolerance_;
  bool updatesBaseline_ = false;
  std::string sarifPath_;
  std::set<std::string_view> ignored_;
  check::Severity failsOn_ = check::Severity::Error;
  /// Read once, before the child that runs the jobs is made.
  mutable std::optional<report::BaselineFile> baseline_;
};

}  // namespace

std::shared_ptr<Command> checkCommand() {
  return std::make_shared<CheckCommand>();
}

}  // namespace matiz::cli
