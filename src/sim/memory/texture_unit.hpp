#pragma once

#include <cstdint>

#include "ir/module.hpp"
#include "sim/lanes.hpp"
#include "sim/memory/kernels/sampling.hpp"
#include "sim/memory/memory.hpp"
#include "sim/memory/texture_operands.hpp"
#include "sim/memory/traffic.hpp"

namespace matiz::sim {

/// A texture view as one shader instruction uses it, with its sampler if it has one.
///
/// Each operation fills all lanes of the quads that have an active lane, as a function of that quad
/// alone. It may overwrite the other lanes of the active groups.
/// Idle lanes may hold any bits; they store nothing and are not metered. `meter` may be null.
class TextureUnit {
 public:
  TextureUnit(const Memory& memory, const frame::TextureView& view, const ir::TextureType& type,
              const frame::Sampler* sampler);

  /// With neither a level nor gradients, the level comes from the quad's coordinates.
  void sample(const TextureOperands& operands, const ActiveLanes& lanes, TrafficMeter* meter) const;
  void gather(const TextureOperands& operands, const ActiveLanes& lanes, TrafficMeter* meter) const;
  /// These two set, in `outside`, the lanes whose texel does not exist.
  void load(const TextureOperands& operands, const ActiveLanes& lanes, TrafficMeter* meter,
            LaneMask& outside) const;
  void store(const TextureOperands& operands, const ActiveLanes& lanes, TrafficMeter* meter,
             LaneMask& outside) const;

  /// Of the view's first level. Its depth is 1 but for a 3D texture.
  frame::Extent size() const;
  uint32_t levels() const;
  uint32_t layers() const;  ///< A cube is one.
  uint32_t samples() const;

 private:
  /// Counts a request for `texels` from each lane, and gives the lines of the view's levels.
  LineSet* request(TrafficMeter* meter, ResourceTraffic::Role role, const ActiveLanes& lanes,
                   uint32_t texels) const;

  frame::TextureId texture_;
  uint32_t firstLevel_;
  BoundTexture bound_;
};

}  // namespace matiz::sim
