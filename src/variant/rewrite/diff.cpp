// Myers, "An O(ND) difference algorithm and its variations", Algorithmica 1 (1986).

#include "variant/rewrite/diff.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/core.h>

namespace matiz::variant::rewrite {
namespace {

constexpr size_t kContextLines = 3;

struct DiffLine {
  char mark;  ///< A space, '-' or '+'.
  std::string_view text;
};

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::vector<DiffLine> compareLines(std::string_view oldText, std::string_view newText) {
  const std::vector<std::string_view> before = linesOf(oldText);
  const std::vector<std::string_view> after = linesOf(newText);
  // reach[d][i]: how many old lines d edits can get past, if i of the edits add a line.
  std::vector<std::vector<size_t>> reach;
  const auto addsLine = [&](size_t d, size_t i) {
    return i == d || (i > 0 && reach[d - 1][i - 1] > reach[d - 1][i]);
  };
  size_t added = 0;
  for (bool isDone = false; !isDone;) {
    const size_t d = reach.size();
    reach.emplace_back();
    for (size_t i = 0; i <= d && !isDone; ++i) {
      size_t x = 0;
      if (d > 0) x = addsLine(d, i) ? reach[d - 1][i - 1] : reach[d - 1][i] + 1;
      size_t y = x + (2 * i) - d;
      for (; x < before.size() && y < after.size() && before[x] == after[y]; ++y) ++x;
      reach[d].push_back(x);
      isDone = x == before.size() && y == after.size();
      added = i;
    }
  }

  std::vector<DiffLine> lines;
  size_t x = before.size();
  for (size_t d = reach.size() - 1; d > 0; --d) {
    const bool adds = addsLine(d, added);
    const size_t start = adds ? reach[d - 1][added - 1] : reach[d - 1][added] + 1;
    while (x > start) lines.push_back({' ', before[--x]});
    if (adds) {
      lines.push_back({'+', after[x + (2 * added--) - d - 1]});
    } else {
      lines.push_back({'-', before[--x]});
    }
  }
  while (x > 0) lines.push_back({' ', before[--x]});
  std::ranges::reverse(lines);
  return lines;
}

size_t countWithout(std::span<const DiffLine> lines, char mark) {
  return lines.size() - std::ranges::count(lines, mark, &DiffLine::mark);
}

std::string hunkOf(std::span<const DiffLine> all, size_t first, size_t end) {
  const std::span<const DiffLine> lines = all.subspan(first, end - first);
  const auto range = [&](char otherSide) {
    const size_t count = countWithout(lines, otherSide);
    return fmt::format("{},{}", countWithout(all.first(first), otherSide) + (count > 0 ? 1 : 0),
                       count);
  };
  std::string text = fmt::format("@@ -{} +{} @@\n", range('+'), range('-'));
  for (const DiffLine& line : lines) {
    text.append(1, line.mark).append(line.text);
    if (!line.text.ends_with('\n')) text += "\n\\ No newline at end of file\n";
  }
  return text;
}

}  // namespace

std::string unifiedDiff(std::string_view oldName, std::string_view oldText,
                        std::string_view newName, std::string_view newText) {
  if (oldText == newText) return {};
  const auto label = [](std::string_view side, std::string_view name) {
    return name.empty() ? std::string("/dev/null") : fmt::format("{}/{}", side, name);
  };
  std::string text = fmt::format("--- {}\n+++ {}\n", label("a", oldName), label("b", newName));
  const std::vector<DiffLine> lines = compareLines(oldText, newText);
  for (size_t first = 0; first < lines.size(); ++first) {
    if (lines[first].mark == ' ') continue;
    size_t last = first;
    for (size_t i = first; i < lines.size() && i <= last + (2 * kContextLines) + 1; ++i) {
      if (lines[i].mark != ' ') last = i;
    }
    text += hunkOf(lines, first - std::min(first, kContextLines),
                   std::min(last + kContextLines + 1, lines.size()));
    first = last;
  }
  return text;
}

uint32_t lineBefore(std::string_view oldText, std::string_view newText, uint32_t line) {
  uint32_t oldLine = 0;
  uint32_t newLine = 0;
  for (const DiffLine& each : compareLines(oldText, newText)) {
    if (each.mark != '+') ++oldLine;
    if (each.mark != '-' && ++newLine == line) break;
  }
  return std::max(oldLine, 1U);
}

}  // namespace matiz::variant::rewrite
