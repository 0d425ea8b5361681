#pragma once

// What render and compute passes have in common.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/pipeline/programs.hpp"
#include "sim/pipeline/team.hpp"
#include "sim/shader/executor.hpp"
#include "sim/simulate.hpp"

namespace matiz::sim {

/// What lasts for a whole frame.
struct Gpu {
  const Options& options;
  const Programs& programs;
  Memory& memory;
  Team& team;
};

BatchShape shapeOf(const Program& program, const Options& options);

/// One thread's executors and counters during one pass. A call is a draw or a dispatch.
class Core {
 public:
  Core(const Gpu& gpu, size_t calls, uint32_t targetHeight);

  Executor& executor(const Program& program);
  /// The same, bound to the resources of one call.
  Executor& bound(const Program& program, size_t call, std::span<const frame::Binding> bindings);
  /// Runs a batch, and counts its work for `call`.
  const BatchCounts& run(Executor& executor, Batch& batch, size_t call);

  WorkCounts& work(size_t call) { return work_[call]; }
  TrafficMeter* meter() { return meter_.get(); }  ///< Null without counts.
  void beginUnit();

  void addTo(const Program& program, ShaderCounts& counts) const;

 private:
  struct Loaded {
    Executor executor;
    std::optional<size_t> call;
  };
  Loaded& load(const Program& program);

  const Gpu& gpu_;
  uint32_t targetHeight_;
  std::unique_ptr<TrafficMeter> meter_;
  std::map<const Program*, Loaded> loaded_;
  std::vector<WorkCounts> work_;
};

/// A Core for each thread that takes part in a pass.
class Cores {
 public:
  Cores(const Gpu& gpu, size_t calls, uint32_t targetHeight)
      : gpu_(gpu), calls_(calls), targetHeight_(targetHeight), cores_(gpu.team.size()) {}

  Core& operator[](uint32_t thread);

  /// The pass's counts list its programs in the order in which they are first named here.
  const Program& use(const frame::Shader& shader);

  /// Adds the cores' work to `counts`, which lists the calls, and then its shaders and traffic.
  void addTo(PassCounts& counts) const;

 private:
  const Gpu& gpu_;
  size_t calls_;
  uint32_t targetHeight_;
  std::vector<std::unique_ptr<Core>> cores_;
  std::vector<const Program*> programs_;
};

/// Each fills in `counts`, which has the pass's name and step.
void runPass(const Gpu& gpu, const frame::RenderPass& pass, PassCounts& counts);
void runPass(const Gpu& gpu, const frame::ComputePass& pass, PassCounts& counts);

}  // namespace matiz::sim
