#include "check/checked.hpp"

#include <fmt/core.h>

#include "scene/file/scene_file.hpp"
#include "scene/load.hpp"

namespace matiz::study::check {

std::vector<std::string> Checked::run(const std::string& name, const std::string& text) {
  const std::string path = folder.write(name, text);
  scene = scene::file::isSceneFile(path) ? scene::file::SceneFile(path, options).makeScene({})
                                         : scene::loadScene({&path, 1}, options);
  counts = count(scene.frame, simulation);
  found = findings(scene, counts);
  std::vector<std::string> labels;
  for (const Finding& finding : found) {
    EXPECT_THAT(finding.message, testing::EndsWith("."));
    EXPECT_THAT(finding.fix, testing::EndsWith("."));
    EXPECT_LE(finding.severity, findCode(finding.code).severity);
    if (finding.isSilenced) continue;
    labels.push_back(fmt::format("{}:{}:{}", finding.code,
                                 finding.location.value_or(Location{}).line,
                                 check::name(finding.severity)));
  }
  return labels;
}

std::vector<std::string> Checked::image(const std::string& body, const std::string& before) {
  return run("image.glsl", (before.empty() ? "" : before + "\n") +
                               "void mainImage(out vec4 c, vec2 p) {\n" + body + "\n}\n");
}

std::vector<std::string> Checked::vertex(const std::string& text) {
  folder.write("pair.frag",
               "#version 300 es\nprecision highp float; in float shade; out vec4 c;\nvoid main() { "
               "c = vec4(shade); }");
  return run("pair.vert", "#version 300 es\n" + text);
}

}  // namespace matiz::study::check
