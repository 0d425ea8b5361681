#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/terminal.hpp"

namespace matiz::report {

/// Columns as wide as their cells. Only cells of the last may hold colour codes.
class Table {
 public:
  struct Column {
    std::string title;
    bool isNumber = false;
  };

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
  /// A blank line, the titles and the rows, indented. Nothing without rows.
  std::string text(const TextStyle& style) const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace matiz::report
