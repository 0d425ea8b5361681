#include "base/json/json_value.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace matiz {

JsonValue::JsonValue(const nlohmann::json* json, std::string path)
    : json_(json != nullptr && json->is_null() ? nullptr : json), path_(std::move(path)) {}

JsonValue JsonValue::element(size_t index) const {
  require(!*this || json_->is_array(), "an array");
  return {*this && index < json_->size() ? &(*json_)[index] : nullptr,
          fmt::format("{}[{}]", path_, index)};
}

JsonValue JsonValue::operator[](std::string_view key) const {
  require(!*this || json_->is_object(), "an object");
  const nlohmann::json* member = *this && json_->contains(key) ? &*json_->find(key) : nullptr;
  return {member, path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key)};
}

JsonValue JsonValue::at(const JsonValue& index) const {
  require(!*this || json_->is_array(), "an array");
  const size_t size = *this ? json_->size() : 0;
  const uint32_t i = index.whole();
  if (i >= size)
    throw index.error(fmt::format("is {}, out of range: there are {} {}", i, size, path_));
  return {&(*json_)[i], fmt::format("{}[{}]", path_, i)};
}

std::vector<JsonValue> JsonValue::elements() const {
  if (!*this) return {};
  require(json_->is_array(), "an array");
  std::vector<JsonValue> list;
  list.reserve(json_->size());
  for (const nlohmann::json& element : *json_) {
    list.emplace_back(&element, fmt::format("{}[{}]", path_, list.size()));
  }
  return list;
}

std::vector<std::string> JsonValue::keys() const {
  if (!*this) return {};
  require(json_->is_object(), "an object");
  std::vector<std::string> list;
  list.reserve(json_->size());
  for (auto member = json_->begin(); member != json_->end(); ++member) list.push_back(member.key());
  return list;
}

double JsonValue::number() const {
  require(*this && json_->is_number(), "a number");
  return json_->get<double>();
}

uint32_t JsonValue::whole() const {
  const double value = number();
  require(value >= 0 && value <= UINT32_MAX && value == std::trunc(value),
          "a whole number, 0 or more");
  return static_cast<uint32_t>(value);
}

int32_t JsonValue::integer(int32_t otherwise) const {
  const double value = number(otherwise);
  require(value >= INT32_MIN && value <= INT32_MAX && value == std::trunc(value), "a whole number");
  return static_cast<int32_t>(value);
}

bool JsonValue::isTrue() const {
  require(!*this || json_->is_boolean(), "true or false");
  return *this && json_->get<bool>();
}

std::string_view JsonValue::text() const {
  require(*this && json_->is_string(), "a string");
  return json_->get_ref<const std::string&>();
}

Error JsonValue::error(std::string_view complaint) const {
  return inputError("{} {}", path_.empty() ? "its JSON" : path_, complaint);
}

void JsonValue::require(bool isRight, std::string_view what) const {
  if (!isRight) throw error(*this ? fmt::format("must be {}", what) : "is missing");
}

}  // namespace matiz
