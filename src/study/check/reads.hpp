#pragma once

#include <vector>

#include "study/check/inspection.hpp"

namespace matiz::study::check {

/// An instruction that reads a texture or a storage buffer, with what one call binds there.
struct Read {
  Stage* stage = nullptr;
  ir::ValueId id;
  frame::TextureId texture;  ///< One of the two.
  frame::BufferId buffer;
  frame::SamplerId sampler;  ///< Where it has one.

  auto operator<=>(const Read&) const = default;
};

/// Each once, however many calls make it.
std::vector<Read> readsIn(Pass& pass);

}  // namespace matiz::study::check
