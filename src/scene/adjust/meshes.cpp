#include "scene/adjust/meshes.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <tuple>

#include <meshoptimizer.h>

#include "base/round_up.hpp"
#include "frame/passes.hpp"
#include "frame/usage.hpp"
#include "ir/walk.hpp"
#include "scene/geometry.hpp"
#include "transform/entry_point.hpp"

namespace matiz::scene {

constexpr uint32_t kFewestIndices = 3 * 32;
/// meshoptimizer's limit.
constexpr size_t kLargestVertex = 256;
/// As on NVIDIA's GPUs, by meshoptimizer's account.
constexpr unsigned kCacheVertices = 32;
/// As a share of the mesh's extent.
constexpr float kMostDeviation = 0.02F;

/// A draw's triangles, with each vertex's bytes from all its buffers side by side.
struct Triangles {
  std::vector<unsigned> indices;
  frame::Bytes vertices;
  size_t vertexBytes = 0;

  size_t vertexCount() const { return vertices.size() / vertexBytes; }

  void renumber(const std::vector<unsigned>& remap, size_t count) {
    meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
    meshopt_remapVertexBuffer(vertices.data(), vertices.data(), vertexCount(), vertexBytes,
                              remap.data());
    vertices.resize(count * vertexBytes);
  }

  void weld() {
    std::vector<unsigned> remap(vertexCount());
    const size_t count = meshopt_generateVertexRemap(remap.data(), indices.data(), indices.size(),
                                                     vertices.data(), vertexCount(), vertexBytes);
    renumber(remap, count);
  }

  void order(bool movesTriangles) {
    if (movesTriangles)
      meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), vertexCount());
    std::vector<unsigned> remap(vertexCount());
    const size_t count = meshopt_optimizeVertexFetchRemap(remap.data(), indices.data(),
                                                          indices.size(), vertexCount());
    renumber(remap, count);
  }

  void simplify(size_t positionOffset, double share) {
    const auto* positions = reinterpret_cast<const float*>(&vertices[positionOffset]);
    const auto wanted = static_cast<size_t>(static_cast<double>(indices.size()) * share);
    std::vector<unsigned> fewer(indices.size());
    size_t count = meshopt_simplify(fewer.data(), indices.data(), indices.size(), positions,
                                    vertexCount(), vertexBytes, wanted, kMostDeviation, 0, nullptr);
    // Where each face has its own normal, all edges are seams, and none of them may collapse.
    if (count > (wanted + indices.size()) / 2) {
      count = meshopt_simplifySloppy(fewer.data(), indices.data(), indices.size(), positions,
                                     vertexCount(), vertexBytes, wanted, kMostDeviation, nullptr);
    }
    fewer.resize(count);
    if (count > 0) indices = std::move(fewer);
  }
};

namespace {

bool isPerVertex(const frame::VertexLayout& layout) {
  return !layout.perInstance && layout.stride > 0;
}

class MeshReader {
 public:
  explicit MeshReader(const frame::Frame& frame)
      : frame_(frame), written_(frame::writtenResources(frame).buffers) {}

  std::optional<Triangles> read(const frame::Draw& draw) const {
    const frame::RenderPipeline& pipeline = frame_.renderPipelines[draw.pipeline];
    const ir::Module& module = *pipeline.vertex.module;
    if (pipeline.topology != frame::Topology::Triangles || draw.indirect ||
        draw.count < kFewestIndices ||
        transform::findBuiltin(module, ir::usedGlobals(module, pipeline.vertex.entry().function),
                               ir::BuiltinValue::VertexIndex)) {
      return std::nullopt;
    }
    Triangles mesh{indicesOf(draw)};
    for (const frame::VertexLayout& layout : pipeline.vertexLayouts)
      mesh.vertexBytes += isPerVertex(layout) ? layout.stride : 0;
    if (mesh.indices.empty() || mesh.vertexBytes == 0 || mesh.vertexBytes > kLargestVertex)
      return std::nullopt;
    const auto [first, last] = std::ranges::minmax(mesh.indices);
    for (unsigned& index : mesh.indices) index -= first;

    size_t offset = 0;
    for (size_t slot = 0; slot < pipeline.vertexLayouts.size(); ++slot) {
      if (!isPerVertex(pipeline.vertexLayouts[slot])) continue;
      const size_t stride = pipeline.vertexLayouts[slot].stride;
      const std::span<const std::byte> bytes = bytesOf(draw.vertexBuffers[slot]);
      if (last * stride >= bytes.size()) return std::nullopt;
      mesh.vertices.resize((size_t{last} - first + 1) * mesh.vertexBytes);
      for (size_t vertex = first; vertex <= last; ++vertex) {
        // The last may end before its stride does.
        std::memcpy(&mesh.vertices[((vertex - first) * mesh.vertexBytes) + offset],
                    &bytes[vertex * stride], std::min(stride, bytes.size() - (vertex * stride)));
      }
      offset += stride;
    }
    return mesh;
  }

 private:
  /// Empty unless they are the same throughout the frame.
  std::span<const std::byte> bytesOf(const frame::BufferRange& range) const {
    const frame::SharedBytes& contents = frame_.buffers[range.buffer].contents;
    if (!contents || written_.contains(range.buffer)) return {};
    return std::span(*contents).subspan(range.offset, frame::sizeOf(frame_, range));
  }

  std::vector<unsigned> indicesOf(const frame::Draw& draw) const {
    const size_t count = draw.count - (draw.count % 3);
    std::vector<unsigned> indices;
    if (!draw.indices) {
      indices.resize(count);
      std::iota(indices.begin(), indices.end(), draw.first);
      return indices;
    }
    const size_t width = draw.indices->format == frame::IndexFormat::Uint16 ? 2 : 4;
    const std::span<const std::byte> bytes = bytesOf(draw.indices->buffer);
    if ((draw.first + count) * width > bytes.size()) return indices;
    indices.resize(count);
    for (size_t i = 0; i < count; ++i) {
      std::memcpy(&indices[i], &bytes[(draw.first + i) * width], width);
      indices[i] += static_cast<unsigned>(draw.indices->baseVertex);
    }
    return indices;
  }

  const frame::Frame& frame_;
  std::set<frame::BufferId> written_;
};

frame::BufferRange addMeshBuffer(frame::Frame& frame, std::string name, frame::Bytes bytes) {
  bytes.resize(roundUp(bytes.size(), 4));
  const uint64_t size = bytes.size();
  return {frame.buffers.add({std::move(name), size, frame::share(std::move(bytes))})};
}

void store(frame::Frame& frame, const Triangles& mesh, frame::Draw& draw) {
  const std::vector<frame::VertexLayout>& layouts =
      frame.renderPipelines[draw.pipeline].vertexLayouts;
  size_t offset = 0;
  for (size_t slot = 0; slot < layouts.size(); ++slot) {
    if (!isPerVertex(layouts[slot])) continue;
    const size_t stride = layouts[slot].stride;
    frame::Bytes bytes(mesh.vertexCount() * stride);
    for (size_t vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
      std::memcpy(&bytes[vertex * stride], &mesh.vertices[(vertex * mesh.vertexBytes) + offset],
                  stride);
    }
    offset += stride;
    draw.vertexBuffers[slot] =
        addMeshBuffer(frame, frame.buffers[draw.vertexBuffers[slot].buffer].name, std::move(bytes));
  }
  const size_t width = mesh.vertexCount() < UINT16_MAX ? 2 : 4;
  frame::Bytes indices(mesh.indices.size() * width);
  for (size_t i = 0; i < mesh.indices.size(); ++i)
    std::memcpy(&indices[i * width], &mesh.indices[i], width);
  draw.indices = {addMeshBuffer(frame, "indices", std::move(indices)),
                  width == 2 ? frame::IndexFormat::Uint16 : frame::IndexFormat::Uint32};
  draw.count = static_cast<uint32_t>(mesh.indices.size());
  draw.first = 0;
}

/// Equal for draws of one mesh by one pipeline.
std::vector<uint64_t> meshKey(const frame::Draw& draw) {
  std::vector<uint64_t> key{draw.pipeline.index, draw.first, draw.count};
  for (const frame::BufferRange& range : draw.vertexBuffers)
    key.insert(key.end(), {range.buffer.index, range.offset});
  if (const std::optional<frame::Indices>& indices = draw.indices) {
    key.insert(key.end(), {indices->buffer.buffer.index, indices->buffer.offset,
                           static_cast<uint64_t>(indices->baseVertex)});
  }
  return key;
}

/// In Triangles::vertices.
std::optional<size_t> positionOffsetOf(const frame::RenderPipeline& pipeline) {
  for (const auto& [global, meaning] : guessAttributes(pipeline.vertex)) {
    if (meaning != transform::VertexMeaning::Position) continue;
    size_t offset = 0;
    for (const frame::VertexLayout& layout : pipeline.vertexLayouts) {
      if (!isPerVertex(layout)) continue;
      for (const auto& [location, format, place] : layout.attributes) {
        const bool isFloat3 = format.encoding == ir::Encoding::Float &&
                              format.bytesPerComponent == 4 && format.components >= 3;
        if (location == (*pipeline.vertex.module)[global].io.location && isFloat3)
          return offset + place;
      }
      offset += layout.stride;
    }
  }
  return std::nullopt;
}

bool mayMoveTriangles(const frame::RenderPipeline& pipeline) {
  const auto blends = [](const frame::ColorState& color) { return color.blend.has_value(); };
  return pipeline.depthStencil.write && std::ranges::none_of(pipeline.colors, blends);
}

/// Calls `change(mesh, pipeline)` once for each different mesh among `draws`.
template <class Change>
void remesh(frame::Frame& frame, size_t step, std::span<const uint32_t> draws,
            const Change& change) {
  const MeshReader reader(frame);
  std::map<std::vector<uint64_t>, const frame::Draw*> done;
  for (const uint32_t index : draws) {
    frame::Draw& draw = std::get<frame::RenderPass>(frame.steps[step]).draws[index];
    if (const auto [known, isNew] = done.try_emplace(meshKey(draw), &draw); !isNew) {
      const frame::Draw& same = *known->second;
      std::tie(draw.vertexBuffers, draw.indices, draw.count, draw.first) =
          std::tie(same.vertexBuffers, same.indices, same.count, same.first);
      continue;
    }
    std::optional<Triangles> mesh = reader.read(draw);
    if (!mesh) continue;
    change(*mesh, frame.renderPipelines[draw.pipeline]);
    store(frame, *mesh, draw);
  }
}

template <class T>
size_t hashOfBytes(const std::vector<T>& items) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)});
}

}  // namespace

struct MeshMemo {
  /// By the indices, the vertices and their size, and whether triangles may move.
  std::map<std::tuple<size_t, size_t, size_t, bool>, Triangles> meshes;
};

std::shared_ptr<MeshMemo> makeMeshMemo() {
  return std::make_shared<MeshMemo>();
}

void optimizeMeshes(frame::Frame& frame, size_t step, MeshMemo* memo) {
  std::vector<uint32_t> all(std::get<frame::RenderPass>(frame.steps[step]).draws.size());
  std::iota(all.begin(), all.end(), 0);
  remesh(frame, step, all, [&](Triangles& mesh, const frame::RenderPipeline& pipeline) {
    const std::tuple key{hashOfBytes(mesh.indices), hashOfBytes(mesh.vertices), mesh.vertexBytes,
                         mayMoveTriangles(pipeline)};
    if (memo != nullptr && memo->meshes.contains(key)) {
      mesh = memo->meshes[key];
      return;
    }
    mesh.weld();
    mesh.order(mayMoveTriangles(pipeline));
    if (memo != nullptr) memo->meshes[key] = mesh;
  });
}

void simplifyMeshes(frame::Frame& frame, size_t step, std::span<const uint32_t> draws,
                    double share) {
  remesh(frame, step, draws, [&](Triangles& mesh, const frame::RenderPipeline& pipeline) {
    mesh.weld();
    const std::optional<size_t> position = share < 1 ? positionOffsetOf(pipeline) : std::nullopt;
    if (position) mesh.simplify(*position, share);
    mesh.order(mayMoveTriangles(pipeline));
  });
}

double verticesPerTriangle(const frame::Frame& frame, size_t step) {
  const MeshReader reader(frame);
  std::map<std::vector<uint64_t>, std::pair<double, double>> byMesh;
  double vertices = 0;
  double triangles = 0;
  for (const frame::Draw& draw : std::get<frame::RenderPass>(frame.steps[step]).draws) {
    const auto [own, isNew] = byMesh.try_emplace(meshKey(draw));
    if (const std::optional<Triangles> mesh = isNew ? reader.read(draw) : std::nullopt) {
      const meshopt_VertexCacheStatistics cache = meshopt_analyzeVertexCache(
          mesh->indices.data(), mesh->indices.size(), mesh->vertexCount(), kCacheVertices,
          kCacheVertices, kCacheVertices);
      own->second = {cache.vertices_transformed, static_cast<double>(mesh->indices.size()) / 3};
    }
    vertices += own->second.first * draw.instanceCount;
    triangles += own->second.second * draw.instanceCount;
  }
  return triangles > 0 ? vertices / triangles : 0;
}

}  // namespace matiz::scene
