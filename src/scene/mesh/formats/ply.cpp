// PLY: a header that lists elements and their properties, and then their values as text or bytes.

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "base/srgb.hpp"
#include "scene/limits.hpp"
#include "scene/mesh/arrays.hpp"
#include "scene/mesh/formats/formats.hpp"
#include "scene/mesh/formats/plain_text.hpp"
#include "scene/mesh/formats/polygon.hpp"
#include "scene/mesh/formats/scanner.hpp"

namespace matiz::scene::mesh::formats {
namespace {

struct PlyType {
  std::string_view name;
  std::string_view sizedName;
  double (*readBinary)(Scanner&, std::endian);
  float white;  ///< The value of a full colour channel.
};

template <class T>
double readPlyBinary(Scanner& scanner, std::endian order) {
  return scanner.binary<T>(order);
}

constexpr std::array<PlyType, 8> kPlyTypes{{
    {"char", "int8", readPlyBinary<int8_t>, 127},
    {"uchar", "uint8", readPlyBinary<uint8_t>, 255},
    {"short", "int16", readPlyBinary<int16_t>, 32767},
    {"ushort", "uint16", readPlyBinary<uint16_t>, 65535},
    {"int", "int32", readPlyBinary<int32_t>, 255},
    {"uint", "uint32", readPlyBinary<uint32_t>, 255},
    {"float", "float32", readPlyBinary<float>, 1},
    {"double", "float64", readPlyBinary<double>, 1},
}};

struct PlyProperty {
  std::string_view name;
  const PlyType* type = nullptr;
  const PlyType* lengthType = nullptr;  ///< Of a list.
};

struct PlyElement {
  std::string_view name;
  uint32_t count = 0;
  std::vector<PlyProperty> properties;
};

class PlyParser {
 public:
  explicit PlyParser(const SourceFile& file) : scanner_(file) {}

  Model parse() {
    const std::vector<PlyElement> elements = readHeader();
    for (const auto& [name, count, properties] : elements) {
      if (name == "vertex") limits::checkCount(count, limits::kVertices, "vertices");
      if (name == "face") limits::checkCount(count, limits::kTriangles, "triangles");
    }
    for (const PlyElement& element : elements) readElement(element);
    const std::vector<float> positions = interleave({"x", "y", "z"});
    if (positions.empty()) throw inputError("it has no vertices with x, y and z");
    Primitive primitive{.vertexCount = static_cast<uint32_t>(positions.size() / 3)};
    primitive.attributes = {{std::string(kPosition), 3, toBytes(positions)}};
    addOtherAttributes(primitive);
    if (faces_.empty()) {
      primitive.topology = frame::Topology::Points;
    } else {
      primitive.indices = toBytes(triangles(viewAs<glm::vec3>(primitive.attributes[0].floats)));
    }
    Model model = modelOf(std::move(primitive));
    if (columns_.contains("red")) model.materials[0].baseColor = {1, 1, 1, 1};
    return model;
  }

 private:
  std::vector<PlyElement> readHeader() {
    if (scanner_.word() != "ply") throw inputError("it does not start with 'ply', as PLY files do");
    std::vector<PlyElement> elements;
    for (std::string_view word; word != "end_header"; scanner_.skipLine()) {
      word = scanner_.word();
      if (word.empty()) throw scanner_.error("the file is cut short: it ends before 'end_header'");
      if (word == "format") readFormat();
      if (word == "element") elements.push_back({scanner_.word(), whole(scanner_.number())});
      if (word != "property") continue;
      if (elements.empty()) throw scanner_.error("a property must follow its element");
      elements.back().properties.push_back(readProperty());
    }
    return elements;
  }

  void readFormat() {
    const std::string_view format = scanner_.word();
    if (format == "binary_little_endian") {
      order_ = std::endian::little;
    } else if (format == "binary_big_endian") {
      order_ = std::endian::big;
    } else if (format != "ascii") {
      throw scanner_.error("expected ascii, binary_little_endian or binary_big_endian");
    }
  }

  PlyProperty readProperty() {
    PlyProperty property;
    std::string_view type = scanner_.word();
    if (type == "list") {
      property.lengthType = typeNamed(scanner_.word());
      type = scanner_.word();
    }
    property.type = typeNamed(type);
    property.name = scanner_.word();
    return property;
  }

  const PlyType* typeNamed(std::string_view name) const {
    for (const PlyType& type : kPlyTypes) {
      if (name == type.name || name == type.sizedName) return &type;
    }
    throw scanner_.error("expected a type such as float, int or uchar");
  }

  double value(const PlyType& type) {
    return order_ ? type.readBinary(scanner_, *order_) : scanner_.number();
  }

  uint32_t whole(double value) const {
    if (value >= 0 && value <= UINT32_MAX && value == std::trunc(value)) {
      return static_cast<uint32_t>(value);
    }
    const std::string message = fmt::format("{} is out of range for a count or an index", value);
    throw order_ ? inputError("{}", message) : scanner_.error(message);
  }

  void readElement(const PlyElement& element) {
    if (element.name == "tristrips")
      throw inputError("PLY's 'tristrips' are not supported; save it with faces");
    const auto isCorners = [&](const PlyProperty& property) {
      return element.name == "face" && property.lengthType != nullptr &&
             property.name.starts_with("vertex_ind");
    };
    if (element.name == "face" && element.count > 0 &&
        std::ranges::none_of(element.properties, isCorners)) {
      throw inputError("its faces have no 'property list' named vertex_indices");
    }
    for (uint32_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      for (const PlyProperty& property : element.properties) {
        if (property.lengthType != nullptr) {
          readList(property, isCorners(property));
          continue;
        }
        const auto number = static_cast<float>(value(*property.type));
        if (element.name != "vertex") continue;
        columns_[property.name].push_back(number);
        if (property.name == "red") white_ = property.type->white;
      }
    }
  }

  void readList(const PlyProperty& property, bool isFace) {
    const uint32_t length = whole(value(*property.lengthType));
    if (isFace) faces_.push_back(length);
    for (uint32_t i = 0; i < length; ++i) {
      const double item = value(*property.type);
      if (isFace) corners_.push_back(whole(item));
    }
  }

  /// Empty unless every vertex has all of `names`.
  std::vector<float> interleave(const std::vector<std::string_view>& names) const {
    if (!columns_.contains("x")) return {};
    const size_t count = columns_.at("x").size();
    std::vector<float> values(count * names.size());
    for (size_t c = 0; c < names.size(); ++c) {
      const auto column = columns_.find(names[c]);
      if (column == columns_.end() || column->second.size() != count) return {};
      for (size_t i = 0; i < count; ++i) values[(i * names.size()) + c] = column->second[i];
    }
    return values;
  }

  void addOtherAttributes(Primitive& primitive) const {
    const auto add = [&](std::string_view name, uint32_t components,
                         const std::vector<float>& values) {
      if (!values.empty())
        primitive.attributes.push_back({std::string(name), components, toBytes(values)});
    };
    add(kNormal, 3, interleave({"nx", "ny", "nz"}));
    std::vector<float> uvs = interleave({"s", "t"});
    if (uvs.empty()) uvs = interleave({"u", "v"});
    if (uvs.empty()) uvs = interleave({"texture_u", "texture_v"});
    for (size_t i = 1; i < uvs.size(); i += 2) uvs[i] = 1 - uvs[i];
    add(kUv, 2, uvs);
    std::vector<float> colors = interleave({"red", "green", "blue"});
    // A Model's vertex colours are linear.
    for (float& channel : colors) channel = static_cast<float>(linearFromSrgb(channel / white_));
    add(kColor, 3, colors);
  }

  std::vector<uint32_t> triangles(std::span<const glm::vec3> positions) const {
    for (const uint32_t corner : corners_) {
      if (corner < positions.size()) continue;
      throw inputError("the index {} is out of range: there are {} vertices", corner,
                       positions.size());
    }
    std::vector<uint32_t> indices;
    std::span<const uint32_t> rest = corners_;
    for (const uint32_t length : faces_) {
      triangulate(rest.first(length), positions, indices);
      rest = rest.subspan(length);
    }
    return indices;
  }

  Scanner scanner_;
  std::optional<std::endian> order_;  ///< None for text.
  std::map<std::string_view, std::vector<float>> columns_;
  float white_ = 1;
  std::vector<uint32_t> faces_;  ///< How many of the corners each has.
  std::vector<uint32_t> corners_;
};

}  // namespace

Model parsePly(const SourceFile& file) {
  const std::string_view header =
      std::string_view(file.text).substr(0, file.text.find("end_header"));
  const bool isBinary = header.find("_endian") != header.npos;
  const std::optional<SourceFile> text = isBinary ? std::nullopt : plainText(file);
  return PlyParser(text ? *text : file).parse();
}

}  // namespace matiz::scene::mesh::formats
