#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "study/check/check.hpp"
#include "support/temp_folder.hpp"

namespace matiz::study::check {

/// Checks shaders and scenes that a test writes, at 32x32 unless it says otherwise.
class Checked : public testing::Test {
 protected:
  /// Each finding that is not silenced, as "code:line:severity". `name` is a shader or a scene
  /// file.
  std::vector<std::string> run(const std::string& name, const std::string& text);

  /// A `mainImage(out vec4 c, vec2 p)` whose body starts on line 2, or on line 3 after `before`.
  std::vector<std::string> image(const std::string& body, const std::string& before = "");
  /// A GLSL ES 3.00 vertex shader after its `#version`, with a fragment shader that shows `shade`.
  std::vector<std::string> vertex(const std::string& text);

  /// The first finding of the last run.
  const Finding& first() const { return found.at(0); }

  test::TempFolder folder;
  scene::Options options{.size = frame::Extent{32, 32}};
  sim::Options simulation;

  scene::Scene scene;
  Count counts;
  std::vector<Finding> found;
};

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

}  // namespace matiz::study::check
