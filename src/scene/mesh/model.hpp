#pragma once

// Geometry as plain data. Vertices, indices and triangles keep the order that the file gave them,
// since their cost is what is measured.

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "frame/frame.hpp"
#include "scene/mesh/camera.hpp"

namespace matiz::scene::mesh {

// Attributes have three.js's names. Any other is the file's own, in lower case.
constexpr std::string_view kPosition = "position";
constexpr std::string_view kNormal = "normal";
constexpr std::string_view kTangent = "tangent";
constexpr std::string_view kBitangent = "bitangent";
constexpr std::string_view kColor = "color";
/// (0, 0) is an image's top left corner. Further sets are "uv1", "uv2" and so on.
constexpr std::string_view kUv = "uv";

struct Attribute {
  std::string name;
  uint32_t components = 3;
  frame::SharedBytes floats;  ///< With no padding.
};

struct Primitive {
  frame::Topology topology = frame::Topology::Triangles;
  uint32_t vertexCount = 0;
  /// Positions always, and normals wherever there are triangles.
  std::vector<Attribute> attributes;
  frame::SharedBytes indices;  ///< Null where the vertices are drawn in order.
  frame::IndexFormat indexFormat = frame::IndexFormat::Uint32;
  uint32_t material = 0;
  /// The file has no normals, and its triangles meet at angles too sharp to smooth.
  bool isFaceted = false;

  /// Null if there is none.
  const Attribute* find(std::string_view name) const;
  /// Of indices, or of vertices where there are none.
  uint32_t count() const;
  /// The vertex that is drawn at `place`, which is below count().
  uint32_t vertexAt(size_t place) const;
  uint32_t triangleCount() const;
  /// Counter-clockwise, in a strip too.
  std::array<uint32_t, 3> triangle(size_t number) const;
};

/// One draw of a primitive.
struct Instance {
  uint32_t primitive = 0;
  Matrix transform = kIdentity;  ///< To the model's world.
};

/// An image file, which is read only if a material that uses it is drawn.
struct ImageSource {
  std::string name;  ///< Its path, unless it is embedded.
  std::optional<std::string> embedded;
};

struct TextureUse {
  uint32_t image = 0;
  frame::Sampler sampler{.mipFilter = frame::Filter::Linear,
                         .wrap = {frame::Wrap::Repeat, frame::Wrap::Repeat}};
  bool isMipmapped = true;
  std::string uv{kUv};  ///< The attribute that it is read at.
  /// The columns of an affine map of the texture coordinates.
  std::array<double, 6> transform{1, 0, 0, 1, 0, 0};
};

enum class AlphaMode : uint8_t { Opaque, Mask, Blend };

/// glTF's metallic-roughness material, in linear colour. The defaults are a matte light grey.
struct Material {
  std::string name;
  std::array<double, 4> baseColor{0.6, 0.6, 0.6, 1};
  double metallic = 0;
  double roughness = 0.5;
  Vector emissive{};
  double normalScale = 1;
  double occlusionStrength = 1;
  std::optional<TextureUse> baseColorTexture;
  std::optional<TextureUse> metallicRoughnessTexture;
  std::optional<TextureUse> normalTexture;
  std::optional<TextureUse> occlusionTexture;
  std::optional<TextureUse> emissiveTexture;
  AlphaMode alphaMode = AlphaMode::Opaque;
  double alphaCutoff = 0.5;
  bool isDoubleSided = true;
  bool isUnlit = false;
};

struct Model {
  std::string path;
  std::string name;  ///< The file's stem.
  std::vector<Primitive> primitives;
  std::vector<Instance> instances;  ///< In the order of the node tree.
  std::vector<Camera> cameras;
  std::vector<Material> materials;
  std::vector<ImageSource> images;
  /// What the file has that would change its picture, and that is not drawn.
  std::set<std::string> leftOut;
};

}  // namespace matiz::scene::mesh
