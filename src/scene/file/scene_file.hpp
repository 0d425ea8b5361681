#pragma once

// `scene.toml`: several passes and their resources. docs/scene-file.md defines the format.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "scene/options.hpp"
#include "scene/scene.hpp"

namespace matiz::scene::file {

/// By its extension.
bool isSceneFile(const std::string& path);

/// What a scene needs of the device that will run it.
struct Host {
  bool filtersFloat32 = true;
  /// Runs a frame, and makes what that leaves for the next its initial contents. Without it there
  /// is no warm-up. Views keep it, so what it refers to must outlive the Scene.
  std::function<void(frame::Frame&)> advance;
};

struct Project;

/// A scene file with its shaders and meshes read, and `options` laid over its settings.
class SceneFile {
 public:
  SceneFile(const std::string& path, const Options& options);

  /// It has `assumedSize` where neither the file nor the options give one.
  Scene makeScene(frame::Extent assumedSize, const Host& host = {}) const;

  const std::vector<std::string>& filesRead() const;

 private:
  std::shared_ptr<const Project> project_;
};

}  // namespace matiz::scene::file
