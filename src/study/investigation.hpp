#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "study/diagnose.hpp"
#include "study/stopwatch.hpp"

namespace matiz::study {

/// The experiments on one pass under one set of inputs. It runs only those that it is given and
/// those that the rules ask for, and samples them until their intervals decide.
class Investigation {
 public:
  struct Conclusion {
    Verdict verdict = Verdict::Inconclusive;
    std::optional<Cause> cause;
    std::string reason;
  };

  /// `frame` has one pass, whose loops are known to end.
  Investigation(device::Device& device, frame::Frame frame, const Options& options);

  void run(std::span<const variant::Experiment> experiments);
  Conclusion conclude();

  Estimate normalMs() const { return stopwatch_.frameMs(normal_.get()); }
  std::vector<ExperimentResult> results() const;
  const TimingNotes& timing() const { return stopwatch_.notes(); }

 private:
  struct Trial {
    std::unique_ptr<device::LoadedFrame> loaded;
    /// Why there is none.
    std::string reason;
    /// It applies, but was not safe to run, so its ratio could be anything.
    bool isUnknown = false;
  };

  void load(std::span<const variant::Experiment> experiments);
  /// Samples the normal frame with these, and with those that they are ever compared with.
  void sample(std::vector<variant::Experiment> experiments);
  Evidence evidenceFor(const Condition& condition) const;
  std::string whyUndecided(const Condition& condition) const;

  device::Device& device_;
  frame::Frame frame_;
  const Options& options_;
  Stopwatch stopwatch_;
  std::unique_ptr<device::LoadedFrame> normal_;
  std::map<variant::Experiment, Trial> trials_;
};

}  // namespace matiz::study
