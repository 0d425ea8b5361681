#pragma once

#include <span>

#include "scene/file/description.hpp"
#include "scene/file/node.hpp"

namespace matiz::scene::file {

/// One `[[pass]]`, which may draw the scene's named `meshes`.
PassSpec readPass(const Node& table, std::span<const MeshSpec> meshes);

}  // namespace matiz::scene::file
