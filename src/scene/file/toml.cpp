#include <algorithm>
#include <tuple>

#include <toml++/toml.h>

#include "base/limits.hpp"
#include "base/spaces.hpp"
#include "scene/file/node.hpp"

namespace matiz::scene::file {
namespace {

using SharedFile = std::shared_ptr<const SourceFile>;

Place placeOf(const SharedFile& file, const toml::source_region& region) {
  return {file, std::max(region.begin.line, 1U), std::max(region.begin.column, 1U)};
}

/// The length of the string or comment that `text` starts with, or else 0.
size_t quotedLength(std::string_view text) {
  const char mark = text.front();
  if (mark == '#') return std::min(text.find('\n'), text.size());
  if (mark != '"' && mark != '\'') return 0;
  const bool hasLines = text.starts_with(std::string(3, mark));
  const std::string_view quotes = text.substr(0, hasLines ? 3 : 1);
  size_t at = quotes.size();
  while (at < text.size() && !text.substr(at).starts_with(quotes)) {
    if (!hasLines && text[at] == '\n') return at;
    at += mark == '"' && text[at] == '\\' ? 2 : 1;
  }
  // One of several lines may end in quotes of its own.
  return std::min(hasLines ? text.find_first_not_of(mark, at) : at + 1, text.size());
}

/// toml++ limits the nesting of brackets, but recurses along a dotted key of any length.
void checkDottedKeys(const SharedFile& file) {
  uint32_t dots = 0;
  for (std::string_view rest = file->text; !rest.empty();) {
    const char c = rest.front();
    dots = c == ',' || c == '\n' ? 0 : dots + (c == '.' ? 1 : 0);
    if (dots > limits::kNesting) {
      const std::string before = file->text.substr(0, file->text.size() - rest.size());
      const auto line = static_cast<uint32_t>(std::count(before.begin(), before.end(), '\n'));
      throw Place{file, line + 1}.error("this key is nested too deeply");
    }
    rest.remove_prefix(std::max<size_t>(quotedLength(rest), 1));
  }
}

/// Pasted spaces become plain ones, but not in strings, since the name of a file may have one.
std::string withPlainSpaces(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const size_t space = pastedSpaceLength(text);
    const std::string_view taken = text.substr(0, std::max({space, quotedLength(text), size_t{1}}));
    plain += space == 0 ? taken : " ";
    text.remove_prefix(taken.size());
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
