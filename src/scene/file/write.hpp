#pragma once

// Scene files as text, for shaders that have moved to another folder.

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "scene/options.hpp"

namespace matiz::scene::file {

/// From a path as the user gave it to that by which the new scene file reaches it.
using Relocation = std::function<std::string(const std::string&)>;

/// With its quotes.
std::string tomlString(std::string_view text);

/// A scene of one pass that runs `shaders` as `options` would. What those leave open stays open.
/// With no shaders, the mesh has its own materials.
std::string sceneFileFor(const std::string& name, std::span<const std::string> shaders,
                         const Options& options, const Relocation& relocate);

/// The text of a scene file, with each of its strings put through `relocate`.
std::string withPaths(std::string_view text, const Relocation& relocate);

}  // namespace matiz::scene::file
