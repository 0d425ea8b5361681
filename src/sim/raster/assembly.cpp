#include "sim/raster/assembly.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace matiz::sim {
namespace {

using frame::Topology;

uint32_t indexAt(const Elements& elements, uint32_t position) {
  if (elements.indexBytes == 0) return position;
  const std::byte* bytes = elements.indices.data() + (size_t{position} * elements.indexBytes);
  uint16_t narrow = 0;
  uint32_t wide = 0;
  if (elements.indexBytes == sizeof narrow) {
    std::memcpy(&narrow, bytes, sizeof narrow);
    return narrow;
  }
  std::memcpy(&wide, bytes, sizeof wide);
  return wide;
}

/// The index that ends a strip, or a value that no index has.
uint64_t restartIndex(const Elements& elements) {
  if (!frame::isStrip(elements.topology) || elements.indexBytes == 0) return UINT64_MAX;
  return elements.indexBytes == 2 ? UINT16_MAX : UINT32_MAX;
}

class VertexCache {
 public:
  VertexCache(uint32_t size, Assembly& assembly)
      : size_(size), table_(std::bit_ceil((size + 3) * 4), UINT32_MAX), assembly_(assembly) {}

  void beginGroup() {
    groupStart_ = used();
    primitives_ = 0;
  }

  void add(std::span<const uint32_t> vertices, uint32_t instance) {
    if (primitives_ >= size_) beginGroup();
    const uint32_t before = used();
    append(vertices, instance);
    if (used() - groupStart_ > size_ && primitives_ > 0) {
      assembly_.invocations.resize(before);
      assembly_.corners.resize(assembly_.corners.size() - vertices.size());
      beginGroup();
      append(vertices, instance);
    }
    ++primitives_;
  }

 private:
  uint32_t used() const { return static_cast<uint32_t>(assembly_.invocations.size()); }

  void append(std::span<const uint32_t> vertices, uint32_t instance) {
    for (const uint32_t vertex : vertices) assembly_.corners.push_back(find(vertex, instance));
  }

  /// An entry that points outside the group counts as empty, so the table is never cleared.
  uint32_t find(uint32_t vertex, uint32_t instance) {
    for (uint32_t hash = (vertex * 0x9E3779B1U) >> 16;; ++hash) {
      uint32_t& entry = table_[hash & (table_.size() - 1)];
      if (entry < groupStart_ || entry >= used()) {
        entry = used();
        assembly_.invocations.push_back({vertex, instance});
        return entry;
      }
      if (assembly_.invocations[entry].vertex == vertex) return entry;
    }
  }

  uint32_t size_;
  std::vector<uint32_t> table_;
  Assembly& assembly_;
  uint32_t groupStart_ = 0;
  uint32_t primitives_ = 0;
};

}  // namespace

uint32_t Elements::verticesPerPrimitive() const {
  if (topology == Topology::Points) return 1;
  return topology == Topology::Lines || topology == Topology::LineStrip ? 2 : 3;
}

uint32_t Elements::slots() const {
  const uint32_t each = verticesPerPrimitive();
  if (count < each) return 0;
  return frame::isStrip(topology) ? count - each + 1 : count / each;
}

uint64_t distinctVertices(const Elements& elements) {
  if (elements.slots() == 0) return 0;
  const uint32_t used = frame::isStrip(elements.topology)
                            ? elements.count
                            : elements.slots() * elements.verticesPerPrimitive();
  if (elements.indexBytes == 0) return uint64_t{used} * elements.instanceCount;

  // One bit for each index that is likely, and a list for the few wild ones.
  std::vector<bool> seen(std::max<size_t>(size_t{used} * 8, 1 << 16));
  std::vector<uint32_t> wild;
  const uint64_t restart = restartIndex(elements);
  uint64_t distinct = 0;
  for (uint32_t i = 0; i < used; ++i) {
    const uint32_t index = indexAt(elements, i);
    if (index == restart) continue;
    if (index >= seen.size()) {
      wild.push_back(index);
    } else if (!seen[index]) {
      seen[index] = true;
      ++distinct;
    }
  }
  std::ranges::sort(wild);
  distinct += std::unique(wild.begin(), wild.end()) - wild.begin();
  return distinct * elements.instanceCount;
}

std::optional<SlotRun> nextRun(const Elements& elements, const SlotRun& last, uint32_t most) {
  const uint64_t slots = elements.slots();
  const uint64_t done = (last.instance * slots) + last.slot + last.count;
  const uint64_t left = (elements.instanceCount * slots) - done;
  if (left == 0) return std::nullopt;

  SlotRun run{static_cast<uint32_t>(done / slots), static_cast<uint32_t>(done % slots),
              static_cast<uint32_t>(std::min<uint64_t>(left, most))};
  if (const uint64_t restart = restartIndex(elements); restart != UINT64_MAX) {
    const SlotRun known = run.instance == last.instance ? last : SlotRun{};
    run.stripStart = known.stripStart;
    for (uint32_t i = known.slot; i < run.slot; ++i) {
      if (indexAt(elements, i) == restart) run.stripStart = i + 1;
    }
  }
  return run;
}

void assemble(const Elements& elements, const SlotRun& run, uint32_t cacheSize,
              Assembly& assembly) {
  assembly.invocations.clear();
  assembly.corners.clear();
  VertexCache cache(cacheSize, assembly);
  const uint32_t each = elements.verticesPerPrimitive();
  const uint32_t step = frame::isStrip(elements.topology) ? 1 : each;
  const uint32_t slots = elements.slots();
  const uint64_t restart = restartIndex(elements);

  SlotRun at = run;
  for (uint32_t i = 0; i < run.count; ++i, ++at.slot) {
    if (at.slot == slots) {
      at = {.instance = at.instance + 1};
      cache.beginGroup();
    }
    std::array<uint32_t, 3> vertices{};
    bool isWhole = true;
    for (uint32_t corner = 0; corner < each; ++corner) {
      const uint32_t index = indexAt(elements, (at.slot * step) + corner);
      if (index == restart) {
        isWhole = false;
        if (corner == 0) at.stripStart = at.slot + 1;
      }
      vertices[corner] = index + elements.baseVertex;
    }
    if (!isWhole) continue;
    if (elements.topology == Topology::TriangleStrip && (at.slot - at.stripStart) % 2 == 1) {
      std::swap(vertices[1], vertices[2]);
    }
    cache.add({vertices.data(), each}, at.instance + elements.firstInstance);
  }
}

}  // namespace matiz::sim
