#include "sim/pipeline/fragment_stage.hpp"

#include <algorithm>
#include <bit>

#include "sim/raster/rasterize.hpp"

namespace matiz::sim {
namespace {

/// The four bits of one quad.
uint32_t lanesOf(const LaneMask& mask, size_t quad) {
  return (mask.words[quad / 16] >> (quad % 16 * kQuadLanes)) & 0xF;
}

uint64_t fragmentsOf(std::span<const Quad> quads) {
  uint64_t fragments = 0;
  for (const Quad quad : quads) fragments += countOf(pixelsOf(quad.coverage));
  return fragments;
}

void addSaturated(uint16_t& count) {
  count += count < UINT16_MAX ? 1 : 0;
}

}  // namespace

FragmentStage::FragmentStage(const Gpu& gpu, Core& core, Canvas& canvas)
    : gpu_(gpu), core_(core), canvas_(canvas), portsByCall_(canvas.pass.draws.size()) {
  batch_.placeOf = [this](uint32_t lane) {
    const Quad quad = batchStart_[lane / kQuadLanes];
    return Place{box_.left + quad.x + (lane % 2), box_.top + quad.y + (lane / 2 % 2),
                 static_cast<uint32_t>(plan_->call)};
  };
}

void FragmentStage::beginTile(uint32_t tile, bool isFirstVisit) {
  tile_ = tile;
  box_ = canvas_.grid.box(tile);
  marks_ = &canvas_.marks[size_t{tile} * kTileQuads];
  core_.beginUnit();
  if (isFirstVisit) canvas_.clearColors(tile);
  if (const auto& depth = canvas_.pass.depth) {
    const auto cleared = [&](frame::LoadOp load, auto value) {
      const bool clears = isFirstVisit && !depth->readOnly && load == frame::LoadOp::Clear;
      return clears ? std::optional(value) : std::nullopt;
    };
    depth_.load(*canvas_.depth, box_, cleared(depth->load, depth->clear),
                cleared(depth->stencilLoad, depth->stencilClear));
  }
}

void FragmentStage::endTile(bool isLastVisit) {
  drain();
  if (isLastVisit) canvas_.storeColors(tile_);
  if (const auto& depth = canvas_.pass.depth; depth && !depth->readOnly) {
    depth_.store(isLastVisit && depth->store == frame::StoreOp::Discard,
                 isLastVisit && depth->stencilStore == frame::StoreOp::Discard);
  }
}

void FragmentStage::use(const DrawPlan& plan) {
  drain();
  plan_ = &plan;
  work_ = &core_.work(plan.call);
  executor_ = nullptr;
  if (plan.fragment == nullptr) return;
  std::optional<FragmentPorts>& ports = portsByCall_[plan.call];
  if (!ports) ports.emplace(plan, canvas_, core_.executor(*plan.fragment));
  ports_ = &*ports;
  batchQuads_ = shapeOf(*plan.fragment, gpu_.options).lanes / kQuadLanes;
}

void FragmentStage::draw(const DrawPlan& plan, const Geometry& geometry,
                         const Primitive& primitive) {
  std::span<Quad> quads = rasterize(primitive, box_, canvas_.samples, covered_);
  if (plan.sampleMask != coverageOf(0xF, canvas_.samples)) {
    for (Quad& quad : quads) quad.coverage &= plan.sampleMask;
    quads = withCoverage(quads);
  }
  if (quads.empty()) return;
  if (&plan != plan_) use(plan);

  Source source{&geometry, &primitive};
  if (plan.depthTiming != DepthTiming::Never || (plan.fragment && ports_->inputs.needPlanes())) {
    source.planes = Planes(geometry, primitive, box_, plan.depthRange);
  }
  if (plan.depthTiming == DepthTiming::Early ||
      plan.depthTiming == DepthTiming::EarlyWithLateWrite) {
    quads = testEarly(quads, source);
  }
  if (plan.fragment == nullptr) return markEdges(quads, false);

  if (plan.shadesPerSample) {
    for (uint32_t sample = 0; sample < canvas_.samples; ++sample) {
      for (Quad quad : quads) {
        quad.coverage &= 0xF << (sample * kQuadLanes);
        if (quad.coverage != 0) enqueue({&quad, 1}, source);
      }
    }
  } else {
    enqueue(quads, source);
  }
  if (gpu_.options.profile.waveFill == WaveFill::PerTriangle) {
    const size_t waveQuads = gpu_.options.profile.waveLanes / kQuadLanes;
    while (queued_ % waveQuads != 0) queue_[queued_++] = {};
  }
}

/// Gives the quads that are left.
std::span<Quad> FragmentStage::testEarly(std::span<Quad> quads, const Source& source) {
  const bool commits = plan_->depthTiming == DepthTiming::Early;
  const auto waits = [&](Quad quad) { return (unsettled_[quad.index()] & quad.coverage) != 0; };
  if (!commits && std::ranges::any_of(quads, waits)) drain();

  const uint64_t tested = fragmentsOf(quads);
  quads = depth_.keepPassing(plan_->depthTest, quads, source.planes, source.primitive->isFront,
                             commits);
  const uint64_t passed = fragmentsOf(quads);
  work_->depthTests += tested;
  work_->earlyRejections += tested - passed;
  if (commits && plan_->depthTest.state.write) work_->depthWrites += passed;
  return quads;
}

void FragmentStage::enqueue(std::span<const Quad> quads, const Source& source) {
  while (!quads.empty()) {
    if (queued_ == kQueueQuads) drain();
    if (sources_.empty() || sources_.back().primitive != source.primitive) {
      sources_.emplace_back(source).first = queued_;
    }
    const std::span<const Quad> taken = quads.first(std::min(quads.size(), kQueueQuads - queued_));
    for (const Quad quad : taken) queue_[queued_++] = quad;
    sources_.back().end = queued_;
    if (plan_->depthTiming == DepthTiming::EarlyWithLateWrite) {
      for (const Quad quad : taken) unsettled_[quad.index()] |= quad.coverage;
    }
    quads = quads.subspan(taken.size());
  }
}

void FragmentStage::drain() {
  if (queued_ == 0) return;
  if (executor_ == nullptr) {
    executor_ = &core_.bound(*plan_->fragment, plan_->call, plan_->draw.bindings);
  }
  for (size_t first = 0; first < queued_; first += batchQuads_) {
    shade(first, std::min(first + batchQuads_, queued_));
  }
  if (plan_->depthTiming == DepthTiming::EarlyWithLateWrite) {
    for (const Quad quad : std::span(queue_).first(queued_)) unsettled_[quad.index()] = 0;
  }
  canvas_.lanesSoFar[tile_] += queued_ * kQuadLanes;
  queued_ = 0;
  sources_.clear();
}

template <class Visit>
void FragmentStage::forEachSource(size_t first, size_t end, const Visit& visit) const {
  auto source = std::ranges::upper_bound(sources_, first, {}, &Source::end);
  for (; source != sources_.end() && source->first < end; ++source) {
    visit(*source, std::max(first, source->first), std::min(end, source->end));
  }
}

void FragmentStage::shade(size_t first, size_t end) {
  const std::span<Quad> quads(&queue_[first], end - first);
  forEachSource(first, end, [&](const Source& source, size_t from, size_t to) {
    const QuadRun run{*source.geometry, *source.primitive, source.planes,
                      std::span(&queue_[from], to - from),
                      static_cast<uint32_t>((from - first) * kQuadLanes)};
    interpolate(ports_->inputs, run, box_, canvas_.samples, plan_->shadesPerSample);
  });
  admit(quads);
  batchStart_ = quads.data();
  batch_.order = (uint64_t{tile_} << 44) + canvas_.lanesSoFar[tile_] + (first * kQuadLanes);
  const BatchCounts& counts = core_.run(*executor_, batch_, plan_->call);
  if (canvas_.maps != nullptr) addToMaps(quads, counts);

  dropSamples(quads);
  if (plan_->depthTiming == DepthTiming::Late ||
      plan_->depthTiming == DepthTiming::EarlyWithLateWrite) {
    testLate(first, end);
  }
  for (const ColorOutput& output : ports_->colors) colorWriter_.write(output, quads, box_);
  if (ports_->blends) work_->blends += fragmentsOf(quads);
  markEdges(quads, ports_->blends);
}

/// Sets the batch's lanes, and counts them.
void FragmentStage::admit(std::span<const Quad> quads) {
  uint64_t running = 0;
  uint64_t real = 0;
  batch_.running = batch_.real = {};
  for (size_t start = 0; start < quads.size(); start += 16) {
    uint64_t word = 0;
    for (size_t i = std::min(start + 16, quads.size()); i-- > start;) {
      const uint32_t pixels = pixelsOf(quads[i].coverage);
      word = (word << kQuadLanes) | pixels;
      marks_[quads[i].index()].shaded |= pixels;
    }
    const uint64_t firstLanes =
        (word | (word >> 1) | (word >> 2) | (word >> 3)) & 0x1111'1111'1111'1111;
    batch_.real.words[start / 16] = word;
    batch_.running.words[start / 16] = firstLanes * 0xF;
    real += std::popcount(word);
    running += std::popcount(firstLanes);
  }
  work_->fragments += real;
  work_->quads += running;
  work_->helperLanes += (running * kQuadLanes) - real;
  if (canvas_.samples == 1) return;
  uint64_t whole = 0;
  for (const Quad quad : quads) whole += countOf(wholePixelsOf(quad.coverage, kMostSamples));
  work_->partialFragments += real - whole;
}

void FragmentStage::addToMaps(std::span<const Quad> quads, const BatchCounts& counts) const {
  PixelMaps& maps = *canvas_.maps;
  const size_t waveQuads = gpu_.options.profile.waveLanes / kQuadLanes;
  const std::span<const WaveCost> costs = executor_->waveCosts();
  for (size_t start = 0; start < quads.size(); start += waveQuads) {
    // Quads that only pad a wave come last in it.
    size_t end = std::min(start + waveQuads, quads.size());
    while (quads[end - 1].coverage == 0) --end;
    const WaveCost wave = costs.empty() ? WaveCost{} : costs[start / waveQuads];
    const auto cost = static_cast<float>(wave.operations);
    const float lost =
        static_cast<float>(wave.lostOperations) / static_cast<float>((end - start) * kQuadLanes);
    for (size_t lane = start * kQuadLanes; lane < end * kQuadLanes; ++lane) {
      const Quad quad = quads[lane / kQuadLanes];
      const size_t x = box_.left + quad.x + (lane % 2);
      const size_t y = box_.top + quad.y + (lane / 2 % 2);
      if (x >= canvas_.grid.size.width || y >= canvas_.grid.size.height) continue;
      const size_t pixel = (y * canvas_.grid.size.width) + x;
      const bool isReal = ((pixelsOf(quad.coverage) >> (lane % kQuadLanes)) & 1) != 0;
      addSaturated(isReal ? maps.fragments[pixel] : maps.helperLanes[pixel]);
      maps.cost[pixel] += cost;
      maps.lostOperations[pixel] += lost;
      if (counts.hazards.has(lane)) maps.hasHazard[pixel] = 1;
    }
  }
}

/// Those that the shader discarded or masked, or that its alpha leaves out.
void FragmentStage::dropSamples(std::span<Quad> quads) {
  const uint32_t samples = canvas_.samples;
  if (plan_->fragment->discards) {
    work_->discards += fragmentsOf(quads);
    for (size_t i = 0; i < quads.size(); ++i) {
      quads[i].coverage &= coverageOf(lanesOf(batch_.real, i), samples);
    }
    work_->discards -= fragmentsOf(quads);
  }
  if (ports_->sampleMask == nullptr && ports_->coverageAlpha == nullptr) return;
  for (size_t i = 0; i < quads.size(); ++i) {
    for (uint32_t sample = 0; sample < samples; ++sample) {
      QuadInts kept = maskOf(0xF);
      if (const Word* masks = ports_->sampleMask) {
        kept &= (loadQuad<QuadInts>(masks + (i * kQuadLanes)) & (1 << sample)) != 0;
      }
      if (const Word* alphas = ports_->coverageAlpha) {
        const float least = (static_cast<float>(sample) + 0.5F) / static_cast<float>(samples);
        kept &= loadQuad<QuadFloats>(alphas + (i * kQuadLanes)) >= least;
      }
      quads[i].coverage &= ~(signsOf(~kept) << (sample * kQuadLanes));
    }
  }
}

void FragmentStage::testLate(size_t first, size_t end) {
  const std::span<Quad> quads(&queue_[first], end - first);
  const uint64_t tested = fragmentsOf(quads);
  forEachSource(first, end, [&](const Source& source, size_t from, size_t to) {
    const bool isFront = source.primitive->isFront;
    const std::span<Quad> own(&queue_[from], to - from);
    if (ports_->depth == nullptr) return depth_.test(plan_->depthTest, own, source.planes, isFront);
    depth_.test(plan_->depthTest, own, ports_->depth + ((from - first) * kQuadLanes),
                plan_->depthRange, isFront);
  });
  const uint64_t passed = fragmentsOf(quads);
  if (plan_->depthTiming == DepthTiming::Late) work_->depthTests += tested;
  work_->lateRejections += tested - passed;
  if (plan_->depthTest.state.write) work_->depthWrites += passed;
}

/// A fragment that covers its whole pixel ends the edge there, unless it blends with it.
void FragmentStage::markEdges(std::span<const Quad> quads, bool keepsEdges) {
  if (canvas_.samples == 1) return;
  for (const Quad quad : quads) {
    uint8_t& edge = marks_[quad.index()].edge;
    const uint32_t whole = wholePixelsOf(quad.coverage, kMostSamples);
    edge = (keepsEdges ? edge : edge & ~whole) | (pixelsOf(quad.coverage) & ~whole);
  }
}

}  // namespace matiz::sim
