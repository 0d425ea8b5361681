#include "sim/raster/interpolate.hpp"

#include <bit>

namespace matiz::sim {
namespace {

constexpr Point kCentre = samplePosition(1, 0);

uint32_t firstSampleOf(uint32_t coverage) {
  return std::countr_zero(coverage) / kQuadLanes;
}

class Interpolator {
 public:
  Interpolator(const QuadRun& run, uint32_t samples, bool perSample)
      : run_(run), planes_(run.planes), samples_(samples), perSample_(perSample) {}

  void fillVaryings(const FragmentInputs::Set& set) const {
    if (set.interpolation == ir::Interpolation::Flat) {
      const Word* words = run_.geometry.varyingsOf(run_.primitive.flatVertex);
      for (const auto& [lanes, word] : set.varyings) {
        fill(lanes,
             [value = static_cast<int32_t>(words[word])](Quad) { return QuadInts{} + value; });
      }
      return;
    }
    std::array<Weights, kMostLanes / kQuadLanes> weights;
    weigh(set, weights.data());
    const Weights* const end = weights.data() + run_.quads.size();
    const Word* first = run_.geometry.varyingsOf(run_.primitive.vertices[0]);
    const Word* second = run_.geometry.varyingsOf(run_.primitive.vertices[1]);
    const Word* third = run_.geometry.varyingsOf(run_.primitive.vertices[2]);
    for (const auto& [lanes, word] : set.varyings) {
      const auto base = std::bit_cast<float>(first[word]);
      const float toSecond = std::bit_cast<float>(second[word]) - base;
      const float toThird = std::bit_cast<float>(third[word]) - base;
      Word* next = lanes + run_.firstLane;
      for (const Weights* quad = weights.data(); quad != end; ++quad, next += kQuadLanes) {
        storeQuad(next, base + ((quad->second * toSecond) + (quad->third * toThird)));
      }
    }
  }

  void fillBuiltins(const FragmentInputs& inputs, const Box& tile) const {
    const auto position = [&](Quad quad) { return planes_.position(quad, shadedAt(quad)); };
    fill(inputs.fragCoord[0], [&, left = tile.left](Quad quad) {
      return QuadFloats{0, 1, 0, 1} +
             (static_cast<float>(((left + quad.x) * 8) + shadedAt(quad).x) / 8);
    });
    fill(inputs.fragCoord[1], [&, top = tile.top](Quad quad) {
      return QuadFloats{0, 0, 1, 1} +
             (static_cast<float>(((top + quad.y) * 8) + shadedAt(quad).y) / 8);
    });
    fill(inputs.fragCoord[2], [&](Quad quad) { return planes_.depthAt(position(quad)); });
    fill(inputs.fragCoord[3], [&](Quad quad) { return inverseWAt(screenWeights(position(quad))); });
    fill(inputs.pointCoord[0], [&](Quad quad) { return planes_.second.at(position(quad)); });
    fill(inputs.pointCoord[1], [&](Quad quad) { return planes_.third.at(position(quad)); });
    fill(inputs.frontFacing, [&](Quad) { return maskOf(run_.primitive.isFront ? 0xF : 0); });
    fill(inputs.sampleIndex, [&](Quad quad) {
      return QuadInts{} + static_cast<int32_t>(firstSampleOf(quad.coverage));
    });
    fill(inputs.sampleMask, [&](Quad quad) {
      QuadInts masks{};
      for (uint32_t s = 0; s < samples_; ++s) {
        masks |= maskOf(quad.coverage >> (s * kQuadLanes)) & (1 << s);
      }
      return masks;
    });
  }

 private:
  /// Of the corners.
  struct Weights {
    QuadFloats second;
    QuadFloats third;
  };

  template <class ValueOf>
  void fill(Word* lanes, const ValueOf& valueOf) const {
    if (lanes == nullptr) return;
    lanes += run_.firstLane;
    for (const Quad quad : run_.quads) {
      storeQuad(lanes, valueOf(quad));
      lanes += kQuadLanes;
    }
  }

  Point shadedAt(Quad quad) const {
    return perSample_ ? samplePosition(samples_, firstSampleOf(quad.coverage)) : kCentre;
  }

  /// A pixel that is partly covered takes its first covered sample.
  QuadPosition centroidOf(Quad quad) const {
    QuadPosition position = planes_.position(quad, kCentre);
    const uint32_t partial = pixelsOf(quad.coverage) & ~wholePixelsOf(quad.coverage, samples_);
    forEachBit(partial, [&](uint32_t pixel) {
      const uint32_t sample = firstSampleOf(quad.coverage & coverageOf(1 << pixel, samples_));
      const QuadPosition there = planes_.position(quad, samplePosition(samples_, sample));
      position.x[pixel] = there.x[pixel];
      position.y[pixel] = there.y[pixel];
    });
    return position;
  }

  float inverseW(size_t corner) const {
    return run_.geometry.vertices[run_.primitive.vertices[corner]].inverseW;
  }

  Weights screenWeights(const QuadPosition& position) const {
    return {planes_.second.at(position), planes_.third.at(position)};
  }

  QuadFloats inverseWAt(const Weights& weights) const {
    return inverseW(0) + ((weights.second * (inverseW(1) - inverseW(0))) +
                          (weights.third * (inverseW(2) - inverseW(0))));
  }

  void weigh(const FragmentInputs::Set& set, Weights* weights) const {
    const bool isCentred = set.sampling == ir::Sampling::Center || samples_ == 1;
    const bool isAffine = set.interpolation == ir::Interpolation::Linear ||
                          (inverseW(0) == inverseW(1) && inverseW(0) == inverseW(2));
    for (const Quad quad : run_.quads) {
      Weights own = screenWeights(isCentred ? planes_.position(quad, kCentre) : centroidOf(quad));
      if (!isAffine) {
        const QuadFloats w = 1 / inverseWAt(own);
        own = {own.second * inverseW(1) * w, own.third * inverseW(2) * w};
      }
      *weights++ = own;
    }
  }

  const QuadRun& run_;
  const Planes& planes_;
  uint32_t samples_;
  bool perSample_;
};

}  // namespace

void interpolate(const FragmentInputs& inputs, const QuadRun& run, const Box& tile,
                 uint32_t samples, bool perSample) {
  const Interpolator interpolator(run, samples, perSample);
  for (const FragmentInputs::Set& set : inputs.sets) interpolator.fillVaryings(set);
  interpolator.fillBuiltins(inputs, tile);
}

}  // namespace matiz::sim
