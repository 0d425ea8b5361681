#include "emit/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>

namespace matiz::emit {

void appendFloat(std::string& text, float value) {
  const float size = std::abs(value);
  if (size == std::numeric_limits<float>::max()) {
    // The usual 3.4028235e38 is out of range for a compiler that reads it as a double first.
    text += value < 0 ? "-3.4028234e38" : "3.4028234e38";
    return;
  }
  if (size < 1e6F && size == static_cast<float>(static_cast<uint32_t>(size))) {
    // Most literals are small whole numbers, which need no search for their shortest digits.
    if (std::signbit(value)) text += '-';
    text += std::to_string(static_cast<uint32_t>(size));
    text += ".0";
    return;
  }
  const bool isPlain = size >= 1e-4F && size < 1e8F;
  std::array<char, 32> buffer;
  const char* end =
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                    isPlain ? std::chars_format::fixed : std::chars_format::scientific)
          .ptr;
  const std::string_view digits(buffer.data(), end);
  if (isPlain) {
    text += digits;
    if (digits.find('.') == std::string_view::npos) text += ".0";
    return;
  }
  const size_t sign = digits.find('e') + 1;
  text += digits.substr(0, digits[sign] == '-' ? sign + 1 : sign);
  text += digits.substr(digits.find_first_not_of('0', sign + 1));
}

double literalAsDouble(float value) {
  std::string text;
  appendFloat(text, value);
  double wide = 0;
  std::from_chars(text.data(), text.data() + text.size(), wide);
  return wide;
}

}  // namespace matiz::emit
