#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/module.hpp"
#include "scene/options.hpp"
#include "scene/scene.hpp"

namespace matiz::scene {

/// The shaders of one input, read and linked.
struct Sources {
  std::string name;  ///< The file's stem.
  std::string path;  ///< Of the fragment shader, if there is one.
  ir::Module module;
  bool hasAddedVertex = false;  ///< Its vertex stage is a full-screen triangle of our making.
  std::vector<std::string> filesRead;  ///< Included files too.
  std::vector<Assumption> assumed;     ///< Macros.
  Origin origin;
};

/// Reads one shader, or a vertex and a fragment shader, in GLSL or WGSL. A `mainImage` shader gains
/// a vertex stage.
Sources readSources(std::span<const std::string> paths, const SourceOptions& options = {});

/// Reads the stages of `origin`, whose text need not be on disk.
Sources readSources(const Origin& origin);

/// `paths`, and where that is one stage of a pair, the other that sits beside it under its stem.
std::vector<std::string> withOtherStage(std::span<const std::string> paths);

/// The file's name without its folder and extensions.
std::string shaderName(const std::string& path);

/// The shaders of a folder in name order, each as the one or two paths that it is made of.
std::vector<std::vector<std::string>> listShaders(const std::string& folder);

}  // namespace matiz::scene
