#pragma once

// Which of a scene's assumptions a finding rests on. Each gives null where there is none.

#include "study/check/inspection.hpp"

namespace matiz::study::check {

enum class Guessed : uint8_t {
  Contents,  ///< Of textures and buffers.
  Anything,  ///< Also uniforms, attributes and varyings.
};

/// One that the instruction's operands, or whether it runs, depend on.
const scene::Assumption* guessBehind(const scene::Scene& scene, const Pass& pass,
                                     const Stage& stage, ir::ValueId id, Guessed kinds);

/// Whether its instances are made up, so that how they overlap and differ says nothing.
bool hasGuessedInstances(const scene::Scene& scene, const Pass& pass);
/// The quad that stands in for a mesh.
const scene::Assumption* guessedGeometry(const scene::Scene& scene, const Pass& pass);

}  // namespace matiz::study::check
