// A GPU has one index where OBJ has three, so each different triple is a vertex. Vertices are in
// the order of their positions, so a file whose triples agree keeps its own numbers.

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <sstream>

#include <tiny_obj_loader.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/srgb.hpp"
#include "base/words.hpp"
#include "scene/mesh/arrays.hpp"
#include "scene/mesh/formats/formats.hpp"
#include "scene/mesh/formats/plain_text.hpp"
#include "scene/mesh/formats/polygon.hpp"
#include "scene/mesh/formats/scanner.hpp"

namespace matiz::scene::mesh::formats {
namespace {

/// tinyobjloader's mark for an index or a material that is not given.
constexpr int kAbsent = -1;

struct ObjCorner {
  int position;
  int uv;
  int normal;

  auto operator<=>(const ObjCorner&) const = default;
};

/// What becomes one primitive: the faces of a group that share a material, or its lines or points.
struct ObjPart {
  frame::Topology topology;
  int material = kAbsent;
  std::vector<ObjCorner> corners;
  std::vector<uint32_t> faces;  ///< How many of the corners each has.

  void add(const tinyobj::index_t& index) {
    corners.push_back({index.vertex_index, index.texcoord_index, index.normal_index});
  }
};

/// Models are often passed on without their MTL file, and are worth drawing all the same.
class MtlReader : public tinyobj::MaterialReader {
 public:
  MtlReader(const std::string& objPath, Model& model) : objPath_(objPath), model_(model) {}

  bool operator()(const std::string& name, std::vector<tinyobj::material_t>* materials,
                  std::map<std::string, int>* byName, std::string* warning,
                  std::string* error) override {
    const std::string path = pathBeside(objPath_, name);
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
      model_.leftOut.insert(fmt::format("the materials of the missing '{}'", path));
      return false;
    }
    std::istringstream text(plainText(readText(path)).value_or(SourceFile{}).text);
    tinyobj::LoadMtl(byName, materials, &text, warning, error);
    return true;
  }

 private:
  const std::string& objPath_;
  Model& model_;
};

std::vector<ObjPart> partsOf(const tinyobj::shape_t& shape) {
  std::vector<ObjPart> parts;
  const tinyobj::mesh_t& mesh = shape.mesh;
  size_t next = 0;
  for (size_t face = 0; face < mesh.num_face_vertices.size(); ++face) {
    if (parts.empty() || parts.back().material != mesh.material_ids[face]) {
      parts.push_back({frame::Topology::Triangles, mesh.material_ids[face]});
    }
    const uint32_t length = parts.back().faces.emplace_back(mesh.num_face_vertices[face]);
    for (uint32_t i = 0; i < length; ++i) parts.back().add(mesh.indices[next++]);
  }

  ObjPart lines{frame::Topology::Lines};
  size_t first = 0;
  for (const size_t length : shape.lines.num_line_vertices) {
    for (size_t i = first + 1; i < first + length; ++i) {
      lines.add(shape.lines.indices[i - 1]);
      lines.add(shape.lines.indices[i]);
    }
    first += length;
  }
  if (!lines.corners.empty()) parts.push_back(std::move(lines));

  ObjPart points{frame::Topology::Points};
  for (const tinyobj::index_t& index : shape.points.indices) points.add(index);
  if (!points.corners.empty()) parts.push_back(std::move(points));
  return parts;
}

/// tinyobjloader counts a face's corners in a byte.
bool hasOverlongFace(const tinyobj::shape_t& shape) {
  size_t corners = 0;
  for (const size_t length : shape.mesh.num_face_vertices) corners += length;
  return corners != shape.mesh.indices.size();
}

/// The `components` of `table` that each vertex's `member` points at. Empty if none does.
std::vector<float> gather(std::span<const ObjCorner> vertices, int ObjCorner::* member,
                          const std::vector<float>& table, size_t components,
                          std::string_view what) {
  std::vector<float> values;
  for (size_t i = 0; i < vertices.size(); ++i) {
    const int index = vertices[i].*member;
    if (index == kAbsent && member != &ObjCorner::position) continue;
    if (index < 0 || static_cast<size_t>(index) >= table.size() / components) {
      throw inputError("the index {} is out of range: there are {} {}", int64_t{index} + 1,
                       table.size() / components, what);
    }
    values.resize(vertices.size() * components);
    std::copy_n(&table[index * components], components, &values[i * components]);
  }
  return values;
}

Primitive primitiveOf(const ObjPart& part, const tinyobj::attrib_t& tables) {
  std::vector<ObjCorner> vertices = part.corners;
  std::sort(vertices.begin(), vertices.end());
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());

  Primitive primitive{.topology = part.topology,
                      .vertexCount = static_cast<uint32_t>(vertices.size())};
  const auto add = [&](std::string_view name, uint32_t components,
                       const std::vector<float>& values) {
    if (!values.empty())
      primitive.attributes.push_back({std::string(name), components, toBytes(values)});
  };
  add(kPosition, 3, gather(vertices, &ObjCorner::position, tables.vertices, 3, "vertices"));
  add(kNormal, 3, gather(vertices, &ObjCorner::normal, tables.normals, 3, "normals"));
  std::vector<float> uvs =
      gather(vertices, &ObjCorner::uv, tables.texcoords, 2, "texture coordinates");
  for (size_t i = 1; i < uvs.size(); i += 2) uvs[i] = 1 - uvs[i];
  add(kUv, 2, uvs);
  if (tables.colors.size() == tables.vertices.size()) {
    std::vector<float> colors = gather(vertices, &ObjCorner::position, tables.colors, 3, "colours");
    // A Model's vertex colours are linear.
    for (float& channel : colors) channel = static_cast<float>(linearFromSrgb(channel));
    add(kColor, 3, colors);
  }

  std::vector<uint32_t> corners;
  corners.reserve(part.corners.size());
  for (const ObjCorner& corner : part.corners) {
    corners.push_back(std::lower_bound(vertices.begin(), vertices.end(), corner) -
                      vertices.begin());
  }
  std::vector<uint32_t> triangles;
  std::span<const uint32_t> rest = corners;
  for (const uint32_t length : part.faces) {
    triangulate(rest.first(length), viewAs<glm::vec3>(primitive.attributes[0].floats), triangles);
    rest = rest.subspan(length);
  }
  primitive.indices = toBytes(part.faces.empty() ? corners : triangles);
  return primitive;
}

/// tinyobjloader would take `1,2,3` for 1, and the rest for zeros.
void refuseCommasInVertices(const SourceFile& file) {
  if (file.text.find(',') == std::string::npos) return;
  Scanner scanner(file);
  for (std::string_view word; !(word = scanner.word()).empty();) {
    if (word == "v" || word == "vt" || word == "vn") {
      // A comma that ends the number does no harm.
      if (word = scanner.word(); word.find(',') < word.size() - 1) {
        throw scanner.error("expected a number; put spaces between numbers, not commas");
      }
    }
    scanner.skipLine();
  }
}

class ObjParser {
 public:
  explicit ObjParser(const SourceFile& file) : file_(file) {}

  Model parse() {
    load(/*splitFaces=*/false);
    if (std::any_of(shapes_.begin(), shapes_.end(), hasOverlongFace)) load(/*splitFaces=*/true);
    for (const tinyobj::material_t& material : materials_) addMaterial(material);
    Material& plain = model_.materials.emplace_back();
    if (!tables_.colors.empty()) plain.baseColor = {1, 1, 1, 1};

    for (const tinyobj::shape_t& shape : shapes_) {
      for (const ObjPart& part : partsOf(shape)) {
        model_.instances.push_back({static_cast<uint32_t>(model_.primitives.size())});
        model_.primitives.push_back(primitiveOf(part, tables_));
        model_.primitives.back().material =
            part.material == kAbsent ? materials_.size() : part.material;
      }
    }
    return std::move(model_);
  }

 private:
  void load(bool splitFaces) {
    std::optional<SourceFile> plain = plainText(file_);
    if (!plain) throw inputError("it is not text, as an OBJ model is");
    refuseCommasInVertices(*plain);
    std::istringstream text(std::move(plain->text));
    MtlReader mtlReader(file_.name, model_);
    std::string warning;
    std::string error;
    shapes_.clear();
    materials_.clear();
    if (!tinyobj::LoadObj(&tables_, &shapes_, &materials_, &warning, &error, &text, &mtlReader,
                          splitFaces, /*default_vcols_fallback=*/false)) {
      throw inputError("{}", split(error, '\n').front());
    }
    if (warning.find("Degenerated face") != std::string::npos) {
      throw inputError("a face has fewer than three corners; the file may be cut short");
    }
  }

  void addMaterial(const tinyobj::material_t& from) {
    Material material{.name = from.name, .metallic = from.metallic};
    for (size_t c = 0; c < 3; ++c) {
      material.baseColor[c] = static_cast<float>(linearFromSrgb(from.diffuse[c]));
      material.emissive[c] = static_cast<float>(linearFromSrgb(from.emission[c]));
    }
    material.baseColor[3] = from.dissolve;
    if (from.dissolve < 1) material.alphaMode = AlphaMode::Blend;
    // The roughness whose highlight is as wide as Blinn-Phong's of this exponent.
    material.roughness = from.roughness > 0
                             ? from.roughness
                             : std::pow(2 / (std::max(from.shininess, 0.0F) + 2), 0.25);
    material.baseColorTexture = useTexture(from.diffuse_texname);
    material.normalTexture = useTexture(from.normal_texname);
    material.emissiveTexture = useTexture(from.emissive_texname);
    model_.materials.push_back(std::move(material));
  }

  std::optional<TextureUse> useTexture(const std::string& name) {
    if (name.empty()) return {};
    const auto [image, isNew] = images_.emplace(name, model_.images.size());
    if (isNew) model_.images.push_back({pathBeside(file_.name, name)});
    return TextureUse{image->second};
  }

  const SourceFile& file_;
  tinyobj::attrib_t tables_;
  std::vector<tinyobj::shape_t> shapes_;
  std::vector<tinyobj::material_t> materials_;
  std::map<std::string, uint32_t> images_;
  Model model_;
};

}  // namespace

Model parseObj(const SourceFile& file) {
  return ObjParser(file).parse();
}

}  // namespace matiz::scene::mesh::formats
