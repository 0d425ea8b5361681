#pragma once

#include <array>
#include <cstdint>

#include "ir/module.hpp"
#include "sim/lanes.hpp"
#include "sim/memory/memory.hpp"
#include "sim/memory/traffic.hpp"

namespace matiz::sim {

/// The operands of ir::TextureCall for a batch, in WebGPU's coordinates. Absent ones are null.
struct TextureOperands {
  std::array<const Word*, 3> coordinate{};
  const Word* layer = nullptr;
  const Word* reference = nullptr;
  const Word* level = nullptr;
  const Word* bias = nullptr;
  std::array<const Word*, 3> ddx{};
  std::array<const Word*, 3> ddy{};
  const Word* sample = nullptr;
  std::array<const Word*, 4> texel{};
  std::array<int32_t, 3> offset{};
  uint32_t component = 0;

  /// A channel that the shader does not use is null. None overlaps an operand.
  std::array<Word*, 4> result{};
};

/// A texture view as one shader instruction uses it, with its sampler if it has one.
///
/// Each operation fills all lanes of the active groups, as a function of that lane's quad alone.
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
};

}  // namespace matiz::sim
