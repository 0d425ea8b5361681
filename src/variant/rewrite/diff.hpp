#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace matiz::variant::rewrite {

/// As `diff -u` writes it, for `patch -p1` and `git apply`. Empty if nothing differs. An empty name
/// stands for a file that is not there.
std::string unifiedDiff(std::string_view oldName, std::string_view oldText,
                        std::string_view newName, std::string_view newText);

/// The line of `oldText` that a line of `newText` is, or that it stands in place of.
uint32_t lineBefore(std::string_view oldText, std::string_view newText, uint32_t line);

}  // namespace matiz::variant::rewrite
