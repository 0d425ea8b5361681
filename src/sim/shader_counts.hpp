#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "frame/pipeline.hpp"

namespace matiz::sim {

/// How often one instruction ran. Helper lanes are included, since they do the same work.
struct InstructionCounts {
  uint64_t lanes = 0;
  uint64_t waves = 0;
  /// Lanes of those waves that sat it out under a mask.
  uint64_t maskedLanes = 0;
  /// Of an If or Switch: waves whose lanes disagreed. Of a Loop: whose lanes ran unequal rounds.
  uint64_t divergentWaves = 0;
  /// Of an If: lanes whose condition held. Of a Loop: rounds, summed over lanes.
  uint64_t takenLanes = 0;
};

enum class HazardKind : uint8_t {
  Sqrt,  ///< Also inverseSqrt.
  Pow,
  Log,
  Asin,  ///< Also acos, acosh and atanh.
  Normalize,
  Division,  ///< Also remainders, and smoothstep between equal edges.
  Index,
  Derivative,  ///< Taken, also to choose a mip level, while part of the quad is elsewhere.
};

/// As JSON spells it.
std::string_view name(HazardKind kind);

/// A pixel's x and y with its draw, a vertex with its instance and draw, or a global invocation.
using Place = std::array<uint32_t, 3>;

/// An operation whose result is undefined. There is one for each line and kind.
struct Hazard {
  HazardKind kind = HazardKind::Sqrt;
  Location location;
  /// Invocations that met it, however often. Helper lanes are left out.
  uint64_t lanes = 0;
  /// Whether it made a NaN or an infinity that the stage put in an output or in memory.
  bool reachesOutput = false;

  /// The first invocation in the order of Batch::order, and the operation that it met.
  uint64_t order = UINT64_MAX;
  Place place{};
  ir::ValueId instruction;
  std::vector<double> operands;
};

/// All runs of one shader in one pass.
struct ShaderCounts {
  frame::Shader shader;
  /// By the ValueIds of the shader's module. What a driver would fold or remove has zeros.
  std::vector<InstructionCounts> instructions;
  std::vector<Hazard> hazards;  ///< In order of file, line and kind.
  uint64_t lanes = 0;
  uint64_t waves = 0;
  /// Sums of analysis::costOf over the lanes that ran each instruction.
  uint64_t operations = 0;
  uint64_t flops = 0;
  uint64_t reads = 0;
  /// The same as `operations`, for the masked lanes.
  uint64_t lostOperations = 0;
  /// Invocations that put a NaN or an infinity in an output or in memory, whatever made it.
  uint64_t nonFiniteLanes = 0;
};

}  // namespace matiz::sim
