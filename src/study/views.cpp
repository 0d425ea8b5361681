#include "study/views.hpp"

#include <algorithm>

#include "study/guard.hpp"

namespace matiz::study {

std::vector<ViewTime> chooseWorstView(device::Device& device, scene::Scene& scene,
                                      const Options& options) {
  if (scene.views.size() < 2) return {};
  std::vector<frame::Frame> frames;
  for (const scene::View& view : scene.views) {
    frames.push_back(view.makeFrame());
    requireLoopsEnd(device, frames.back(), options);
  }
  const auto loaded = device.loadAll(frames);
  std::vector<Stopwatch::Subject> subjects(loaded.size());
  std::ranges::transform(loaded, subjects.begin(), [](const auto& frame) { return frame.get(); });
  Stopwatch stopwatch(device, options);
  stopwatch.sample(subjects);

  std::vector<ViewTime> times(subjects.size());
  for (size_t i = 0; i < times.size(); ++i) {
    times[i] = {scene.views[i].name, stopwatch.frameMs(subjects[i])};
  }
  const auto byTime = [](const ViewTime& view) { return view.ms.value; };
  const auto worst = std::ranges::max_element(times, {}, byTime) - times.begin();
  scene.frame = std::move(frames[worst]);
  if (const auto& guesses = scene.views[worst].otherGuesses) scene.otherGuesses = guesses();
  std::ranges::stable_sort(times, std::greater(), byTime);
  return times;
}

}  // namespace matiz::study
