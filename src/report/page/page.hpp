#pragma once

// Self-contained web pages that need no network. Each holds a player, which runs the scene's frame
// and its experiments on WebGPU or WebGL2 wherever the page is opened.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "device/device.hpp"
#include "scene/scene.hpp"
#include "study/options.hpp"

namespace matiz::report::page {

/// Another frame for the same picture, such as the one with four samples.
struct Alternative {
  std::string label;
  frame::Frame frame;
};

struct PlayerOptions {
  /// The scene's frame at another size. With it, the page can run at its screen's resolution.
  std::function<std::optional<frame::Frame>(frame::Extent)> frameAt;
  std::vector<Alternative> alternatives;
  /// With a device, experiments that would make a loop endless are found and left out.
  device::Device* device = nullptr;
  study::Options study;
};

/// A page that only measures. Opened with `#run`, it sets `window.matizResult` to `diagnose`'s
/// JSON, or `window.matizError` to a message, and meanwhile `window.matizProgress` to what it is
/// doing. `#run&webgpu` and `#run&webgl2` choose the API.
std::string measuringPage(const scene::Scene& scene, const PlayerOptions& options = {});

/// The same under a report, whose JSON web/page/report/types.d.ts describes.
std::string reportPage(const scene::Scene& scene, const PlayerOptions& options,
                       const nlohmann::ordered_json& report);

}  // namespace matiz::report::page
