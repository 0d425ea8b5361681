#pragma once

// Turns a Frame into jobs that a page can play: the whole frame, and each pass alone under each
// experiment. No pass's inputs are stored. The page makes them by playing the steps before it.

#include <functional>
#include <map>
#include <span>

#include "frame/usage.hpp"
#include "report/page/pick_pass.hpp"
#include "report/page/steps.hpp"
#include "variant/experiment.hpp"

namespace matiz::report::page {

/// Experiments that must not be run, each with the reason.
using Unsafe = std::map<variant::Experiment, std::string>;

struct PassPlan {
  std::span<const variant::ExperimentInfo> experiments;
  Unsafe unsafe;
};

class Recorder {
 public:
  Recorder(Library& library, const Scaling& scaling)
      : library_(library), scaling_(scaling), steps_(library, scaling) {}

  /// Adds the resources that the frame uses. Frames have the same place for what they agree on.
  Places place(const frame::Frame& frame);

  /// `planFor` is given the number of each step that is a pass.
  Json record(const frame::Frame& frame, const Places& places,
              const std::function<PassPlan(size_t)>& planFor);

 private:
  /// One pass of a frame, without its textures' contents.
  struct Alone {
    frame::Frame frame;
    const Places& places;
    frame::ResourceSet writtenBefore;
  };

  Json describeShape(const frame::Texture& texture) const;
  Json recordPass(const Alone& alone, const PassPlan& plan);
  Json recordVariant(const Alone& alone, frame::Frame varied, const Json& restore);
  size_t derive(const Alone& alone, frame::Frame& varied, const frame::Use<frame::Texture>& use,
                Json& setup);
  Json recordPicture(const frame::Frame& frame, const Places& places,
                     const frame::TextureView& view);
  void addCopies(const frame::Frame& frame, const Places& places, Json* save, Json& restore);
  void addSteps(const frame::Frame& frame, const Places& places, Json& steps);

  Library& library_;
  const Scaling& scaling_;
  StepWriter steps_;
  PickPasses picks_;
  std::map<std::vector<frame::SharedBytes>, Json> describedContents_;
};

}  // namespace matiz::report::page
