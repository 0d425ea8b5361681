#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace matiz {

/// Of ASCII letters, whatever the locale.
std::string lowerCase(std::string_view text);

/// The parts between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

/// An identifier as lower-case words, however it was spelled: `u_texelSize2` is "texel", "size".
/// Digits are left out, and so is a prefix that only tells what kind of variable it is.
class Words {
 public:
  explicit Words(std::string_view identifier);

  // Both take a list separated by spaces.
  /// Whether one of the words is in the list.
  bool hasAny(std::string_view list) const;
  /// Whether all the words, run together, are in the list.
  bool isAny(std::string_view list) const;

 private:
  std::vector<std::string> words_;
};

}  // namespace matiz
