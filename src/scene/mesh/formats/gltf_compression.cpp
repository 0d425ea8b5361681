#include "scene/mesh/formats/gltf_compression.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <meshoptimizer.h>

#include "base/error.hpp"
#include "scene/limits.hpp"

namespace matiz::scene::mesh::formats {
namespace {

/// Draco sets memory aside for the counts that its stream claims, whatever the accessors say. This
/// reads them as version 2.2 of the stream has them, which is the one that glTF asks for.
void checkDracoCounts(draco::DecoderBuffer buffer) {
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return;
  if (header.version_major != 2 || header.version_minor != 2) return;
  if (draco::GeometryMetadata skipped;
      (header.flags & METADATA_FLAG_MASK) != 0 &&
      !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &skipped)) {
    return;
  }
  const bool isSequential = header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING;
  uint8_t traversal = 0;
  uint32_t vertices = 0;
  uint32_t triangles = 0;
  if (!isSequential) buffer.Decode(&traversal);
  draco::DecodeVarint(isSequential ? &triangles : &vertices, &buffer);
  draco::DecodeVarint(isSequential ? &vertices : &triangles, &buffer);
  limits::checkCount(triangles, limits::kTriangles, "triangles");
  limits::checkCount(vertices, limits::kVertices, "vertices");
}

}  // namespace

DracoMesh decodeDraco(const JsonValue& extension, std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  checkDracoCounts(buffer);
  const auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!result.ok())
    throw extension.error(fmt::format("is damaged: {}", result.status().error_msg_string()));
  const draco::Mesh& mesh = *result.value();

  DracoMesh decoded;
  decoded.indices.reserve(size_t{mesh.num_faces()} * 3);
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh.face(face)) decoded.indices.push_back(point.value());
  }
  for (const std::string& name : extension["attributes"].keys()) {
    const JsonValue id = extension["attributes"][name];
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.whole());
    if (attribute == nullptr) throw id.error("is not in the compressed data");
    // The accessor says whether integers are normalised, so Draco must not apply its own flag.
    draco::GeometryAttribute raw = *attribute;
    raw.set_normalized(false);
    const size_t components = raw.num_components();
    std::vector<float>& values = decoded.attributes[name];
    values.resize(mesh.num_points() * components);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
      if (!raw.ConvertValue(attribute->mapped_index(point), &values[point.value() * components])) {
        throw id.error("is damaged");
      }
    }
  }
  return decoded;
}

std::string decodeMeshopt(const JsonValue& extension, std::string_view bytes) {
  const size_t count = extension["count"].whole();
  const size_t stride = extension["byteStride"].whole();
  const std::string_view mode = extension["mode"].text();
  const std::string_view filter = extension["filter"].text("NONE");
  // meshoptimizer asserts these.
  const bool isVertices = mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256;
  const bool isTriangles = mode == "TRIANGLES" && count % 3 == 0;
  const bool isIndices = (isTriangles || mode == "INDICES") && (stride == 2 || stride == 4);
  if (!isVertices && !isIndices) {
    throw extension.error("has a mode, a stride and a count that do not go together");
  }

  using Decode = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
  Decode decodeBuffer = meshopt_decodeIndexSequence;
  if (isTriangles) decodeBuffer = meshopt_decodeIndexBuffer;
  if (isVertices) decodeBuffer = meshopt_decodeVertexBuffer;
  std::string decoded(count * stride, '\0');
  const auto* packed = reinterpret_cast<const unsigned char*>(bytes.data());
  if (decodeBuffer(decoded.data(), count, stride, packed, bytes.size()) != 0) {
    throw extension.error("is damaged");
  }
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(decoded.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(decoded.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && isVertices) {
    meshopt_decodeFilterExp(decoded.data(), count, stride);
  } else if (filter != "NONE") {
    throw extension["filter"].error("does not go with the stride");
  }
  return decoded;
}

}  // namespace matiz::scene::mesh::formats
