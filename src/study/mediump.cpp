#include "study/mediump.hpp"

#include "scene/load.hpp"
#include "study/outputs.hpp"

namespace matiz::study {

bool lowersMediump(device::Device& device) {
  // In 16 bits, 4096.5 is 4096.
  constexpr const char* kProbe = R"(#version 300 es
precision highp float;
out vec4 color;
void main() {
  mediump float large = gl_FragCoord.x * 8192.0;
  mediump float small = gl_FragCoord.y;
  mediump float sum = large + small;
  color = vec4(fract(sum));
})";
  const scene::Sources sources =
      scene::readSources(scene::Origin{.stages = {{"probe.frag", kProbe}}});
  const frame::Frame frame = scene::makeScene(sources, {.size = frame::Extent{1, 1}}).frame;
  return outputsOf(device, frame).textures.at(frame.output).at(0, 0)[0] == 0;
}

}  // namespace matiz::study
