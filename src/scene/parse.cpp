#include "scene/parse.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "base/words.hpp"

namespace matiz::scene {
namespace {

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

template <class Number, class... Base>
std::optional<Number> parseWhole(std::string_view text, Base... base) {
  Number value{};
  const char* begin = std::to_address(text.begin());
  const char* end = std::to_address(text.end());
  const std::from_chars_result result = std::from_chars(begin, end, value, base...);
  if (result.ec != std::errc() || result.ptr != end) return {};
  return value;
}

frame::Extent parseExtent(std::string_view text, size_t mostSides) {
  const std::string lower = lowerCase(text);
  std::vector<uint32_t> sides;
  for (const std::string_view side : split(lower, 'x')) {
    sides.push_back(parseWhole<uint32_t>(trim(side)).value_or(0));
  }
  const auto isSide = [](uint32_t side) { return side >= 1 && side <= limits::kTextureSide; };
  if (sides.size() < 2 || sides.size() > mostSides ||
      !std::all_of(sides.begin(), sides.end(), isSide)) {
    throw inputError("'{}' is not a size; write it as 1920x1080, with each side from 1 to {}", text,
                     limits::kTextureSide);
  }
  return {sides[0], sides[1], sides.size() > 2 ? sides[2] : 1};
}

std::pair<std::string, std::string_view> parseAssignment(std::string_view text,
                                                         std::string_view form) {
  const size_t equals = text.find('=');
  if (equals == text.npos || equals == 0 || equals + 1 == text.size()) {
    throw inputError("'{}' is not of the form {}", text, form);
  }
  return {std::string(trim(text.substr(0, equals))), text.substr(equals + 1)};
}

Pattern parsePattern(std::string_view text) {
  if (const size_t comma = text.find(','); comma != text.npos) {
    throw inputError("'{}' is none of nearest, linear, mipmap, clamp and repeat",
                     text.substr(comma + 1));
  }
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() > 3) throw inputError("'{}' is not of the form {}:WxH:FORMAT", text, parts[0]);
  return {parts[0] == "noise" ? Pattern::Kind::Noise : Pattern::Kind::Smooth,
          parseExtent(parts[1], 3),
          parts.size() == 3 ? parseFormat(parts[2]) : ir::TextureFormat::RGBA8Unorm};
}

bool applySamplerWord(std::string_view word, TextureSetting& setting) {
  if (word == "nearest") {
    setting.filtering = Filtering::Nearest;
  } else if (word == "linear") {
    setting.filtering = Filtering::Linear;
  } else if (word == "mipmap") {
    setting.filtering = Filtering::Mipmap;
  } else if (word == "clamp" || word == "repeat") {
    setting.wrap = word == "clamp" ? frame::Wrap::Clamp : frame::Wrap::Repeat;
  } else {
    return false;
  }
  return true;
}

}  // namespace

double parseNumber(std::string_view text) {
  std::string_view digits = trim(text);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  const std::optional<double> value = parseWhole<double>(digits);
  if (!value || !std::isfinite(*value)) {
    throw inputError("'{}' is not a number such as 2, -0.5 or 1e-3", text);
  }
  return *value;
}

uint32_t parseUnsigned(std::string_view text) {
  const std::string digits = lowerCase(trim(text));
  int base = 10;
  if (digits.starts_with("0x")) base = 16;
  if (digits.starts_with("0b")) base = 2;
  const std::optional<uint32_t> value =
      parseWhole<uint32_t>(digits.substr(base == 10 ? 0 : 2), base);
  if (!value) throw inputError("'{}' is not a whole number from 0 to {}", text, UINT32_MAX);
  return *value;
}

uint64_t parseByteCount(std::string_view text) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"", 1},     {"b", 1},        {"kb", 1e3},     {"mb", 1e6},
      {"gb", 1e9}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}};
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<double> count = parseWhole<double>(text.substr(0, digits));
  const std::string unit = lowerCase(trim(text.substr(digits)));
  for (const auto& [name, bytes] : kUnits) {
    if (count && unit == name && *count * bytes < 0x1p63)
      return static_cast<uint64_t>(*count * bytes);
  }
  throw inputError("'{}' is not an amount of memory; write it as 256MB, 1.5GiB or in bytes", text);
}

frame::Extent parseSize(std::string_view text) {
  return parseExtent(text, 2);
}

ir::TextureFormat parseFormat(std::string_view text) {
  if (const auto format = ir::findTextureFormat(lowerCase(text))) return *format;
  std::vector<std::string_view> names;
  for (const ir::FormatInfo& format : ir::textureFormats()) names.push_back(format.name);
  throw inputError("'{}' is not a WebGPU format such as rgba8unorm or rgba16float{}", text,
                   didYouMean(text, names));
}

glsl::Define parseDefine(std::string_view text) {
  const size_t equals = text.find('=');
  if (text.empty() || equals == 0) throw inputError("'{}' is not of the form NAME[=VALUE]", text);
  if (equals == text.npos) return {std::string(text)};
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

UniformSetting parseUniformSetting(std::string_view text) {
  const auto [name, list] = parseAssignment(text, "NAME=V[,V...]");
  UniformSetting setting{name};
  for (const std::string_view part : split(list, ',')) {
    const std::string_view value = trim(part);
    if (value == "true" || value == "false") {
      setting.values.push_back(value == "true" ? 1 : 0);
    } else {
      setting.values.push_back(parseNumber(value));
    }
  }
  return setting;
}

TextureSetting parseTextureSetting(std::string_view text) {
  auto [name, source] = parseAssignment(text, "NAME=FILE or NAME=noise:WxH:FORMAT");
  TextureSetting setting{name};
  // From the end, since a file's name may have commas of its own.
  for (size_t comma = source.rfind(',');
       comma != source.npos && applySamplerWord(trim(source.substr(comma + 1)), setting);
       comma = source.rfind(',')) {
    source = source.substr(0, comma);
  }
  if (source.starts_with("noise:") || source.starts_with("smooth:")) {
    setting.pattern = parsePattern(source);
  } else {
    setting.file = source;
  }
  return setting;
}

BufferSetting parseBufferSetting(std::string_view text) {
  constexpr std::string_view kForm = "NAME=FILE, NAME=zeros:N or NAME=random:N[:MIN:MAX]";
  const auto [name, source] = parseAssignment(text, kForm);
  const bool isRandom = source.starts_with("random:");
  if (!isRandom && !source.starts_with("zeros:"))
    return {.name = name, .file = std::string(source)};

  const std::vector<std::string_view> parts = split(source, ':');
  if (parts.size() != 2 && !(isRandom && parts.size() == 4)) {
    throw inputError("'{}' is not of the form {}", text, kForm);
  }
  BufferSetting setting{.name = name,
                        .kind = isRandom ? BufferSetting::Kind::Random : BufferSetting::Kind::Zeros,
                        .elements = parseUnsigned(parts[1])};
  if (setting.elements == 0) throw inputError("'{}' needs at least one element", name);
  if (parts.size() == 4) {
    const std::array range{parseNumber(parts[2]), parseNumber(parts[3])};
    if (range[0] > range[1]) throw inputError("in '{}', MIN is greater than MAX", text);
    setting.range = range;
  }
  return setting;
}

std::array<uint32_t, 3> parseWorkgroups(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  std::array<uint32_t, 3> counts{1, 1, 1};
  for (size_t i = 0; i < parts.size(); ++i) {
    const uint32_t count = parseWhole<uint32_t>(trim(parts[i])).value_or(0);
    if (i >= counts.size() || count == 0 || count > kMostWorkgroups) {
      throw inputError("'{}' is not of the form X,Y,Z, with each from 1 to {}", text,
                       kMostWorkgroups);
    }
    counts[i] = count;
  }
  return counts;
}

std::string toString(frame::Extent size) {
  const std::string sides = fmt::format("{}x{}", size.width, size.height);
  return size.depth == 1 ? sides : fmt::format("{}x{}", sides, size.depth);
}

}  // namespace matiz::scene
