#include "report/page/pictures.hpp"

#include <algorithm>
#include <array>

#include <stb_image_write.h>

#include "base/base64.hpp"
#include "frame/passes.hpp"
#include "report/page/pick_pass.hpp"

namespace matiz::report::page {
namespace {

constexpr uint32_t kMostPictureSide = 1280;
constexpr int kJpegQuality = 85;

struct RgbImage {
  uint32_t width;
  uint32_t height;
  std::vector<uint8_t> bytes;
};

RgbImage shrunk(const frame::Image& image, uint32_t factor, Shrinking shrinking) {
  const auto [width, height, depth] = image.size;
  RgbImage small{(width + factor - 1) / factor, (height + factor - 1) / factor};
  small.bytes.reserve(size_t{3} * small.width * small.height);
  for (uint32_t top = 0; top < height; top += factor) {
    for (uint32_t left = 0; left < width; left += factor) {
      std::array<uint32_t, 3> sum{};
      std::array<uint32_t, 3> brightest{};
      uint32_t count = 0;
      for (size_t y = top; y < std::min(top + factor, height); ++y) {
        for (size_t x = left; x < std::min(left + factor, width); ++x, ++count) {
          const auto* texel = reinterpret_cast<const uint8_t*>(&image.bytes[4 * ((y * width) + x)]);
          for (size_t c = 0; c < 3; ++c) sum[c] += texel[c];
          brightest = std::max(brightest, {texel[0], texel[1], texel[2]});
        }
      }
      for (size_t c = 0; c < 3; ++c) {
        small.bytes.push_back(shrinking == Shrinking::Mean ? sum[c] / std::max(count, 1U)
                                                           : brightest[c]);
      }
    }
  }
  return small;
}

void appendBytes(void* to, void* bytes, int count) {
  static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
}

}  // namespace

IllustratedFrame illustrate(const frame::Frame& frame) {
  IllustratedFrame illustrated{frame};
  frame::Frame& whole = illustrated.frame;
  PickPasses picks;
  const auto keep = [&](std::optional<frame::TextureView> view) -> frame::TextureId {
    if (!view || !view->texture || !canPick(frame.textures[view->texture])) return {};
    frame::Frame show = picks.show(frame.textures[view->texture], *view);
    auto& pass = std::get<frame::RenderPass>(show.steps.front());
    frame::Draw& draw = pass.draws.front();
    draw.pipeline = whole.renderPipelines.add(show.renderPipelines[draw.pipeline]);
    std::get<frame::TextureView>(draw.bindings.front().resource).texture = view->texture;
    const frame::TextureId kept = whole.textures.add(show.textures[PickPasses::kTo]);
    pass.colors.front().view.texture = kept;
    whole.steps.emplace_back(std::move(pass));
    return kept;
  };
  whole.steps.clear();
  for (const frame::Step& step : frame.steps) {
    whole.steps.push_back(step);
    if (frame::isPass(step)) illustrated.passes.push_back(keep(resultOf(frame, step)));
  }
  illustrated.output = keep(frame::TextureView{frame.output});
  return illustrated;
}

std::string imageUrl(const frame::Image& image, size_t mostBytes, Shrinking shrinking) {
  const uint32_t side = std::max(image.size.width, image.size.height);
  for (uint32_t factor = (side + kMostPictureSide - 1) / kMostPictureSide;; ++factor) {
    const RgbImage small = shrunk(image, factor, shrinking);
    const auto [width, height] =
        std::array{static_cast<int>(small.width), static_cast<int>(small.height)};
    std::string jpeg;
    stbi_write_jpg_to_func(appendBytes, &jpeg, width, height, 3, small.bytes.data(), kJpegQuality);
    if (jpeg.size() > mostBytes && factor < side) continue;
    // Flat colours with sharp edges, as most maps have, are both smaller and truer as a PNG.
    std::string png;
    stbi_write_png_to_func(appendBytes, &png, width, height, 3, small.bytes.data(), 0);
    return png.size() <= std::min(3 * jpeg.size(), mostBytes)
               ? "data:image/png;base64," + encodeBase64(png)
               : "data:image/jpeg;base64," + encodeBase64(jpeg);
  }
}

}  // namespace matiz::report::page
