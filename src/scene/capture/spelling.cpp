#include "scene/capture/spelling.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/utf8.hpp"
#include "base/words.hpp"

namespace matiz::scene::capture {
namespace {

constexpr size_t kMostLabelBytes = 200;

Error unsupported(const JsonValue& value) {
  return value.error(fmt::format("is '{}', which Matiz cannot replay", toLabel(value)));
}

}  // namespace

size_t positionAmong(const JsonValue& value, std::string_view names) {
  const std::vector<std::string_view> list = split(names, ' ');
  const auto found = std::ranges::find(list, value.text());
  if (found == list.end()) throw unsupported(value);
  return found - list.begin();
}

frame::Compare toCompare(const JsonValue& value) {
  return choice(value, "never less equal less-equal greater not-equal greater-equal always",
                frame::Compare::Always);
}

frame::VertexFormat toVertexFormat(const JsonValue& value) {
  using enum ir::Encoding;
  constexpr std::pair<std::string_view, ir::Encoding> kEncodings[] = {
      {"uint", Uint}, {"sint", Sint}, {"unorm", Unorm}, {"snorm", Snorm}, {"float", Float}};
  for (const auto& [prefix, encoding] : kEncodings) {
    if (!value.text().starts_with(prefix)) continue;
    for (const uint32_t bytes : {1, 2, 4}) {
      for (const uint32_t components : {1, 2, 3, 4}) {
        const std::string suffix = components > 1 ? fmt::format("x{}", components) : "";
        if (value.text() == fmt::format("{}{}{}", prefix, 8 * bytes, suffix)) {
          return {encoding, bytes, components};
        }
      }
    }
  }
  throw unsupported(value);
}

ir::TextureFormat toTextureFormat(const JsonValue& value) {
  using enum ir::TextureFormat;
  const std::string_view name = value.text();
  if (const auto known = ir::findTextureFormat(name)) return *known;
  const auto has = [&](std::string_view part) { return name.find(part) != name.npos; };
  if (name == "stencil8") return Depth24PlusStencil8;
  if (has("16unorm") || has("16snorm")) {
    if (name.starts_with("rgba")) return RGBA16Float;
    return name.starts_with("rg") ? RG16Float : R16Float;
  }
  if (has("bc6") || has("eac") || has("rgb9e5") || (has("bc") && has("snorm"))) return RGBA16Float;
  if (has("bc") || has("etc2") || has("astc")) return has("srgb") ? RGBA8UnormSrgb : RGBA8Unorm;
  throw unsupported(value);
}

std::string toLabel(const JsonValue& value) {
  std::string label;
  for (const char byte : value.text("")) {
    if (label.size() >= kMostLabelBytes && startsCharacter(byte)) break;
    const auto code = static_cast<unsigned char>(byte);
    // Terminals also obey U+0080 to U+009F.
    const bool isWideControl = label.ends_with('\xC2') && code < 0xA0;
    if (isWideControl) label.pop_back();
    label += code < 0x20 || code == 0x7F || isWideControl ? ' ' : byte;
  }
  return label;
}

}  // namespace matiz::scene::capture
