#include "scene/mesh/formats/gltf_file.hpp"

#include <charconv>

#include <nlohmann/json.hpp>

#include "base/base64.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/json/json_size.hpp"
#include "scene/limits.hpp"
#include "scene/mesh/arrays.hpp"
#include "scene/mesh/formats/formats.hpp"
#include "scene/mesh/formats/gltf_compression.hpp"
#include "scene/mesh/formats/scanner.hpp"

namespace matiz::scene::mesh::formats {
namespace {

struct ComponentType {
  uint32_t code;
  uint32_t bytes;
  double (*load)(const char*);
  float one;  ///< Where it is normalised.
};

template <class T>
constexpr ComponentType componentType(uint32_t code, float one) {
  return {code, sizeof(T), [](const char* bytes) -> double { return loadBinary<T>(bytes); }, one};
}

constexpr std::array kComponentTypes{
    componentType<int8_t>(5120, 127),    componentType<uint8_t>(5121, 255),
    componentType<int16_t>(5122, 32767), componentType<uint16_t>(5123, 65535),
    componentType<uint32_t>(5125, 1),    componentType<float>(5126, 1),
};

const ComponentType& componentTypeOf(const JsonValue& accessor) {
  const JsonValue code = accessor["componentType"];
  for (const ComponentType& type : kComponentTypes) {
    if (type.code == code.whole()) return type;
  }
  throw code.error(fmt::format("is {}, which is no type of glTF's", code.whole()));
}

const ComponentType& indexTypeOf(const JsonValue& accessor) {
  const ComponentType& type = componentTypeOf(accessor);
  if (type.code != 5121 && type.code != 5123 && type.code != 5125) {
    throw accessor.error("holds indices, so its type must be an unsigned integer");
  }
  return type;
}

/// The `length` bytes of `whole` at the byteOffset of `owner`.
std::string_view partOf(std::string_view whole, const JsonValue& owner, uint64_t length) {
  const uint64_t offset = owner["byteOffset"].whole(0);
  if (offset > whole.size() || length > whole.size() - offset) {
    throw owner.error(fmt::format("ends at byte {}, out of range: its data has {}", offset + length,
                                  whole.size()));
  }
  return whole.substr(offset, length);
}

std::string decodePercents(std::string_view uri) {
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t code = 0;
    const char* digits = &uri[i] + 1;
    const bool isEscape = uri[i] == '%' && i + 2 < uri.size() &&
                          std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    path += isEscape ? static_cast<char>(code) : uri[i];
    if (isEscape) i += 2;
  }
  return path;
}

}  // namespace

uint32_t componentsOf(const JsonValue& accessor) {
  const std::string_view type = accessor["type"].text();
  if (type == "SCALAR") return 1;
  if (type == "VEC2" || type == "VEC3" || type == "VEC4") return type.back() - '0';
  if (type == "MAT4") return 16;
  throw accessor["type"].error("must be SCALAR, VEC2, VEC3, VEC4 or MAT4");
}

float divisorOf(const JsonValue& accessor) {
  return accessor["normalized"].isTrue() ? componentTypeOf(accessor).one : 1;
}

uint32_t componentBytesOf(const JsonValue& accessor) {
  return componentTypeOf(accessor).bytes;
}

GltfFile::GltfFile(const SourceFile& file) : file_(file) {
  const std::string text =
      file.text.starts_with("glTF") ? std::string(splitGlb()) : decodeText(file.text).value_or("");
  checkJsonSize(text, limits::kJsonValues);
  try {
    json_ = std::make_shared<const nlohmann::json>(nlohmann::json::parse(text));
  } catch (const nlohmann::json::exception& error) {
    std::string_view what = error.what();
    what = what.substr(0, what.find("; last read"));
    throw inputError("it is neither GLB nor JSON: {}", what.substr(what.find(' ') + 1));
  }
  const std::string_view version = (*this)["asset"]["version"].text();
  if (!version.starts_with('2'))
    throw inputError("it is glTF {}, and only glTF 2 is supported", version);
}

/// Returns the JSON chunk.
std::string_view GltfFile::splitGlb() {
  Scanner scanner(file_);
  scanner.take(4);
  const auto version = scanner.binary<uint32_t>();
  if (version != 2) throw inputError("it is GLB {}, and only GLB 2 is supported", version);
  const auto length = scanner.binary<uint32_t>();
  if (length > file_.text.size()) {
    throw inputError("the file is cut short: it has {} of its {} bytes", file_.text.size(), length);
  }
  std::string_view json;
  while (scanner.remaining() > file_.text.size() - length) {
    const auto size = scanner.binary<uint32_t>();
    const std::string_view type = scanner.take(4);
    const std::string_view chunk = scanner.take(size);
    if (type == "JSON") json = chunk;
    if (type.starts_with("BIN")) binaryChunk_ = chunk;
  }
  return json;
}

ImageSource GltfFile::resolve(const JsonValue& uri) const {
  const std::string_view text = uri.text();
  if (text.starts_with("data:")) {
    std::optional<std::string> bytes = decodeBase64(text.substr(text.find(',') + 1));
    if (!bytes) throw uri.error("is not base64");
    return {uri.path(), std::move(bytes)};
  }
  if (text.find("://") != text.npos) {
    throw uri.error(
        "is a URL, which is not fetched; put the file beside the model and name it there");
  }
  return {pathBeside(file_.name, decodePercents(text))};
}

ImageSource GltfFile::image(const JsonValue& index) {
  const JsonValue image = (*this)["images"].at(index);
  if (image["uri"]) return resolve(image["uri"]);
  return {image.path(), std::string(bufferView(image["bufferView"]))};
}

std::string_view GltfFile::buffer(const JsonValue& index) {
  const JsonValue buffer = (*this)["buffers"].at(index);
  if (!buffer["uri"] && !binaryChunk_.empty()) return binaryChunk_;
  if (!loaded_.contains(buffer.path())) {
    ImageSource source = resolve(buffer["uri"]);
    const uint32_t length = buffer["byteLength"].whole();
    std::string bytes = source.embedded ? std::move(*source.embedded)
                                        : readBytes(source.name, limits::kResourceBytes);
    if (bytes.size() < length) {
      throw inputError("'{}' is cut short: it has {} of its {} bytes", source.name, bytes.size(),
                       length);
    }
    loaded_[buffer.path()] = std::move(bytes);
  }
  return loaded_[buffer.path()];
}

std::string_view GltfFile::rangeOf(const JsonValue& view) {
  return partOf(buffer(view["buffer"]), view, view["byteLength"].whole());
}

std::string_view GltfFile::bufferView(const JsonValue& index) {
  const JsonValue view = (*this)["bufferViews"].at(index);
  const JsonValue packed = view["extensions"]["EXT_meshopt_compression"];
  if (!packed) return rangeOf(view);
  if (!loaded_.contains(view.path())) loaded_[view.path()] = decodeMeshopt(packed, rangeOf(packed));
  return loaded_[view.path()];
}

template <class T>
std::vector<T> GltfFile::decode(const JsonValue& accessor) {
  const ComponentType& type = componentTypeOf(accessor);
  const size_t components = componentsOf(accessor);
  const size_t elementBytes = components * type.bytes;
  const size_t count = accessor["count"].whole();
  std::string_view data;
  size_t stride = elementBytes;
  if (const JsonValue view = accessor["bufferView"]; view && count > 0) {
    stride = std::max<size_t>((*this)["bufferViews"].at(view)["byteStride"].whole(0), elementBytes);
    data = partOf(bufferView(view), accessor, ((count - 1) * stride) + elementBytes);
  }

  std::vector<T> values(count * components);
  const auto copy = [&, load = type.load, bytes = type.bytes](const char* from, size_t element) {
    T* to = &values[element * components];
    for (size_t c = 0; c < components; ++c) to[c] = static_cast<T>(load(from + (c * bytes)));
  };
  for (size_t i = 0; i < count && !data.empty(); ++i) copy(&data[i * stride], i);

  if (const JsonValue sparse = accessor["sparse"]) {
    const size_t changes = sparse["count"].whole();
    const ComponentType& placeType = indexTypeOf(sparse["indices"]);
    const auto bytesOf = [&](const JsonValue& part, size_t each) {
      return partOf(bufferView(part["bufferView"]), part, changes * each);
    };
    const std::string_view places = bytesOf(sparse["indices"], placeType.bytes);
    const std::string_view changed = bytesOf(sparse["values"], elementBytes);
    for (size_t i = 0; i < changes; ++i) {
      const auto place = static_cast<size_t>(placeType.load(&places[i * placeType.bytes]));
      if (place >= count)
        throw sparse.error(fmt::format("has the index {}, which is out of range", place));
      copy(&changed[i * elementBytes], place);
    }
  }
  return values;
}

Attribute GltfFile::floats(const JsonValue& index) {
  const JsonValue accessor = (*this)["accessors"].at(index);
  Attribute& attribute = attributes_[accessor.path()];
  if (attribute.floats) return attribute;
  std::vector<float> values = decode<float>(accessor);
  if (const float divisor = divisorOf(accessor); divisor != 1) {
    for (float& value : values) value = std::max(value / divisor, -1.0F);
  }
  return attribute = {{}, componentsOf(accessor), toBytes(values)};
}

std::vector<uint32_t> GltfFile::indices(const JsonValue& index) {
  const JsonValue accessor = (*this)["accessors"].at(index);
  indexTypeOf(accessor);
  if (componentsOf(accessor) != 1) throw accessor.error("holds indices, so it must be SCALAR");
  return decode<uint32_t>(accessor);
}

}  // namespace matiz::scene::mesh::formats
