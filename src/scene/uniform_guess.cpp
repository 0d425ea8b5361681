#include "scene/uniform_guess.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/words.hpp"
#include "scene/pattern.hpp"

namespace matiz::scene {
namespace {

using Meaning = UniformMeaning;

constexpr double kFrameRate = 60;

struct Spelling {
  Meaning meaning;
  uint32_t leastWidth;
  uint32_t mostWidth;
  std::string_view names;
};

constexpr std::array<Spelling, 15> kSpellings{{
    {Meaning::Time, 1, 1,
     "time utime globaltime currenttime elapsed elapsedtime seconds channeltime"},
    {Meaning::FrameNumber, 1, 1, "frame framecount framecounter frameindex framenumber"},
    {Meaning::TimeDelta, 1, 1, "timedelta deltatime dt frametime"},
    {Meaning::FrameRate, 1, 1, "framerate fps"},
    {Meaning::SampleRate, 1, 1, "samplerate"},
    {Meaning::Viewport, 4, 4, "viewport"},
    {Meaning::Resolution, 2, 4,
     "resolution uresolution res screen screensize screenresolution viewport viewportsize viewsize "
     "viewportpx "
     "canvassize windowsize rendersize targetsize outputsize inputsize sourcesize texturesize "
     "texsize imagesize dimensions"},
    {Meaning::Width, 1, 1, "screenwidth viewportwidth viewwidth canvaswidth windowwidth"},
    {Meaning::Height, 1, 1, "screenheight viewportheight viewheight canvasheight windowheight"},
    {Meaning::TexelSize, 2, 2,
     "texel texelsize texelstep pixelsize invsize invresolution inverseresolution resolutioninv "
     "invscreensize inversescreensize invtexsize invtexturesize rcpframe"},
    {Meaning::AspectRatio, 1, 1, "aspect aspectratio imageaspectratio"},
    {Meaning::PixelRatio, 1, 1, "pixelratio devicepixelratio dpr"},
    {Meaning::ChannelResolution, 2, 3, "channelresolution"},
    {Meaning::Mouse, 2, 4, "mouse umouse mousepos mouseposition cursor pointer"},
    {Meaning::Date, 4, 4, "date"},
}};

/// Scalars whose names hint at their range. The first row that fits wins.
struct Hint {
  std::string_view words;
  double first;
  double second;
};

constexpr std::array<Hint, 7> kHints{{
    {"count num iterations iter iters steps octaves samples taps bounces layers loops", 8, 32},
    {"near", 0.1, 1},
    {"far", 100, 1000},
    {"mode type kind style shape index id flag flags enable enabled use is has", 1, 0},
    {"scale zoom speed opacity alpha exposure intensity strength", 1, 4},
    {"px", 4, 16},
    {"kernel weights", 0.1, 0.05},
}};

/// These come before the others for an integer.
constexpr std::array<Hint, 3> kIntegerHints{{
    {"start begin offset origin flags mask pad pads padding", 0, 1},
    {"stride strides dilation dilations", 1, 2},
    {"filter kernel window", 3, 7},
}};

Words wordsOf(std::string_view path) {
  return Words(path.substr(path.rfind('.') + 1));
}

std::array<double, 4> knownVector(Meaning meaning, uint32_t element, const Surroundings& around) {
  const double width = around.targetSize.width;
  const double height = around.targetSize.height;
  switch (meaning) {
    case Meaning::Time: return {around.time};
    case Meaning::FrameNumber: return {std::round(around.time * kFrameRate)};
    case Meaning::TimeDelta: return {1 / kFrameRate};
    case Meaning::FrameRate: return {kFrameRate};
    case Meaning::SampleRate: return {44100};
    case Meaning::Resolution: return {width, height, 1, 1};
    case Meaning::Viewport: return {0, 0, width, height};
    case Meaning::Width: return {width};
    case Meaning::Height: return {height};
    case Meaning::TexelSize: return {1 / width, 1 / height};
    case Meaning::AspectRatio: return {width / height};
    case Meaning::PixelRatio: return {1};
    case Meaning::ChannelResolution: {
      const frame::Extent size = around.channelSizes[element % around.channelSizes.size()];
      return {1.0 * size.width, 1.0 * size.height, 1.0 * size.depth};
    }
    case Meaning::Elements: return {1.0 * around.elements};
    case Meaning::Columns: return {width};
    case Meaning::Rows: return {height};
    case Meaning::GridSize: return {width, height, 1, 1};
    default: return {};
  }
}

/// The rows and columns of the target, after a batch of one and before four channels.
std::vector<double> tensorShape(uint32_t rank, const Surroundings& around) {
  const double width = around.targetSize.width;
  const double height = around.targetSize.height;
  switch (rank) {
    case 1: return {1.0 * around.elements};
    case 2: return {height, width};
    case 3: return {1, height, width};
    default: return {1, height, std::ceil(width / 4), 4};
  }
}

/// The last side's stride is 1, and is left out.
std::vector<double> tensorStrides(uint32_t count, const Surroundings& around) {
  const std::vector<double> shape = tensorShape(count + 1, around);
  std::vector<double> strides(count, 1);
  for (size_t i = 0; i < count; ++i) {
    for (size_t side = i + 1; side < shape.size(); ++side) strides[i] *= shape[side];
  }
  return strides;
}

double guessedComponent(std::string_view path, const ir::Type& type, uint32_t element,
                        uint32_t component, bool isSecond) {
  if (type.scalar == ir::ScalarKind::Bool) return isSecond ? 0 : 1;
  const Words words = wordsOf(path);
  for (const Hint& hint : kIntegerHints) {
    if (!ir::isFloat(type.scalar) && words.hasAny(hint.words))
      return isSecond ? hint.second : hint.first;
  }
  for (const Hint& hint : kHints) {
    const bool fitsType = ir::isFloat(type.scalar) || hint.first >= 1;
    if (fitsType && words.hasAny(hint.words)) return isSecond ? hint.second : hint.first;
  }
  if (!ir::isFloat(type.scalar)) return isSecond ? kHints[0].second : kHints[0].first;
  if (component == 3) return 1;
  // Equal values would make differences, and the edges of a smoothstep, degenerate.
  const uint64_t hundredths = 30 + (seedOf(fmt::format("{} {} {}", path, element, component)) % 50);
  return static_cast<double>(hundredths * (isSecond ? 4 : 1)) / 100;
}

}  // namespace

UniformMeaning meaningOf(std::string_view path, const ir::Type& type) {
  if (type.kind == ir::TypeKind::Matrix) return Meaning::Matrix;
  if (type.scalar == ir::ScalarKind::Bool) return Meaning::Unknown;
  const Words words = wordsOf(path);
  for (const Spelling& spelling : kSpellings) {
    const bool fitsType = type.width >= spelling.leastWidth && type.width <= spelling.mostWidth;
    if (fitsType && words.isAny(spelling.names)) return spelling.meaning;
  }
  return Meaning::Unknown;
}

UniformMeaning workMeaningOf(std::string_view path, const ir::Type& type) {
  const Words words = wordsOf(path);
  if (!ir::isInteger(type.scalar)) return Meaning::Unknown;
  if (words.hasAny("shape")) return words.hasAny("strides") ? Meaning::Strides : Meaning::Shape;
  if (words.hasAny("filter kernel window tile block bin group batch reduce slice sample"))
    return Meaning::Unknown;
  if (type.width > 1) {
    return words.hasAny("size dim dims dimensions extent") ? Meaning::GridSize : Meaning::Unknown;
  }
  if (words.hasAny("width columns cols")) return Meaning::Columns;
  if (words.hasAny("height rows outer")) return Meaning::Rows;
  const bool isCount = words.hasAny("count size length len total capacity end last num n elements");
  return isCount ? Meaning::Elements : Meaning::Unknown;
}

std::vector<double> knownValue(UniformMeaning meaning, const ir::Type& type, uint32_t element,
                               const Surroundings& surroundings) {
  if (meaning == Meaning::Matrix) {
    std::vector<double> matrix(size_t{type.count} * type.width);
    for (uint32_t i = 0; i < std::min(type.count, type.width); ++i)
      matrix[i * (type.width + 1)] = 1;
    return matrix;
  }
  if (meaning == Meaning::Shape) return tensorShape(type.width, surroundings);
  if (meaning == Meaning::Strides) return tensorStrides(type.width, surroundings);
  const std::array<double, 4> vector = knownVector(meaning, element, surroundings);
  return {vector.begin(), vector.begin() + type.width};
}

std::vector<double> guessedValue(std::string_view path, const ir::Type& type, uint32_t element,
                                 ValueGuess guess) {
  std::vector<double> value(type.width);
  const bool isShift =
      wordsOf(path).hasAny("offset translate translation shift origin pan rotation angle");
  if (guess == ValueGuess::Still && isShift) return value;
  for (uint32_t c = 0; c < type.width; ++c) {
    value[c] = guessedComponent(path, type, element, c, guess == ValueGuess::Second);
  }
  return value;
}

}  // namespace matiz::scene
