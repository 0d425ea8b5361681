#pragma once

// The simulator's counts as a reader wants them: by source line, and with what follows from them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/simulate.hpp"
#include "study/hypothesis.hpp"
#include "study/options.hpp"

namespace matiz::study {

/// All that one line did in one pass, helper lanes included. See analysis::OpCost.
struct LineCount {
  Location location;
  uint64_t operations = 0;
  uint64_t flops = 0;
  uint64_t reads = 0;
  uint64_t lostOperations = 0;  ///< That masked lanes sat out.
};

struct BranchCount {
  /// A Choice is `?:`, `&&` or `||`.
  enum class Kind : uint8_t { If, Choice, Switch, Loop };

  Location location;
  Kind kind = Kind::If;
  ir::Stage stage = ir::Stage::Fragment;
  /// See sim::InstructionCounts.
  uint64_t lanes = 0;
  uint64_t waves = 0;
  uint64_t divergentWaves = 0;
  uint64_t takenLanes = 0;
  /// Inside it, whichever branch masked the lanes. A function's are shared out among its calls.
  uint64_t operations = 0;
  uint64_t lostOperations = 0;
};

std::string_view name(BranchCount::Kind kind);

struct HazardCount {
  /// How far a NaN or an infinity got.
  enum class Reach : uint8_t {
    Nowhere,  ///< There was none, or the shader dropped it.
    Output,   ///< To what the pass wrote.
    Picture,
  };

  sim::Hazard hazard;
  ir::Stage stage = ir::Stage::Fragment;
  /// As the source would spell it, with the example's operands: "pow(-1e-07, 2.6)".
  std::string example;
  Reach reach = Reach::Nowhere;
  /// The later passes that read such values from this one or from each other, and wrote more.
  std::vector<std::string> carriedBy;
};

std::string_view name(HazardCount::Reach reach);
/// Follows "3 lanes met": "a division by zero".
std::string_view whatLanesMet(sim::HazardKind kind);

struct PassCount {
  sim::PassCounts counts;
  bool isCompute = false;
  double overdraw = 0;  ///< Shaded fragments for each pixel that has any.
  uint64_t reads = 0;
  uint64_t lostOperations = 0;
  uint64_t bytesRequested = 0;
  uint64_t bytesMoved = 0;  ///< Modelled.
  Hypothesis hypothesis;

  /// These three are in order of file and line, and join all the pass's shaders.
  std::vector<LineCount> lines;
  std::vector<BranchCount> branches;
  std::vector<HazardCount> hazards;
  std::vector<const SourceFile*> files;  ///< Those of `lines`. The shaders in `counts` own them.
};

struct Count {
  sim::DeviceProfile profile;
  std::vector<PassCount> passes;  ///< In the frame's order.
};

/// Runs the simulator, and tells `options` a few times a second that it is still at work.
sim::Simulation runSimulator(const frame::Frame& frame, sim::Options simulation,
                             const Options& options);

/// Needs no device. An endless loop is an input Error.
Count count(const frame::Frame& frame, sim::Options simulation = {}, const Options& options = {});

}  // namespace matiz::study
