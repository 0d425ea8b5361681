#include "report/page/library.hpp"

namespace matiz::report::page {

std::string toText(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

size_t Pool::add(Json item) {
  const auto [known, isNew] = indices_.try_emplace(toText(item), items_.size());
  if (isNew) items_.push_back(std::move(item));
  return known->second;
}

Json Library::store(std::span<const std::byte> bytes, size_t stride) {
  std::string kept(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  for (size_t i = kept.size(); stride > 0 && i-- > stride;) {
    kept[i] = static_cast<char>(kept[i] - kept[i - stride]);
  }
  const auto at = [&](size_t offset) -> Json {
    return {{"offset", offset}, {"length", kept.size()}, {"stride", stride}};
  };
  const size_t hash = std::hash<std::string>{}(kept);
  for (auto [known, end] = offsetsByHash_.equal_range(hash); known != end; ++known) {
    if (bytes_.compare(known->second, kept.size(), kept) == 0) return at(known->second);
  }
  offsetsByHash_.emplace(hash, bytes_.size());
  bytes_ += kept;
  return at(bytes_.size() - kept.size());
}

std::string Library::pack(Json root) const {
  root["shaders"] = shaders.items();
  root["pipelines"] = pipelines.items();
  root["textures"] = textures.items();
  root["buffers"] = buffers.items();
  root["samplers"] = samplers.items();
  root["bindings"] = bindings.items();
  root["geometries"] = geometries.items();
  root["steps"] = steps.items();
  const std::string text = toText(root);
  std::string packed;
  for (const int shift : {0, 8, 16, 24}) packed += static_cast<char>(text.size() >> shift);
  return packed + text + bytes_;
}

}  // namespace matiz::report::page
