#include "scene/file/node.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/suggest.hpp"

namespace matiz::scene::file {

Error Node::mismatch(std::string_view what) const {
  return place.error("'{}' takes {}", key.text, what);
}

const Node* Node::find(std::string_view name) const {
  if (kind != Kind::Table) throw mismatch("a table of keys");
  const auto found = std::find_if(children.begin(), children.end(),
                                  [&](const Node& child) { return child.key.text == name; });
  return found == children.end() ? nullptr : &*found;
}

void Node::allowKeys(std::initializer_list<std::span<const std::string_view>> lists) const {
  if (kind != Kind::Table) throw mismatch("a table of keys");
  std::vector<std::string_view> known;
  for (const auto& list : lists) known.insert(known.end(), list.begin(), list.end());
  for (const Node& child : children) {
    if (std::find(known.begin(), known.end(), child.key.text) != known.end()) continue;
    std::string hint = didYouMean(child.key.text, known);
    if (hint.empty()) hint = fmt::format("; the keys here are {}", fmt::join(known, ", "));
    throw child.key.place.error("unknown key '{}'{}", child.key.text, hint);
  }
}

std::span<const Node> Node::entries(std::string_view name) const {
  const Node* table = find(name);
  if (table == nullptr) return {};
  if (table->kind != Kind::Table) throw table->mismatch("a table of names");
  return table->children;
}

std::span<const Node> Node::items(std::string_view name) const {
  const Node* array = find(name);
  if (array == nullptr) return {};
  return array->kind == Kind::Array ? std::span(array->children) : std::span(array, 1);
}

const std::string& Node::text() const {
  if (kind != Kind::String || string.empty()) throw mismatch("some text in quotes");
  return string;
}

bool Node::flag() const {
  if (kind != Kind::Bool) throw mismatch("true or false");
  return value != 0;
}

double Node::number() const {
  if (kind != Kind::Number || !std::isfinite(value)) throw mismatch("a number");
  return value;
}

double Node::positive() const {
  if (number() <= 0) throw mismatch("a number above 0");
  return value;
}

int64_t Node::whole(int64_t least, int64_t most) const {
  if (kind != Kind::Number || value != std::trunc(value) || value < static_cast<double>(least) ||
      value > static_cast<double>(most)) {
    throw mismatch(fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<int64_t>(value);
}

std::vector<double> Node::numbers(size_t least, size_t most) const {
  if (kind != Kind::Array || children.size() < least || children.size() > most) {
    throw mismatch(least == most ? fmt::format("an array of {} numbers", most)
                                 : fmt::format("an array of {} to {} numbers", least, most));
  }
  std::vector<double> values;
  values.reserve(children.size());
  for (const Node& child : children) values.push_back(child.number());
  return values;
}

size_t Node::choice(std::span<const std::string_view> names) const {
  const auto found = std::find(names.begin(), names.end(), string);
  if (kind == Kind::String && found != names.end()) return found - names.begin();
  throw mismatch(fmt::format("one of \"{}\"{}", fmt::join(names, "\", \""),
                             kind == Kind::String ? didYouMean(string, names) : ""));
}

}  // namespace matiz::scene::file
