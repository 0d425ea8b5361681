#pragma once

#include "ir/module.hpp"

namespace matiz::ir {

/// The operands of a texture operation by name. An instruction lists those that are present, in
/// this order, and has a bit for each in its immediate.
///
/// A depth texture gives a float and any other a four-vector; a gather always gives four.
struct TextureCall {
  ValueId texture;
  ValueId sampler;
  ValueId coordinate;  ///< Floats to sample or gather; ints or uints to load or store.
  ValueId layer;       ///< An integer, for an array.
  ValueId reference;   ///< The depth to compare with.
  ValueId level;       ///< A float to sample; an integer to load or to ask a size.
  ValueId bias;
  ValueId ddx;
  ValueId ddy;
  ValueId offset;     ///< A constant int vector.
  ValueId sample;     ///< An integer, to load from a multisampled texture.
  ValueId component;  ///< A constant integer, to gather from a colour texture.
  ValueId texel;      ///< What to store.

  static TextureCall of(const Instruction& instruction);
  /// Replaces the operands and the immediate.
  void writeTo(Instruction& instruction) const;
};

/// Whether this is a TextureSample that takes its mip level from its neighbours' coordinates.
bool hasImplicitLevel(const Instruction& instruction);

/// Whether it reads the neighbouring lanes, as a derivative or such a sample does.
bool needsQuad(const Instruction& instruction);

}  // namespace matiz::ir
