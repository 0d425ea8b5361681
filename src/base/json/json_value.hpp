#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "matiz/error.hpp"

namespace matiz {

/// A place in a file's JSON, which may be absent, as null is. A value of the wrong type, or an
/// absent one with no default, is an input Error that names the place.
class JsonValue {
 public:
  JsonValue(const nlohmann::json* json, std::string path);

  explicit operator bool() const { return json_ != nullptr; }
  /// Such as `meshes[0].primitives[1].indices`.
  const std::string& path() const { return path_; }

  JsonValue operator[](std::string_view key) const;
  /// Absent past the end of the array.
  JsonValue element(size_t index) const;
  /// The element of this array that `index` refers to.
  JsonValue at(const JsonValue& index) const;
  // Empty where it is absent.
  std::vector<JsonValue> elements() const;
  std::vector<std::string> keys() const;

  double number() const;
  double number(double otherwise) const { return *this ? number() : otherwise; }
  uint32_t whole() const;
  uint32_t whole(uint32_t otherwise) const { return *this ? whole() : otherwise; }
  int32_t integer(int32_t otherwise) const;
  bool isTrue() const;
  std::string_view text() const;
  std::string_view text(std::string_view otherwise) const { return *this ? text() : otherwise; }

  template <size_t N>
  std::array<double, N> numbers(std::array<double, N> otherwise) const {
    if (!*this) return otherwise;
    const std::vector<JsonValue> list = elements();
    if (list.size() != N) throw error("must have " + std::to_string(N) + " numbers");
    for (size_t i = 0; i < N; ++i) otherwise[i] = list[i].number();
    return otherwise;
  }

  /// `complaint` follows the path: "is missing".
  Error error(std::string_view complaint) const;

 private:
  void require(bool isRight, std::string_view what) const;

  const nlohmann::json* json_;
  std::string path_;
};

}  // namespace matiz
