#include "study/views.hpp"

#include <algorithm>

#include "study/guard.hpp"
#include "study/timed_frames.hpp"

namespace matiz::study {

std::vector<ViewTime> chooseWorstView(device::Device& device, scene::Scene& scene,
                                      const Options& options) {
  if (scene.views.size() < 2) return {};
  std::vector<frame::Frame> frames;
  for (const scene::View& view : scene.views) {
    frames.push_back(view.makeFrame());
    requireLoopsEnd(device, frames.back(), options);
  }
  const TimedFrames timed(device, frames, options);
  std::vector<ViewTime> times(frames.size());
  for (size_t i = 0; i < times.size(); ++i) {
    times[i] = {scene.views[i].name, timed.frameMs(i)};
  }
  const auto byTime = [](const ViewTime& view) { return view.ms.value; };
  const auto worst = std::ranges::max_element(times, {}, byTime) - times.begin();
  scene.frame = std::move(frames[worst]);
  if (const auto& guesses = scene.views[worst].otherGuesses) scene.otherGuesses = guesses();
  std::ranges::stable_sort(times, std::greater(), byTime);
  return times;
}

}  // namespace matiz::study
