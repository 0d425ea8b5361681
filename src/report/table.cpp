#include "report/table.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace matiz::report {

std::string Table::text(const TextStyle& style) const {
  if (rows_.empty()) return "";
  std::vector<std::string> titles(columns_.size());
  std::vector<size_t> widths(columns_.size());
  for (size_t i = 0; i < columns_.size(); ++i) {
    titles[i] = columns_[i].title;
    widths[i] = characterCount(titles[i]);
    for (const auto& row : rows_) widths[i] = std::max(widths[i], characterCount(row[i]));
  }
  const auto line = [&](const std::vector<std::string>& cells) {
    std::string joined;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - characterCount(cells[i]), ' ');
      joined += "  " + (columns_[i].isNumber ? padding + cells[i] : cells[i] + padding);
    }
    return joined.substr(0, joined.find_last_not_of(' ') + 1);
  };
  std::string text = "\n" + paint(line(titles), Emphasis::Strong, style) + "\n";
  for (const auto& row : rows_) text += line(row) + "\n";
  return text;
}

}  // namespace matiz::report
