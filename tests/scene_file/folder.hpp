#pragma once

#include <string>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "scene/file/scene_file.hpp"
#include "study/advance.hpp"
#include "support/temp_folder.hpp"

namespace matiz::scene::file {

inline Host hostOn(device::Device& device) {
  return {device.info().filtersFloat32,
          [&device](frame::Frame& frame) { study::advance(device, frame, {}); }};
}

/// A folder with a few shaders, in which a test writes its scene. The screen is 8x4.
class SceneFolder {
 protected:
  SceneFolder() {
    fragment("fill.frag", "uniform vec4 tint;", "color = tint;");
    fragment("copy.frag", "uniform sampler2D source; uniform vec2 resolution;",
             "color = texture(source, gl_FragCoord.xy / resolution);");
    // A strip of four vertices covers the screen from its left edge to clip x = `right`.
    folder.write("band.vert", R"(#version 300 es
      uniform float right, z;
      void main() {
        gl_Position = vec4(gl_VertexID % 2 == 0 ? -1.0 : right, float(gl_VertexID & 2) - 1.0, z, 1);
      })");
  }

  void fragment(const std::string& name, const std::string& globals,
                const std::string& body) const {
    folder.write(name, fmt::format("#version 300 es\nprecision highp float;\n{}\n"
                                   "layout(location = 0) out vec4 color;\nvoid main() {{ {} }}\n",
                                   globals, body));
  }

  /// `text` starts on line 2.
  Scene load(const std::string& text, const Host& host = {}) const {
    return SceneFile(folder.write("scene.toml", "version = 1\n" + text), options)
        .makeScene({8, 4}, host);
  }

  test::TempFolder folder;
  Options options;
};

}  // namespace matiz::scene::file
