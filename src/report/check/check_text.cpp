#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/quantities.hpp"
#include "report/check/check_report.hpp"
#include "report/table.hpp"
#include "report/terminal.hpp"

namespace matiz::report {
namespace {

namespace check = study::check;

std::string spellCost(const check::Finding& finding, bool namesPass) {
  const auto& [unit, amount, share] = finding.cost;
  if (amount == 0) return "none in this frame";
  std::string noun(unit);
  std::ranges::replace(noun, '_', ' ');
  return fmt::format(
      "{}, {} of those in {}",
      unit == "bytes_moved" ? byteSize(amount) + " moved" : rounded(amount) + " " + noun,
      percent(share, 1), namesPass ? "'" + finding.pass + "'" : "the pass");
}

/// Its first line is as compilers write theirs, which editors and CI can link to the source.
std::string findingText(const check::Finding& finding, const CheckReport& report,
                        const TextStyle& style) {
  const std::string severity(name(finding.severity));
  std::string text = fmt::format(
      "{}: {}: {} [{}]\n",
      paint(finding.location ? spellPlace(*finding.location) : printable(report.input),
            Emphasis::Strong, style),
      finding.severity == check::Severity::Note ? severity
                                                : paint(severity, Emphasis::Warning, style),
      check::findCode(finding.code).summary, finding.code);
  if (finding.location && !finding.location->excerpt.empty()) {
    text += fmt::format("    {}\n",
                        paint(clippedCode(finding.location->excerpt, 93), Emphasis::Faint, style));
  }
  text += wrapped("  ", finding.message);
  if (finding.code != check::kOverBudget.name && finding.code != check::kOverBaseline.name) {
    text += wrapped("  Cost: ", spellCost(finding, report.hasSeveralPasses) + ".");
  }
  text += wrapped("  Fix:  ", finding.fix);
  for (const auto& [message, at] : finding.related) {
    if (at) text += fmt::format("  {}: {}\n", spellPlace(*at), message);
  }
  return text + "\n";
}

std::string branchText(const std::vector<check::Branch>& branches) {
  std::map<std::string, std::map<check::Coherence, std::set<uint32_t>>> byFile;
  for (const check::Branch& branch : branches) {
    byFile[branch.location.file][branch.coherence].insert(branch.location.line);
  }
  std::string text;
  for (const auto& [file, classes] : byFile) {
    text += fmt::format("Branches and loops of {}, by line\n", printable(file));
    for (const auto& [coherence, lines] : classes) {
      text += wrapped(fmt::format("  {:<11}", name(coherence)),
                      fmt::format("{}", fmt::join(lines, ", ")));
    }
  }
  return text.empty() ? "" : text + "\n";
}

/// Each budget once, where it comes nearest to its limit.
std::string budgetText(const std::vector<check::BudgetUse>& uses, const TextStyle& style) {
  std::map<const check::Budget*, const check::BudgetUse*> worst;
  for (const check::BudgetUse& use : uses) {
    const check::BudgetUse*& known = worst[use.budget];
    if (known == nullptr || use.value > known->value) known = &use;
  }
  Table table({{"Budget"}, {"greatest in"}, {"count", true}, {"limit", true}, {""}});
  for (const auto& [budget, use] : worst) {
    table.add({std::string(budget->measure->key),
               budget->isOfFrame ? "the frame" : printable(use->pass), check::spell(use->value),
               check::spell(budget->most), use->isOver() ? "over" : "ok"});
  }
  return uses.empty() ? "" : table.text(style).substr(1) + "\n";
}

std::string baselineText(const CheckReport::Baseline& baseline) {
  if (!baseline.recordedConditions)
    return "The baseline lacks this input; --update-baseline adds it.\n";
  std::string text;
  if (!baseline.recordedConditions->empty() &&
      *baseline.recordedConditions != baseline.conditions) {
    text += wrapped("", fmt::format("The baseline was recorded at {}, and this run is at {}.",
                                    *baseline.recordedConditions, baseline.conditions));
  }
  const auto hasGrown = [](const check::Drift& drift) { return drift.now > drift.before; };
  if (std::ranges::any_of(baseline.drifts, hasGrown)) return text;
  if (baseline.drifts.empty())
    return text + fmt::format("Within {:g}% of the baseline.\n", 100 * baseline.tolerance);
  std::set<std::string_view> keys;
  for (const check::Drift& drift : baseline.drifts) keys.insert(drift.measure->key);
  return text +
         wrapped("", fmt::format("Below the baseline in {}; --update-baseline keeps the gain.",
                                 fmt::join(keys, ", ")));
}

}  // namespace

std::string tally(const std::array<size_t, 3>& counts) {
  using enum check::Severity;
  std::vector<std::string> parts;
  for (const check::Severity severity : {Error, Warning, Note}) {
    const size_t count = counts.at(static_cast<size_t>(severity));
    if (count != 0) parts.push_back(counted(count, name(severity)));
  }
  return parts.empty() ? "no findings" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string text(const CheckReport& report, const TextStyle& style) {
  std::string text;
  std::array<size_t, 3> counts{};
  for (const check::Finding& finding : report.findings) {
    text += findingText(finding, report, style);
    ++counts.at(static_cast<size_t>(finding.severity));
  }
  text += branchText(report.branches) + budgetText(report.budgets, style);
  if (report.baseline) text += baselineText(*report.baseline);
  const std::string summary =
      fmt::format("{}: {}{}", printable(report.input), tally(counts),
                  report.silenced == 0 ? "" : fmt::format("; {} silenced", report.silenced));
  return text + paint(summary, Emphasis::Strong, style) + "\n";
}

}  // namespace matiz::report
