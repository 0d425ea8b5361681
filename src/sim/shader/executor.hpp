#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "sim/lanes.hpp"
#include "sim/memory/memory.hpp"
#include "sim/memory/traffic.hpp"
#include "sim/shader/program.hpp"
#include "sim/shader_counts.hpp"

namespace matiz::sim {

struct Machine;

struct BatchShape {
  /// A multiple of 64 and of `waveLanes`, and at most kMostLanes.
  uint32_t lanes = 512;
  uint32_t waveLanes = 32;
  /// For compute: each workgroup starts at a multiple of this, which is a multiple of `waveLanes`.
  /// It lies wholly in one batch, whose lanes run in step, so barriers have nothing to wait for.
  uint32_t workgroupLanes = 0;
};

struct Batch {
  LaneMask running;  ///< With the helper lanes.
  /// Without them. Running takes out the lanes that discard.
  LaneMask real;
  /// Lane i is invocation `order + i` in some order of the pass that batching does not change.
  uint64_t order = 0;
  std::function<Place(uint32_t lane)> placeOf;
};

/// The work of one batch. See ShaderCounts.
struct BatchCounts {
  uint64_t operations = 0;
  uint64_t flops = 0;
  LaneMask hazards;
};

/// What one wave of a batch ran.
struct WaveCost {
  uint64_t operations = 0;      ///< Once for each instruction, as if for one lane.
  uint64_t lostOperations = 0;  ///< Summed over its masked lanes.
};

/// One thread's registers and counters for one program, which must outlive it.
class Executor {
 public:
  Executor(const Program& program, const BatchShape& shape, uint64_t stepLimit,
           bool keepsWaveCosts = false);
  Executor(Executor&&) noexcept;
  Executor& operator=(Executor&&) noexcept;
  ~Executor();

  /// Reads the uniforms, and holds on to the other resources. `meter` may be null.
  void bind(const Memory& memory, std::span<const frame::Binding> bindings, uint32_t targetHeight,
            TrafficMeter* meter);

  /// Where to put one component of an input for the running lanes, before each run. It is null
  /// where the shader does not use it. The address never changes, nor does that of an output.
  Word* input(size_t port, uint32_t component);
  const Word* output(size_t port, uint32_t component) const;

  /// Throws an input Error at a loop that passes the step limit.
  const BatchCounts& run(Batch& batch);
  /// Of the last run, for each wave, if they are kept.
  std::span<const WaveCost> waveCosts() const;

  /// Adds all its runs to `counts`, which is empty or holds those of the same shader.
  void addTo(ShaderCounts& counts) const;

 private:
  std::unique_ptr<Machine> machine_;
};

}  // namespace matiz::sim
