#pragma once

#include "sim/shader/kernels/machine.hpp"

namespace matiz::sim {

/// Notes that `lanes` fail an entry of Code::checks at `step`, whose operands are still at hand.
void noteHazard(Machine& machine, const Step& step, uint32_t check, const LaneMask& lanes);

/// Adds what the run in hand has noted to the totals.
void settleHazards(Machine& machine);

/// Adds those totals to `hazards`, which are in order of file, line and kind.
void mergeHazards(const Machine& machine, std::vector<Hazard>& hazards);

}  // namespace matiz::sim
