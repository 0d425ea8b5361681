#include "study/advance.hpp"

#include <utility>

#include "frame/usage.hpp"
#include "study/count.hpp"
#include "study/guard.hpp"

namespace matiz::study {
namespace {

template <class Results>
void carryOver(Results& results, frame::Frame& frame) {
  const frame::ResourceSet carried = frame::carriedResources(frame);
  for (const frame::BufferId id : carried.buffers) {
    frame.buffers[id].contents = frame::share(results.read(id));
  }
  for (const frame::TextureId id : carried.textures) {
    frame::Texture& texture = frame.textures[id];
    if (texture.samples > 1) continue;
    texture.contents.resize(texture.levels);
    for (uint32_t level = 0; level < texture.levels; ++level) {
      texture.contents[level] = frame::share(results.read(id, level).bytes);
    }
  }
}

}  // namespace

void advance(device::Device& device, frame::Frame& frame, const Options& options) {
  requireLoopsEnd(device, frame, options);
  options.progress("running the frames before this one");
  const std::unique_ptr<device::LoadedFrame> loaded = device.load(frame);
  loaded->run();
  carryOver(*loaded, frame);
}

void advance(frame::Frame& frame, sim::Options simulation, const Options& options) {
  simulation.counts = false;
  const sim::Simulation done = runSimulator(frame, std::move(simulation), options);
  carryOver(done.memory, frame);
}

}  // namespace matiz::study
