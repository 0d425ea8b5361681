#include "scene/mesh/formats/gltf_value.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace matiz::scene::mesh::formats {

GltfValue GltfValue::operator[](std::string_view key) const {
  require(!*this || json_->is_object(), "an object");
  const nlohmann::json* member = *this && json_->contains(key) ? &*json_->find(key) : nullptr;
  return {member, path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key)};
}

GltfValue GltfValue::at(const GltfValue& index) const {
  require(!*this || json_->is_array(), "an array");
  const size_t size = *this ? json_->size() : 0;
  const uint32_t i = index.whole();
  if (i >= size)
    throw index.error(fmt::format("is {}, out of range: there are {} {}", i, size, path_));
  return {&(*json_)[i], fmt::format("{}[{}]", path_, i)};
}

std::vector<GltfValue> GltfValue::elements() const {
  if (!*this) return {};
  require(json_->is_array(), "an array");
  std::vector<GltfValue> list;
  list.reserve(json_->size());
  for (const nlohmann::json& element : *json_) {
    list.emplace_back(&element, fmt::format("{}[{}]", path_, list.size()));
  }
  return list;
}

std::vector<std::string> GltfValue::keys() const {
  if (!*this) return {};
  require(json_->is_object(), "an object");
  std::vector<std::string> list;
  list.reserve(json_->size());
  for (auto member = json_->begin(); member != json_->end(); ++member) list.push_back(member.key());
  return list;
}

double GltfValue::number() const {
  require(*this && json_->is_number(), "a number");
  return json_->get<double>();
}

uint32_t GltfValue::whole() const {
  const double value = number();
  require(value >= 0 && value <= UINT32_MAX && value == std::trunc(value),
          "a whole number, 0 or more");
  return static_cast<uint32_t>(value);
}

bool GltfValue::isTrue() const {
  require(!*this || json_->is_boolean(), "true or false");
  return *this && json_->get<bool>();
}

std::string_view GltfValue::text() const {
  require(*this && json_->is_string(), "a string");
  return json_->get_ref<const std::string&>();
}

Error GltfValue::error(std::string_view complaint) const {
  return inputError("{} {}", path_.empty() ? "its JSON" : path_, complaint);
}

void GltfValue::require(bool isRight, std::string_view what) const {
  if (!isRight) throw error(*this ? fmt::format("must be {}", what) : "is missing");
}

}  // namespace matiz::scene::mesh::formats
