#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace matiz::report {

struct TextStyle {
  bool color = false;
};

enum class Emphasis : uint8_t { Strong, Faint, Good, Warning };

std::string paint(std::string_view text, Emphasis emphasis, const TextStyle& style);

/// The user's text with nothing left that a terminal would obey.
std::string printable(std::string_view text);

/// `file:line:column`, printable.
std::string spellPlace(const Location& at);

/// Whole lines of at most 100 columns. The first starts with `lead`, the others with as many
/// spaces.
std::string wrapped(std::string_view lead, std::string_view text);

/// A line of source, printable, without its indent, and cut short if it is long.
std::string clippedCode(std::string_view line, size_t columns = 70);

/// A bar `cells` long, in eighths of a cell.
std::string bar(double cells);

/// Three significant digits, and no exponent.
std::string milliseconds(double ms);

}  // namespace matiz::report
