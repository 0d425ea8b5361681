#pragma once

#include <map>

#include "report/page/pipelines.hpp"
#include "report/page/scaling.hpp"

namespace matiz::report::page {

/// Where one frame's resources are in the library.
struct Places {
  std::map<frame::TextureId, size_t> textures;
  std::map<frame::BufferId, size_t> buffers;
};

/// Adds the steps of frames to a library.
class StepWriter {
 public:
  StepWriter(Library& library, const Scaling& scaling)
      : library_(library), scaling_(scaling), pipelines_(library) {}

  size_t add(const frame::Frame& frame, const frame::Step& step, const Places& places);

 private:
  Library& library_;
  const Scaling& scaling_;
  PipelineWriter pipelines_;
};

}  // namespace matiz::report::page
