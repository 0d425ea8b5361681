#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "base/quantities.hpp"
#include "report/compare/comparison.hpp"
#include "report/table.hpp"
#include "report/terminal.hpp"

namespace matiz::report::compare {
namespace {

std::string spellValue(double value, Figure::Unit unit) {
  if (unit == Figure::Unit::Milliseconds) return milliseconds(value);
  if (unit == Figure::Unit::Bytes) return byteSize(value);
  const bool isWhole = unit == Figure::Unit::Count && value == std::floor(value) && value < 0x1p63;
  return isWhole ? grouped(static_cast<uint64_t>(value)) : fmt::format("{:.2f}", value);
}

std::string withInterval(double value, const std::optional<Interval>& interval, Figure::Unit unit) {
  if (!interval) return spellValue(value, unit);
  return fmt::format("{} ({} to {})", spellValue(value, unit), spellValue(interval->low, unit),
                     spellValue(interval->high, unit));
}

std::string spellRatio(const FigurePair& pair) {
  if (!pair.ratio || pair.a.unit == Figure::Unit::Ratio) return "";
  return pair.a.isMeasured() ? withInterval(*pair.ratio, pair.interval, Figure::Unit::Ratio)
                             : fmt::format("{:.3f}", *pair.ratio);
}

std::string spellChange(const FigurePair& pair, const TextStyle& style) {
  const bool isLower = pair.change == Change::Lower;
  if (pair.a.unit != Figure::Unit::Milliseconds) {
    return pair.change == Change::Same ? "" : std::string(name(pair.change));
  }
  if (pair.change == Change::Same) return "no clear difference";
  return paint(isLower ? "faster" : "slower", isLower ? Emphasis::Good : Emphasis::Warning, style);
}

std::string spellVerdict(const SavedPass& pass) {
  return printable(pass.cause.empty() ? pass.verdict
                                      : fmt::format("{}, {}", pass.verdict, pass.cause));
}

std::string titleOf(const PassPair& pass) {
  const std::string names = pass.a->name == pass.b->name
                                ? pass.a->name
                                : fmt::format("{} / {}", pass.a->name, pass.b->name);
  if (pass.input.empty()) return printable(names);
  return printable(pass.input.find(names) != std::string::npos ? pass.input
                                                               : pass.input + ": " + names);
}

class ComparisonTable {
 public:
  ComparisonTable(const Comparison& comparison, const TextStyle& style)
      : style_(style), isBrief_(comparison.passes.size() > 1) {}

  /// Among several passes, times always show, and other figures only where they matter.
  void add(const std::string& title, const std::vector<FigurePair>& figures, const PassPair* pass) {
    label_ = title;
    const bool verdictsDiffer = pass != nullptr && pass->verdictsDiffer();
    for (const FigurePair& pair : figures) {
      const Figure::Unit unit = pair.a.unit;
      const bool matters = unit == Figure::Unit::Ratio
                               ? verdictsDiffer
                               : unit == Figure::Unit::Milliseconds || pair.change != Change::Same;
      if (!matters && (isBrief_ || (pair.a.value == 0 && pair.b.value == 0))) continue;
      row(printable(pair.a.key), withInterval(pair.a.value, pair.a.interval, unit),
          withInterval(pair.b.value, pair.b.interval, unit), spellRatio(pair),
          spellChange(pair, style_));
    }
    if (pass != nullptr && pass->hasVerdicts()) {
      const bool isModelled = figures.empty() || !figures[0].a.isMeasured();
      if (verdictsDiffer || !isModelled || !isBrief_) {
        row(isModelled ? "hypothesis" : "verdict", spellVerdict(*pass->a), spellVerdict(*pass->b),
            "", verdictsDiffer ? paint("differs", Emphasis::Warning, style_) : "");
      }
    }
    if (!label_.empty()) row("all counts", "", "", "", "equal");
  }

  std::string text() const { return table_.text(style_); }

 private:
  void row(std::string key, std::string a, std::string b, std::string ratio, std::string change) {
    table_.add({std::exchange(label_, ""), std::move(key), std::move(a), std::move(b),
                std::move(ratio), std::move(change)});
  }

  const TextStyle& style_;
  bool isBrief_;
  std::string label_;
  Table table_{{{"Pass"}, {""}, {"A", true}, {"B", true}, {"B / A", true}, {""}}};
};

std::string heading(std::string_view letter, const SavedFile& file, const SavedResult& result) {
  const std::string what =
      file.results.size() > 1 ? counted(file.results.size(), "input") : result.input;
  return wrapped(
      fmt::format("{}: ", letter),
      fmt::format("{}, {}{}{}", file.name, name(result.kind), what.empty() ? "" : " of " + what,
                  result.device.empty() ? "" : " on " + result.device));
}

std::string conclusions(const Comparison& comparison) {
  const bool isCount = comparison.a->kind == Kind::Count;
  std::string text;
  const auto differing = std::ranges::count_if(comparison.passes, &PassPair::verdictsDiffer);
  if (std::ranges::any_of(comparison.passes, &PassPair::hasVerdicts)) {
    const size_t passes = comparison.passes.size();
    text += fmt::format(
        "The {} {}{}.\n", isCount ? "modelled hypotheses" : "verdicts",
        differing == 0 ? "agree" : "differ",
        differing == 0 || passes == 1 ? "" : fmt::format(" in {} of {} passes", differing, passes));
  }
  const std::string& advice = comparison.a->recommendation;
  if (!advice.empty() && comparison.inputs == 1) {
    const std::string& other = comparison.b->recommendation;
    text += wrapped(
        "", advice == other
                ? fmt::format("The recommendations agree: {}.", advice)
                : fmt::format("The recommendations differ: {} in A, and {} in B.", advice, other));
  }
  if (comparison.geometricMean) {
    text += fmt::format("Over {}, B / A is {:.3f} in the geometric mean of their {}.\n",
                        counted(comparison.inputs, "input"), *comparison.geometricMean,
                        isCount ? "operations" : "times");
  }
  if (!isCount) {
    text += wrapped("", fmt::format("A time differs only if the whole interval of its ratio is "
                                    "more than {:g} times from 1, "
                                    "since separate runs can drift that much.",
                                    comparison.noise));
  }
  return text;
}

}  // namespace

std::string text(const Comparison& comparison, const TextStyle& style) {
  std::string text = heading("A", *comparison.fileA, *comparison.a) +
                     heading("B", *comparison.fileB, *comparison.b);
  for (const std::string& warning : comparison.warnings) text += wrapped("Warning: ", warning);
  ComparisonTable table(comparison, style);
  for (const PassPair& pass : comparison.passes) table.add(titleOf(pass), pass.figures, &pass);
  if (!comparison.totals.empty()) table.add("all passes", comparison.totals, nullptr);
  Table others({{"Not compared"}, {""}, {""}});
  for (const auto& [input, pass, reason] : comparison.unmatched)
    others.add({printable(input), printable(pass), reason});
  return text + table.text() + others.text(style) + "\n" + conclusions(comparison);
}

}  // namespace matiz::report::compare
