#pragma once

// The state of one Executor, and the functions that work on it.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/memory/texture_unit.hpp"
#include "sim/shader/executor.hpp"
#include "sim/shader/kernels/step.hpp"

namespace matiz::sim {

struct alignas(64) Group {
  std::array<Word, kGroupLanes> lanes;
};

/// How full a mask is.
struct Census {
  uint64_t lanes = 0;
  uint64_t waves = 0;
  uint64_t maskedLanes = 0;
};

struct FlowState {
  uint32_t slot = 0;
  uint32_t branch = 0;
  uint32_t position = 0;  ///< Of its step.
  uint32_t target = 0;
  uint32_t steps = 0;
  analysis::OpCost cost;
  Census total;
};

struct BranchState {
  uint64_t divergentWaves = 0;
  uint64_t takenLanes = 0;
  // Of a loop or switch that is open:
  uint64_t rounds = 0;
  LaneMask entered;
  LaneMask leftBehind;  ///< Lanes that sat out a round or a case which their wave ran.
};

struct HazardState {
  LaneMask met;  ///< In this run.
  bool isMet = false;
  Hazard total;
};

struct BoundBuffer {
  std::span<std::byte> bytes;
  frame::BufferId id;
  uint64_t offset = 0;  ///< Of `bytes` in that buffer.
};

struct Machine {
  const Program& program;
  const Code& code;
  const BatchShape shape;
  const uint64_t stepLimit;
  /// The words of a LaneMask that a batch uses.
  const uint32_t maskWords = shape.lanes / 64;

  std::vector<Group> wideRegisters;
  std::vector<Group> narrowRegisters;
  std::vector<Group> arrays;
  std::vector<Word> workgroupMemory;
  std::vector<Word> constants = code.constants;
  float targetHeight = 0;
  std::vector<Step> prologue;
  std::vector<Step> body;

  std::vector<BoundBuffer> buffers;
  std::vector<std::optional<TextureUnit>> textureUnits;
  std::vector<TextureOperands> textureOperands;
  TrafficMeter* meter = nullptr;

  // The run in hand.
  Batch* batch = nullptr;
  LaneMask active;
  GroupSet groups = 0;
  std::vector<LaneMask> slots;
  LaneMask nonFinite;
  std::vector<uint32_t> hazardsMet;
  BatchCounts counts;
  std::vector<WaveCost> waveCosts;

  // All runs.
  std::vector<FlowState> flows;
  std::vector<BranchState> branches;
  std::vector<HazardState> hazards;
  uint64_t nonFiniteLanes = 0;

  /// Registers are a group further apart than they are long, so that they spread over the cache.
  Word* wordsOf(Register id) {
    const RegisterInfo& info = code.registers[id];
    const size_t stride = (shape.lanes / kGroupLanes) + 1;
    return (info.isWide ? wideRegisters[info.place * stride] : narrowRegisters[info.place])
        .lanes.data();
  }
};

/// What the loop over the steps leaves to plain code.
struct SlowPaths {
  void (*access)(Machine& machine, const Step& step);
  void (*noteHazard)(Machine& machine, const Step& step, uint32_t check, const LaneMask& lanes);
};

/// Runs the body on the batch. Gives the Repeat at which it passed the step limit, or else null.
const Step* runBody(Machine& machine, const SlowPaths& slow);

}  // namespace matiz::sim
