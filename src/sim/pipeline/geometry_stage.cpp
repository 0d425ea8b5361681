#include "sim/pipeline/geometry_stage.hpp"

#include <algorithm>
#include <bit>

#include "frame/passes.hpp"
#include "sim/raster/attributes.hpp"

namespace matiz::sim {

void GeometryStage::run(Chunk& chunk) {
  const DrawPlan& plan = *chunk.plan;
  core_.beginUnit();
  meterIndices(chunk);
  assemble(plan.elements, chunk.run, gpu_.options.profile.vertexCacheSize, assembly_);
  shade(chunk);

  WorkCounts& work = core_.work(plan.call);
  work.vertexInvocations += assembly_.invocations.size();
  setUp(plan.setup, vertices_, assembly_.corners, chunk.geometry, work);
  binner_.bin(chunk.geometry.primitives, chunk.bins);
}

void GeometryStage::meterIndices(const Chunk& chunk) {
  const Elements& elements = chunk.plan->elements;
  if (core_.meter() == nullptr || elements.indexBytes == 0) return;
  const frame::BufferId buffer = chunk.plan->draw.indices->buffer.buffer;
  const uint64_t start = elements.indices.data() - gpu_.memory.buffer(buffer).data();
  const uint64_t each = elements.verticesPerPrimitive();
  const uint64_t step = frame::isStrip(elements.topology) ? 1 : each;
  for (uint32_t slot = chunk.run.slot, left = chunk.run.count; left > 0; slot = 0) {
    const uint32_t slots = std::min(left, elements.slots() - slot);
    core_.meter()->touch(buffer, ResourceTraffic::Role::Geometry,
                         start + (slot * step * elements.indexBytes),
                         (((slots - 1) * step) + each) * elements.indexBytes);
    left -= slots;
  }
}

void GeometryStage::shade(Chunk& chunk) {
  const DrawPlan& plan = *chunk.plan;
  const std::span<const VertexInvocation> invocations = assembly_.invocations;
  vertices_.assign(invocations.size(), {});
  chunk.geometry.stride = static_cast<uint32_t>(plan.varyings.size());
  chunk.geometry.varyings.resize(invocations.size() * plan.varyings.size());

  Executor& executor = core_.bound(plan.vertex, plan.call, plan.draw.bindings);
  const size_t lanes = shapeOf(plan.vertex, gpu_.options).lanes;
  size_t first = 0;
  Batch batch;
  batch.placeOf = [&](uint32_t lane) {
    const auto [vertex, instance] = invocations[first + lane];
    return Place{vertex, instance, static_cast<uint32_t>(plan.call)};
  };
  for (; first < invocations.size(); first += lanes) {
    const size_t count = std::min(lanes, invocations.size() - first);
    feed(plan, executor, invocations.subspan(first, count));
    batch.running = batch.real = LaneMask::first(static_cast<uint32_t>(count));
    batch.order = (chunk.serial * Chunk::kMostPrimitives * 3) + first;
    core_.run(executor, batch, plan.call);
    collect(chunk, executor, first, count);
  }
}

void GeometryStage::feed(const DrawPlan& plan, Executor& executor,
                         std::span<const VertexInvocation> batch) {
  const auto feedIndex = [&](ir::BuiltinValue builtin, uint32_t VertexInvocation::* index) {
    const std::optional<size_t> port = findPort(plan.vertex.inputs, builtin);
    if (Word* lanes = port ? executor.input(*port, 0) : nullptr) {
      for (const VertexInvocation& invocation : batch) *lanes++ = invocation.*index;
    }
  };
  feedIndex(ir::BuiltinValue::VertexIndex, &VertexInvocation::vertex);
  feedIndex(ir::BuiltinValue::InstanceIndex, &VertexInvocation::instance);
  for (const DrawPlan::Attribute& link : plan.attributes) fetch(plan, link, executor, batch);
}

void GeometryStage::fetch(const DrawPlan& plan, const DrawPlan::Attribute& link, Executor& executor,
                          std::span<const VertexInvocation> batch) {
  std::array<Word*, 4> components{};
  for (uint32_t i = 0; i < plan.vertex.inputs[link.port].width; ++i) {
    components[i] = executor.input(link.port, i);
  }
  if (components == std::array<Word*, 4>{}) return;

  const frame::VertexLayout& layout = plan.pipeline.vertexLayouts[link.slot];
  const frame::BufferRange& range = plan.draw.vertexBuffers[link.slot];
  const frame::VertexFormat& format = link.attribute.format;
  const uint32_t bytes = format.components * format.bytesPerComponent;
  const uint64_t size = std::min<uint64_t>(frame::sizeOf(gpu_.memory.frame(), range), kNoOffset);
  LaneWords offsets;
  LaneMask inside;
  GroupSet groups = 0;
  for (uint32_t lane = 0; lane < batch.size(); ++lane) {
    const uint64_t element = layout.perInstance ? batch[lane].instance : batch[lane].vertex;
    const uint64_t offset = (element * layout.stride) + link.attribute.offset;
    offsets[lane] = offset + bytes <= size ? static_cast<Word>(offset) : kNoOffset;
    if (offsets[lane] == kNoOffset) continue;
    inside.set(lane);
    groups |= GroupSet{1} << (lane / kGroupLanes);
  }
  const std::byte* start = gpu_.memory.buffer(range.buffer).subspan(range.offset).data();
  fetchAttribute(format, start, {offsets.data(), batch.size()}, components);
  if (TrafficMeter* meter = core_.meter()) {
    meter->touch(range.buffer, ResourceTraffic::Role::Geometry, range.offset, offsets.data(), bytes,
                 {inside, groups});
  }
}

void GeometryStage::collect(Chunk& chunk, const Executor& executor, size_t first, size_t count) {
  const DrawPlan& plan = *chunk.plan;
  const std::span<ClipVertex> vertices(&vertices_[first], count);
  if (const auto port = findPort(plan.vertex.outputs, ir::BuiltinValue::Position)) {
    for (uint32_t axis = 0; axis < 4; ++axis) {
      const Word* lanes = executor.output(*port, axis);
      for (ClipVertex& vertex : vertices) vertex.position[axis] = std::bit_cast<float>(*lanes++);
    }
  }
  if (const auto port = findPort(plan.vertex.outputs, ir::BuiltinValue::PointSize)) {
    const Word* lanes = executor.output(*port, 0);
    for (ClipVertex& vertex : vertices) vertex.pointSize = std::bit_cast<float>(*lanes++);
  }
  const size_t stride = plan.varyings.size();
  for (size_t word = 0; word < stride; ++word) {
    const Word* lanes = executor.output(plan.varyings[word].port, plan.varyings[word].component);
    Word* words = &chunk.geometry.varyings[(first * stride) + word];
    for (size_t lane = 0; lane < count; ++lane) words[lane * stride] = lanes[lane];
  }
}

}  // namespace matiz::sim
