#pragma once

// What a uniform holds where nobody says.

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "frame/resources.hpp"
#include "ir/type.hpp"

namespace matiz::scene {

enum class UniformMeaning : uint8_t {
  Unknown,
  Time,
  FrameNumber,
  TimeDelta,
  FrameRate,
  SampleRate,
  Resolution,
  Viewport,
  Width,
  Height,
  TexelSize,
  AspectRatio,
  PixelRatio,
  ChannelResolution,
  Mouse,
  Date,
  Matrix,
  // How much work there is for a kernel. These are guesses, since a name says little.
  Elements,
  Columns,
  Rows,
  GridSize,
  Shape,    ///< Of a tensor, outermost side first.
  Strides,  ///< Of that shape.
};

/// By the last name of `path`, where the type of one element fits that name.
UniformMeaning meaningOf(std::string_view path, const ir::Type& type);

/// For an integer of a shader that computes or reads storage, where it bounds no loop.
UniformMeaning workMeaningOf(std::string_view path, const ir::Type& type);

constexpr bool measuresWork(UniformMeaning meaning) {
  return meaning >= UniformMeaning::Elements;
}

/// What the well-known uniforms tell a shader about.
struct Surroundings {
  frame::Extent targetSize;
  double time = 0;
  std::array<frame::Extent, 4> channelSizes;
  uint32_t elements = 1;  ///< In the storage buffers.
};

/// One element of a uniform whose meaning is known. Matrices are the identity.
std::vector<double> knownValue(UniformMeaning meaning, const ir::Type& type, uint32_t element,
                               const Surroundings& surroundings);

enum class ValueGuess : uint8_t {
  First,   ///< Keeps the shader at work: not zero, unlike its neighbours, moderate as a count.
  Second,  ///< As plausible, and far from the first.
  Still,   ///< Leaves vertices where they are.
};

/// One element of a scalar or vector whose meaning is not known.
std::vector<double> guessedValue(std::string_view path, const ir::Type& type, uint32_t element,
                                 ValueGuess guess);

}  // namespace matiz::scene
