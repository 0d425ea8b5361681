#include "study/read_depth.hpp"

#include "wgsl/cover.hpp"
#include "wgsl/reader.hpp"

namespace matiz::study {
namespace {

constexpr std::string_view kDepthReader = R"(
@group(0) @binding(0) var depths: texture_depth_2d;

@fragment fn copy(@builtin(position) at: vec4f) -> @location(0) vec4f {
  return vec4f(textureLoad(depths, vec2u(at.xy), 0));
}
)";

}  // namespace

std::vector<frame::SharedBytes> readDepth(device::Device& device, frame::Frame frame,
                                          frame::TextureId texture) {
  const SourceFile source{"read-depth.wgsl", wgsl::withCover(kDepthReader)};
  const auto module = std::make_shared<const ir::Module>(wgsl::read({&source, 1}));
  const frame::RenderPipelineId reader =
      frame.renderPipelines.add({.vertex = {module, 0}, .fragment = frame::Shader{module, 1}});

  const frame::Texture& depths = frame.textures[texture];
  const frame::TextureId floats = frame.textures.add(
      {.name = "depths of " + depths.name,
       .format = ir::TextureFormat::R32Float,
       .dimension = depths.size.depth > 1 ? ir::Dimension::D2Array : ir::Dimension::D2,
       .size = depths.size,
       .levels = depths.levels});
  for (uint32_t level = 0; level < depths.levels; ++level) {
    for (uint32_t layer = 0; layer < depths.size.depth; ++layer) {
      frame::TextureView from{.texture = texture, .firstLevel = level, .firstLayer = layer};
      from.levels = from.layers = 1;
      frame.steps.emplace_back(frame::RenderPass{
          .colors = {{.view = {.texture = floats, .firstLevel = level, .firstLayer = layer}}},
          .draws = {{.pipeline = reader, .bindings = {{{0, 0}, from}}, .count = 3}}});
    }
  }

  const std::unique_ptr<device::LoadedFrame> loaded = device.load(frame);
  loaded->run();
  std::vector<frame::SharedBytes> levels;
  levels.reserve(depths.levels);
  for (uint32_t level = 0; level < depths.levels; ++level) {
    const frame::Image image = loaded->read(floats, level);
    levels.push_back(frame::share(frame::convertTexels(image.bytes, image.format, depths.format)));
  }
  return levels;
}

}  // namespace matiz::study
