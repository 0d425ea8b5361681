#include "study/heat_maps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace matiz::study {
namespace {

using Rgba = std::array<uint8_t, 4>;

/// Each is lighter than the last, so that the order shows without colour too.
constexpr std::array<Rgba, 6> kHeatRamp{{{0, 0, 0, 255},
                                         {60, 20, 120, 255},
                                         {170, 40, 110, 255},
                                         {240, 110, 40, 255},
                                         {255, 210, 60, 255},
                                         {255, 255, 255, 255}}};

Rgba heatColor(double share) {
  const double at = std::clamp(share, 0.0, 1.0) * (kHeatRamp.size() - 1);
  const size_t below = std::min(static_cast<size_t>(at), kHeatRamp.size() - 2);
  Rgba color;
  for (size_t c = 0; c < color.size(); ++c) {
    const double from = kHeatRamp[below][c];
    color[c] = static_cast<uint8_t>(from + ((kHeatRamp[below + 1][c] - from) * (at - below)));
  }
  return color;
}

template <class ColorAt>
frame::Image paintPixels(frame::Extent size, const ColorAt& colorAt) {
  frame::Image image = frame::Image::blank(ir::TextureFormat::RGBA8Unorm, size);
  for (size_t i = 0; i < size.texels(); ++i) {
    const Rgba color = colorAt(i);
    std::memcpy(&image.bytes[i * sizeof color], color.data(), sizeof color);
  }
  return image;
}

/// A few extreme pixels must not leave all others dark, nor an even map come out all white.
template <class Value>
double scaleOf(std::vector<Value> values, double least) {
  std::erase(values, Value{});
  if (values.empty()) return least;
  const auto quantile = [&](double share) -> double {
    const auto at = values.begin() + static_cast<ptrdiff_t>(values.size() * share);
    std::nth_element(values.begin(), at, values.end());
    return *at;
  };
  return std::ceil(std::max({quantile(0.995), 1.5 * quantile(0.5), least}));
}

}  // namespace

std::vector<HeatMap> heatMaps(const sim::PassCounts& counts) {
  const sim::PixelMaps& maps = counts.maps;
  if (maps.cost.empty() || counts.work.fragments == 0) return {};
  const double mostCost = scaleOf(maps.cost, 1);
  const auto heat = [&](std::string_view name, std::string_view unit, const auto& values,
                        double most) {
    return HeatMap{name, unit, most,
                   paintPixels(counts.size, [&](size_t i) { return heatColor(values[i] / most); })};
  };
  const auto marks = [&](std::string_view name, std::string_view unit, const auto& isMarked) {
    const auto colorAt = [&](size_t i) {
      const double cost = std::min(maps.cost[i] / mostCost, 1.0);
      const auto grey = static_cast<uint8_t>(maps.fragments[i] == 0 ? 0 : 40 + (50 * cost));
      return isMarked[i] != 0 ? kHeatRamp[4] : Rgba{grey, grey, grey, 255};
    };
    return HeatMap{name, unit, 0, paintPixels(counts.size, colorAt)};
  };
  return {
      heat("cost", "operations", maps.cost, mostCost),
      heat("overdraw", "fragments", maps.fragments, scaleOf(maps.fragments, 5)),
      heat("helpers", "helper lanes", maps.helperLanes, scaleOf(maps.helperLanes, 5)),
      heat("divergence", "operations lost", maps.lostOperations, scaleOf(maps.lostOperations, 1)),
      marks("edges", "pixels whose samples differ", maps.isEdge),
      marks("hazards", "pixels with a hazard", maps.hasHazard)};
}

}  // namespace matiz::study
