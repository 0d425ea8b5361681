#pragma once

// The cameras and uniform values of a pass in one view.

#include <optional>
#include <vector>

#include "scene/file/project.hpp"

namespace matiz::scene::file {

struct Lens {
  mesh::Camera camera;
  double aspect = 1;
  bool isGuessed = false;
};

class Settings {
 public:
  /// `view` may be null.
  Settings(const Project& project, const ViewSpec* view, frame::Extent screen)
      : project_(project), view_(view), screen_(screen) {}

  /// The camera whose matrices the pass's well-known uniforms get, if it has one.
  std::optional<Lens> lensOf(const Pass& pass) const;

  /// The scene's, the pass's, the view's and the options', in that order.
  std::vector<UniformSetting> uniformsOf(const Pass& pass) const;

 private:
  const CameraSpec* findCamera(std::string_view name) const;
  Lens lens(const Name& name) const;
  std::vector<double> cameraValue(const UniformSpec& uniform, ir::Coordinates coordinates) const;

  const Project& project_;
  const ViewSpec* view_;
  frame::Extent screen_;
};

/// That of its first attachment or storage texture, or else its own, or else the screen's.
Sizing sizingOfPass(const Project& project, const Pass& pass);

}  // namespace matiz::scene::file
