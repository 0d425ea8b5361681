#include "report/page/pick_pass.hpp"

#include <fmt/core.h>

#include "frame/passes.hpp"
#include "frame/usage.hpp"
#include "wgsl/cover.hpp"
#include "wgsl/reader.hpp"

namespace matiz::report::page {
namespace {

constexpr std::string_view kPickSource = R"(
@group(0) @binding(0) var source: texture_2d<{scalar}>;

fn toSrgb(c: vec3f) -> vec3f {{
  return select(1.055 * pow(c, vec3f(1 / 2.4)) - 0.055, 12.92 * c, c <= vec3f(0.0031308));
}}

@fragment fn pick(@builtin(position) at: vec4f) -> {output} {{
  let texel = textureLoad(source, min(vec2u(at.xy) * {step}, textureDimensions(source) - 1), 0);
  return {result};
}}
)";

std::string_view scalarOf(const frame::Texture& texture) {
  switch (info(texture.format).encoding) {
    case ir::Encoding::Uint: return "u32";
    case ir::Encoding::Sint: return "i32";
    default: return "f32";
  }
}

void addPickPass(frame::Frame& frame, frame::TextureView from, const frame::TextureView& to) {
  from.texture = PickPasses::kFrom;
  from.levels = from.layers = 1;
  frame::RenderPass pass{.name = frame.textures[PickPasses::kFrom].name,
                         .draws = {{.pipeline = {0}, .bindings = {{{0, 0}, from}}, .count = 3}}};
  if (frame::isDepth(frame.textures[PickPasses::kTo].format)) {
    pass.depth = {.view = to};
  } else {
    pass.colors = {{.view = to}};
  }
  frame.steps.emplace_back(std::move(pass));
}

}  // namespace

std::optional<frame::TextureView> resultOf(const frame::Frame& frame, const frame::Step& step) {
  if (const auto* pass = std::get_if<frame::RenderPass>(&step)) {
    if (pass->colors.empty()) return pass->depth->view;
    return pass->colors.front().resolve.value_or(pass->colors.front().view);
  }
  for (const frame::Use<frame::Texture>& use : usageOf(frame, step).textures) {
    if (use.writes) return frame::TextureView{use.id};
  }
  return std::nullopt;
}

bool canPick(const frame::Texture& texture) {
  return texture.samples == 1 && texture.dimension != ir::Dimension::D1 &&
         texture.dimension != ir::Dimension::D3 &&
         info(texture.format).encoding != ir::Encoding::Snorm;
}

frame::Frame PickPasses::start(const frame::Texture& from, const frame::Texture& to, uint32_t shift,
                               std::string_view result) {
  const std::string output = frame::isDepth(to.format)
                                 ? "@builtin(frag_depth) f32"
                                 : fmt::format("@location(0) vec4<{}>", scalarOf(to));
  const SourceFile source{
      "pick.wgsl", wgsl::withCover(fmt::format(
                       kPickSource, fmt::arg("scalar", scalarOf(from)), fmt::arg("output", output),
                       fmt::arg("step", 1U << shift), fmt::arg("result", result)))};
  std::shared_ptr<const ir::Module>& module = modules_[source.text];
  if (!module) module = std::make_shared<ir::Module>(wgsl::read({&source, 1}));

  frame::Frame frame;
  frame.textures.add(from);
  frame.textures.add(to);
  frame.renderPipelines.add(
      {.vertex = {module, 0}, .fragment = {{module, 1}}, .depthStencil = {.write = true}});
  return frame;
}

frame::Frame PickPasses::copy(const frame::Texture& from, const frame::Texture& to,
                              uint32_t shift) {
  frame::Frame frame = start(from, to, shift, frame::isDepth(to.format) ? "texel.x" : "texel");
  for (uint32_t level = 0; level < to.levels; ++level) {
    for (uint32_t layer = 0; layer < to.layers(); ++layer) {
      const frame::TextureView view{.texture = kTo, .firstLevel = level, .firstLayer = layer};
      addPickPass(frame, view, view);
    }
  }
  return frame;
}

frame::Frame PickPasses::show(const frame::Texture& from, const frame::TextureView& view) {
  std::string_view result = scalarOf(from) == "f32" ? "texel" : "vec4f(texel) / 255";
  if (info(from.format).encoding == ir::Encoding::Srgb)
    result = "vec4f(toSrgb(texel.rgb), texel.a)";
  if (frame::isDepth(from.format)) result = "vec4f(texel.xxx, 1)";
  const frame::Extent size = from.levelSize(view.firstLevel);
  frame::Frame frame =
      start(from, {.name = "picture", .size = {size.width, size.height}}, 0, result);
  addPickPass(frame, view, {.texture = kTo});
  return frame;
}

}  // namespace matiz::report::page
