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
      const auto corners =
          std::bit_cast<std::array<float, 3>>(std::array{first[word], second[word], third[word]});
      Word* next = lanes + run_.firstLane;
      for (const Weights* quad = weights.data(); quad != end; ++quad, next += kQuadLanes) {
        storeQuad(next, quad->mix(corners));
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
    fill(inputs.fragCoord[3], [&](Quad quad) {
      const QuadPosition at = position(quad);
      return Weights{planes_.second.at(at), planes_.third.at(at)}.mix(inverseWs());
    });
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

    QuadFloats mix(const std::array<float, 3>& corners) const {
      return corners[0] +
             ((second * (corners[1] - corners[0])) + (third * (corners[2] - corners[0])));
    }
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

  std::array<float, 3> inverseWs() const {
    const auto [a, b, c] = run_.primitive.vertices;
    const std::vector<ScreenVertex>& vertices = run_.geometry.vertices;
    return {vertices[a].inverseW, vertices[b].inverseW, vertices[c].inverseW};
  }

  void weigh(const FragmentInputs::Set& set, Weights* weights) const {
    const bool isCentred = set.sampling == ir::Sampling::Center || samples_ == 1;

    // Copies, which the stores below cannot change.
    const Planes planes = planes_;
    const std::span<const Quad> quads = run_.quads;
    for (size_t i = 0; i < quads.size(); ++i) {
      const QuadPosition at = isCentred ? planes.position(quads[i], kCentre) : centroidOf(quads[i]);
      weights[i] = {planes.second.at(at), planes.third.at(at)};
    }
    const std::array<float, 3> corners = inverseWs();
    const bool isAffine = corners[0] == corners[1] && corners[0] == corners[2];
    if (isAffine || set.interpolation == ir::Interpolation::Linear) return;
    for (Weights& own : std::span(weights, quads.size())) {
      const QuadFloats w = 1 / own.mix(corners);
      own = {own.second * corners[1] * w, own.third * corners[2] * w};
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
