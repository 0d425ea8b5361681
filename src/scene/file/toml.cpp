#include <algorithm>
#include <tuple>

#include <toml++/toml.h>

#include "base/limits.hpp"
#include "base/spaces.hpp"
#include "base/words.hpp"
#include "scene/file/node.hpp"

namespace matiz::scene::file {
namespace {

using SharedFile = std::shared_ptr<const SourceFile>;

Place placeOf(const SharedFile& file, const toml::source_region& region) {
  return {file, std::max(region.begin.line, 1U), std::max(region.begin.column, 1U)};
}

/// toml++ limits the nesting of brackets, but recurses along a dotted key of any length.
void checkDottedKeys(const SharedFile& file) {
  uint32_t line = 0;
  for (const std::string_view text : split(file->text, '\n')) {
    ++line;
    uint32_t dots = 0;
    for (const char c : text.substr(0, text.find('#'))) {
      dots = c == ',' ? 0 : dots + (c == '.' ? 1 : 0);
      if (dots > limits::kNesting) throw Place{file, line}.error("this key is nested too deeply");
    }
  }
}

/// Pasted spaces become plain ones, but not in strings, since the name of a file may have one.
std::string withPlainSpaces(std::string_view text) {
  std::string plain;
  char closer = 0;  // Of the string or comment that this is in.
  while (!text.empty()) {
    const char c = text.front();
    const size_t space = closer == 0 ? pastedSpaceLength(text) : 0;
    const std::string_view taken =
        text.substr(0, closer == '"' && c == '\\' ? 2 : std::max<size_t>(space, 1));
    plain += space == 0 ? taken : " ";
    text.remove_prefix(taken.size());
    if (c == closer) {
      closer = 0;
    } else if (closer == 0 && (c == '"' || c == '\'' || c == '#')) {
      closer = c == '#' ? '\n' : c;
    }
  }
  return plain;
}

Node convert(const SharedFile& file, const toml::node& from, const Name& key, uint32_t depth) {
  using Kind = Node::Kind;
  Node node{.kind = Kind::Date, .key = key, .place = placeOf(file, from.source())};
  if (depth > limits::kNesting) throw node.place.error("this value is nested too deeply");
  if (const toml::table* table = from.as_table()) {
    node.kind = Kind::Table;
    for (const auto& [name, child] : *table) {
      const Name childKey{std::string(name.str()), placeOf(file, name.source())};
      node.children.push_back(convert(file, child, childKey, depth + 1));
    }
    std::sort(node.children.begin(), node.children.end(), [](const Node& a, const Node& b) {
      return std::tie(a.key.place.line, a.key.place.column) <
             std::tie(b.key.place.line, b.key.place.column);
    });
  } else if (const toml::array* array = from.as_array()) {
    node.kind = Kind::Array;
    for (const toml::node& item : *array) {
      node.children.push_back(convert(file, item, key, depth + 1));
    }
  } else if (const auto* string = from.as_string()) {
    node.kind = Kind::String;
    node.string = string->get();
  } else if (const auto* flag = from.as_boolean()) {
    node.kind = Kind::Bool;
    node.value = flag->get() ? 1 : 0;
  } else if (const auto* integer = from.as_integer()) {
    node.kind = Kind::Number;
    node.value = static_cast<double>(integer->get());
    node.string = std::to_string(integer->get());
  } else if (const auto* real = from.as_floating_point()) {
    node.kind = Kind::Number;
    node.value = real->get();
    node.string = fmt::format("{:#}", node.value);
  }
  return node;
}

}  // namespace

Node parseToml(SourceFile file) {
  file.text = withPlainSpaces(file.text);
  const auto shared = std::make_shared<const SourceFile>(std::move(file));
  checkDottedKeys(shared);
  try {
    return convert(shared, toml::parse(shared->text), {}, 0);
  } catch (const toml::parse_error& error) {
    std::string_view message = error.description();
    if (constexpr std::string_view kLead = "Error while parsing "; message.starts_with(kLead)) {
      message.remove_prefix(kLead.size());
    }
    const char* hint =
        message.ends_with("saw ','") ? "; write 1.5 with a point, and a list as [1, 5]" : "";
    throw placeOf(shared, error.source()).error("bad TOML {}{}", message, hint);
  }
}

}  // namespace matiz::scene::file
