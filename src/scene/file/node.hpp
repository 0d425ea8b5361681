#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/file/place.hpp"

namespace matiz::scene::file {

/// A TOML value. Asking it for what it is not is an input Error at its place.
struct Node {
  enum class Kind : uint8_t { Table, Array, String, Number, Bool, Date };

  Kind kind = Kind::Table;
  Name key;  ///< The items of an array have the array's.
  Place place;
  std::string string;  ///< For a number, a spelling in which 2.0 stays a float.
  double value = 0;
  std::vector<Node> children;  ///< In the order of the file.

  /// "'key' takes `what`".
  Error mismatch(std::string_view what) const;

  /// Null if the table has no such key.
  const Node* find(std::string_view name) const;
  /// Refuses any other key, and names the nearest.
  void allowKeys(std::initializer_list<std::span<const std::string_view>> lists) const;
  /// Those of the table at `name`, if there is one.
  std::span<const Node> entries(std::string_view name) const;
  /// Those of the array at `name`. A lone value is an array of one.
  std::span<const Node> items(std::string_view name) const;

  const std::string& text() const;
  Name name() const { return {text(), place}; }
  bool flag() const;
  double number() const;
  double positive() const;
  int64_t whole(int64_t least, int64_t most) const;
  /// An array of `least` to `most` numbers.
  std::vector<double> numbers(size_t least, size_t most) const;
  /// The position of this string among `names`.
  size_t choice(std::span<const std::string_view> names) const;
};

/// The root table. Syntax errors are input Errors.
Node parseToml(SourceFile file);

}  // namespace matiz::scene::file
