#pragma once

// The values that several tables of a scene file have in common.

#include <span>

#include "scene/file/description.hpp"
#include "scene/file/node.hpp"

namespace matiz::scene::file {

using Key = std::string_view;

constexpr Key kSizingKeys[] = {"size", "scale", "format"};
constexpr Key kSamplingKeys[] = {"filter", "wrap", "compare"};

// Each in the order of its enumerators.
constexpr Key kFilters[] = {"nearest", "linear", "mipmap"};
constexpr Key kWraps[] = {"clamp", "repeat", "mirror"};
constexpr Key kCulls[] = {"none", "front", "back"};

/// `names` are in the order of the enumerators.
template <class Enum>
std::optional<Enum> readChoice(const Node& table, Key key, std::span<const Key> names) {
  const Node* node = table.find(key);
  if (node == nullptr) return {};
  return static_cast<Enum>(node->choice(names));
}

/// `name`, taken from the folder of the scene file, which need not have it.
std::string pathOf(const Name& name);
/// The same for a file that must exist.
std::string existingFile(const Name& name);
std::vector<std::string> readFiles(const Node& table, Key key);

frame::Extent readSize(const Node& node, size_t mostSides);
std::optional<Sizing> readSizing(const Node& table);
std::optional<ir::TextureFormat> readFormat(const Node& table);
frame::Compare readCompare(const Node& node);
Sampling readSampling(const Node& table);
std::vector<glsl::Define> readDefines(const Node& table);
/// Tables and arrays of tables become paths, such as `lights[1].color`.
std::vector<UniformSpec> readUniforms(const Node& table);
/// A file's name, `sphere`, `plane`, or a table with a transform.
MeshSpec readMesh(const Node& node);

}  // namespace matiz::scene::file
