#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "base/quantities.hpp"
#include "report/count_report.hpp"
#include "report/terminal.hpp"

namespace matiz::report {
namespace {

/// One line over all passes.
struct Annotation {
  uint64_t operations = 0;
  uint64_t reads = 0;
  uint64_t lostOperations = 0;
  /// Waves and divergent waves, by the column of their branch.
  std::map<uint32_t, std::pair<uint64_t, uint64_t>> branches;
  std::vector<const study::HazardCount*> hazards;
};

struct AnnotatedFile {
  const SourceFile* file = nullptr;
  std::map<uint32_t, Annotation> lines;
};

std::map<std::string, AnnotatedFile> annotate(const study::Count& count) {
  std::map<std::string, AnnotatedFile> files;
  const auto at = [&](const Location& location) -> Annotation& {
    return files[location.file].lines[location.line];
  };
  for (const study::PassCount& pass : count.passes) {
    for (const SourceFile* file : pass.files) files[file->name].file = file;
    for (const study::LineCount& line : pass.lines) {
      Annotation& annotation = at(line.location);
      annotation.operations += line.operations;
      annotation.reads += line.reads;
      annotation.lostOperations += line.lostOperations;
    }
    for (const study::BranchCount& branch : pass.branches) {
      auto& [waves, divergent] = at(branch.location).branches[branch.location.column];
      waves += branch.waves;
      divergent += branch.divergentWaves;
    }
    for (const study::HazardCount& hazard : pass.hazards) {
      at(hazard.hazard.location).hazards.push_back(&hazard);
    }
  }
  return files;
}

constexpr std::string_view kMarginFormat = "{:>6} {:>10} {:>7} {:>6} {:>7} {:>6} {:>5}";

std::string margin(const Annotation& line, uint32_t number, double allOperations) {
  const auto unlessZero = [](uint64_t value, const std::string& text) {
    return value == 0 ? "" : text;
  };
  // Of several branches on a line, the one that splits most waves.
  std::pair<uint64_t, uint64_t> branch;
  for (const auto& [column, other] : line.branches) {
    if (branch.first == 0 || other.second > branch.second) branch = other;
  }
  return fmt::format(
      kMarginFormat, unlessZero(line.operations, percent(line.operations, allOperations)),
      unlessZero(line.operations, rounded(line.operations)),
      unlessZero(line.reads, rounded(line.reads)),
      unlessZero(line.lostOperations,
                 percent(line.lostOperations, line.operations + line.lostOperations)),
      unlessZero(branch.first, rounded(branch.first)),
      unlessZero(branch.first, percent(branch.second, branch.first)), number);
}

std::string listing(const AnnotatedFile& annotated, double allOperations, const TextStyle& style) {
  const std::string titles =
      fmt::format(kMarginFormat, "share", "operations", "reads", "masked", "waves", "split", "");
  std::string text =
      "\n" + paint(titles + "  " + printable(annotated.file->name), Emphasis::Strong, style) + "\n";
  const Annotation none;
  std::string_view rest = annotated.file->text;
  for (uint32_t number = 1; !rest.empty(); ++number) {
    const size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
    std::string code;
    for (const char c : rest.substr(0, end)) code += c == '\t' ? "    " : std::string(1, c);
    rest.remove_prefix(rest.substr(end, 2) == "\r\n" ? end + 2 : std::min(end + 1, rest.size()));

    const auto found = annotated.lines.find(number);
    const Annotation& line = found != annotated.lines.end() ? found->second : none;
    const std::string row =
        margin(line, number, allOperations) + (code.empty() ? "" : "  ") + printable(code);
    const bool isDear = line.operations > allOperations / 20;
    text += (isDear ? paint(row, Emphasis::Strong, style) : row) + "\n";
    for (const study::HazardCount* hazard : line.hazards) {
      const std::string note = fmt::format(
          "^ {} hazard in {}{}{}", name(hazard->hazard.kind), counted(hazard->hazard.lanes, "lane"),
          hazard->example.empty() ? "" : ", such as ", hazard->example);
      text += fmt::format("{:{}}  {}\n", "", titles.size(), paint(note, Emphasis::Warning, style));
    }
  }
  return text;
}

}  // namespace

std::string annotatedSources(const study::Count& count, const TextStyle& style) {
  double operations = 0;
  for (const study::PassCount& pass : count.passes) operations += pass.counts.work.operations;
  std::string text;
  for (const auto& [name, file] : annotate(count)) {
    if (file.file != nullptr) text += listing(file, operations, style);
  }
  return text.empty() ? "\nThere is no source to annotate: only built-in shaders ran.\n" : text;
}

}  // namespace matiz::report
