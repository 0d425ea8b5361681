#include "support/frames/shader_scene.hpp"

#include "glsl/reader.hpp"
#include "scene/parse.hpp"

namespace matiz::test {

scene::Scene sceneOf(const std::string& source, const std::vector<std::string>& textures,
                     frame::Extent size, ir::TextureFormat format) {
  scene::Options options{.size = size, .format = format};
  for (const std::string& texture : textures) {
    options.textures.push_back(scene::parseTextureSetting(texture));
  }
  const glsl::StageSource stage{{"test.glsl", source}, ir::Stage::Fragment};
  return scene::makeScene({.name = "test", .module = glsl::read({&stage, 1}).module}, options);
}

std::string mainImage(const std::string& body, const std::string& before) {
  return before + "void mainImage(out vec4 color, vec2 p) {" + body + "}";
}

const frame::RenderPipeline& firstPipeline(const frame::Frame& frame) {
  const auto& pass = std::get<frame::RenderPass>(frame.steps.front());
  return frame.renderPipelines[pass.draws.front().pipeline];
}

}  // namespace matiz::test
