#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "scene/load.hpp"
#include "scene/parse.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace matiz::scene {

class SceneTest : public testing::Test {
 protected:
  SceneTest() { options.size = {8, 4}; }

  static std::string es300(const std::string& body) {
    return "#version 300 es\nprecision highp float;\n" + body;
  }

  /// A fragment shader with these declarations that writes `color`.
  static std::string shader(const std::string& declarations, const std::string& color) {
    return es300(declarations + "\nout vec4 result;\nvoid main() { result = " + color + "; }\n");
  }

  Scene load(const std::string& source) const {
    return loadScene(std::vector{folder.write("a.frag", source)}, options);
  }

  std::string errorOf(const std::string& source) const {
    return test::errorFrom([&] { load(source); });
  }

  void set(std::string_view text) { options.uniforms.push_back(parseUniformSetting(text)); }
  void texture(std::string_view text) { options.textures.push_back(parseTextureSetting(text)); }

  static std::vector<std::string> names(const std::vector<Assumption>& assumed) {
    std::vector<std::string> result;
    result.reserve(assumed.size());
    for (const Assumption& assumption : assumed) result.push_back(assumption.name);
    return result;
  }

  test::TempFolder folder;
  Options options;
};

}  // namespace matiz::scene
