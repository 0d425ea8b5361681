#include "study/render.hpp"

#include "study/guard.hpp"

namespace matiz::study {

frame::Image render(device::Device& device, const frame::Frame& frame, const Options& options) {
  requireLoopsEnd(device, frame, options);
  options.progress("rendering");
  const std::unique_ptr<device::LoadedFrame> loaded = device.load(frame);
  loaded->run();
  return loaded->read(frame.output, 0);
}

}  // namespace matiz::study
