#include "base/encoding.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/utf8.hpp"

namespace matiz {
namespace {

using namespace std::string_view_literals;

constexpr char32_t kReplacement = 0xFFFD;

struct WideEncoding {
  std::string_view mark;
  bool bigEndian;

  size_t unitBytes() const { return mark.size(); }
};

// UTF-32 comes first, since its little-endian mark starts with UTF-16's.
constexpr std::array<WideEncoding, 4> kWideEncodings{{
    {"\xFF\xFE\0\0"sv, false},
    {"\0\0\xFE\xFF"sv, true},
    {"\xFF\xFE"sv, false},
    {"\xFE\xFF"sv, true},
}};

void appendUtf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int trailing = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>((0xFF80 >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
  }
}

char32_t unitAt(std::string_view bytes, size_t offset, const WideEncoding& encoding) {
  char32_t unit = 0;
  for (size_t i = 0; i < encoding.unitBytes(); ++i) {
    const size_t position = encoding.bigEndian ? i : encoding.unitBytes() - 1 - i;
    unit = (unit << 8) | static_cast<unsigned char>(bytes[offset + position]);
  }
  return unit;
}

/// Text that is mostly ASCII shows its encoding by where the zeros are.
bool looksLike(std::string_view bytes, const WideEncoding& encoding) {
  if (bytes.empty() || bytes.size() % encoding.unitBytes() != 0) return false;
  const size_t units = std::min<size_t>(bytes.size() / encoding.unitBytes(), 1024);
  size_t ascii = 0;
  for (size_t i = 0; i < units; ++i) {
    const char32_t unit = unitAt(bytes, i * encoding.unitBytes(), encoding);
    ascii += unit >= '\t' && unit < 0x7F ? 1 : 0;
  }
  return ascii * 2 > units;
}

std::string fromWide(std::string_view bytes, const WideEncoding& encoding) {
  const size_t step = encoding.unitBytes();
  std::string text;
  for (size_t at = 0; at + step <= bytes.size(); at += step) {
    char32_t code = unitAt(bytes, at, encoding);
    if (code >> 10 == 0xD800 >> 10 && at + (2 * step) <= bytes.size()) {
      const char32_t low = unitAt(bytes, at + step, encoding);
      if (low >> 10 == 0xDC00 >> 10) {
        code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
        at += step;
      }
    }
    const bool isCharacter = code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
    appendUtf8(text, isCharacter ? code : kReplacement);
  }
  return text;
}

/// The length of the well-formed sequence that `bytes` starts with, or 0.
size_t utf8Length(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0x80) return 1;
  const size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (lead < 0xC2 || lead > 0xF4 || bytes.size() < length) return 0;
  if (std::any_of(bytes.begin() + 1, bytes.begin() + length, startsCharacter)) return 0;
  const auto second = static_cast<unsigned char>(bytes[1]);
  const bool isOverlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool isNoCharacter = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  return isOverlong || isNoCharacter ? 0 : length;
}

/// Byte by byte, since a file that two editors have saved can hold both UTF-8 and Latin-1.
std::string fromNarrow(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const size_t ascii =
        std::ranges::find_if(bytes, [](unsigned char c) { return c >= 0x80; }) - bytes.begin();
    const size_t length = ascii != 0 ? ascii : utf8Length(bytes);
    if (length == 0) appendUtf8(text, static_cast<unsigned char>(bytes[0]));
    text += bytes.substr(0, length);
    bytes.remove_prefix(std::max<size_t>(length, 1));
  }
  return text;
}

std::string toUtf8(std::string_view bytes) {
  for (const WideEncoding& encoding : kWideEncodings) {
    if (bytes.starts_with(encoding.mark)) return fromWide(bytes, encoding);
  }
  for (const WideEncoding& encoding : kWideEncodings) {
    if (looksLike(bytes, encoding)) return fromWide(bytes, encoding);
  }
  return fromNarrow(bytes);
}

}  // namespace

std::optional<std::string> decodeText(std::string_view bytes) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  std::string text = toUtf8(bytes);
  while (text.starts_with(kMark)) text.erase(0, kMark.size());
  // A dumped C string ends in NUL, and a DOS file in Ctrl-Z.
  text.erase(text.find_last_not_of("\0\x1A"sv) + 1);
  if (text.find('\0') != std::string::npos) return {};
  return text;
}

}  // namespace matiz
