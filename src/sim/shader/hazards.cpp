#include "sim/shader/hazards.hpp"

#include <algorithm>
#include <tuple>

namespace matiz::sim {
namespace {

double valueOf(Word word, ir::ScalarKind kind) {
  if (kind == ir::ScalarKind::Int) return static_cast<int32_t>(word);
  return kind == ir::ScalarKind::Uint ? static_cast<double>(word) : std::bit_cast<float>(word);
}

void takeExample(Machine& machine, const Step& step, const Check& check, uint32_t lane,
                 Hazard& hazard) {
  hazard.order = machine.batch->order + lane;
  hazard.place = machine.batch->placeOf(lane);
  hazard.instruction = check.instruction;
  hazard.operands.clear();
  const Operation& operation = machine.code.body[&step - machine.body.data()];
  std::span<const Register> shown = operation.operands;
  if (operation.opcode == Opcode::Check) shown = shown.subspan(2);
  if (operation.opcode == Opcode::Texture) shown = shown.first(kTexel);
  for (const Register id : shown) {
    if (!id) continue;
    const Word word = machine.wordsOf(id)[machine.code.registers[id].isWide ? lane : 0];
    hazard.operands.push_back(valueOf(word, check.shownKind));
  }
}

auto sortKey(const Hazard& hazard) {
  return std::tie(hazard.location.file, hazard.location.line, hazard.kind);
}

}  // namespace

std::string_view name(HazardKind kind) {
  constexpr std::array<std::string_view, 8> kNames{"sqrt",      "pow",      "log",   "asin",
                                                   "normalize", "division", "index", "derivative"};
  return kNames[static_cast<size_t>(kind)];
}

void noteHazard(Machine& machine, const Step& step, uint32_t check, const LaneMask& lanes) {
  const Check& failed = machine.code.checks[check];
  HazardState& state = machine.hazards[failed.hazard];
  for (uint32_t i = 0; i < machine.maskWords; ++i) {
    const uint64_t bits = lanes.words[i] & machine.active.words[i] & machine.batch->real.words[i];
    if (bits == 0) continue;
    state.met.words[i] |= bits;
    if (!std::exchange(state.isMet, true)) machine.hazardsMet.push_back(failed.hazard);
    const uint32_t lane = (i * 64) + std::countr_zero(bits);
    if (machine.batch->order + lane < state.total.order) {
      takeExample(machine, step, failed, lane, state.total);
    }
  }
}

void settleHazards(Machine& machine) {
  for (const uint32_t site : machine.hazardsMet) {
    HazardState& state = machine.hazards[site];
    for (uint32_t i = 0; i < machine.maskWords; ++i) {
      const uint64_t met = std::exchange(state.met.words[i], 0);
      state.total.lanes += std::popcount(met);
      machine.counts.hazards.words[i] |= met;
      state.total.reachesOutput |=
          machine.code.hazards[site].canEscape && (met & machine.nonFinite.words[i]) != 0;
    }
    state.isMet = false;
  }
  machine.hazardsMet.clear();
  for (uint32_t i = 0; i < machine.maskWords; ++i) {
    if (const uint64_t bad = std::exchange(machine.nonFinite.words[i], 0)) {
      machine.nonFiniteLanes += std::popcount(bad);
    }
  }
}

void mergeHazards(const Machine& machine, std::vector<Hazard>& hazards) {
  for (size_t site = 0; site < machine.hazards.size(); ++site) {
    Hazard hazard = machine.hazards[site].total;
    if (hazard.lanes == 0) continue;
    hazard.kind = machine.code.hazards[site].kind;
    hazard.location = machine.code.hazards[site].location;
    const auto known = std::ranges::lower_bound(hazards, sortKey(hazard), {}, sortKey);
    if (known == hazards.end() || sortKey(*known) != sortKey(hazard)) {
      hazards.insert(known, std::move(hazard));
      continue;
    }
    if (hazard.order < known->order) std::swap(*known, hazard);
    known->lanes += hazard.lanes;
    known->reachesOutput |= hazard.reachesOutput;
  }
}

}  // namespace matiz::sim
