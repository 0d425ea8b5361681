#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace matiz::scene::mesh::formats {

template <class T>
T loadBinary(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(T)> copy{};
  std::memcpy(copy.data(), bytes, sizeof(T));
  if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<T>(copy);
}

/// Reads a file from front to back, as words between white space or as binary numbers.
class Scanner {
 public:
  explicit Scanner(const SourceFile& file) : file_(file), rest_(file.text) {}

  /// Empty at the end of the file.
  std::string_view word();
  double number();
  /// Goes on after the next line break.
  void skipLine();

  template <class T>
  T binary(std::endian order = std::endian::little) {
    return loadBinary<T>(&take(sizeof(T)).front(), order);
  }
  std::string_view take(size_t bytes);
  size_t remaining() const { return rest_.size(); }

  /// An input error at the last word.
  Error error(std::string message) const;

 private:
  const SourceFile& file_;
  std::string_view rest_;
  std::string_view lastWord_ = rest_.substr(0, 0);
};

}  // namespace matiz::scene::mesh::formats
