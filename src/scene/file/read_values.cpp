#include "scene/file/read_values.hpp"

#include <cmath>
#include <filesystem>
#include <numbers>

#include "scene/limits.hpp"
#include "scene/mesh/read.hpp"
#include "scene/parse.hpp"

namespace matiz::scene::file {
namespace {

void flattenNumbers(const Node& node, std::vector<double>& values) {
  if (node.kind == Node::Kind::Array) {
    for (const Node& item : node.children) flattenNumbers(item, values);
  } else {
    values.push_back(node.kind == Node::Kind::Bool ? node.value : node.number());
  }
}

void addUniform(const Node& node, const Name& path, std::vector<UniformSpec>& uniforms) {
  using Kind = Node::Kind;
  const bool isList =
      node.kind == Kind::Array && !node.children.empty() &&
      (node.children[0].kind == Kind::Table || node.children[0].kind == Kind::String);
  if (node.kind == Kind::Table) {
    for (const Node& member : node.children) {
      addUniform(member, {path.text + '.' + member.key.text, member.key.place}, uniforms);
    }
  } else if (isList) {
    for (size_t i = 0; i < node.children.size(); ++i) {
      const Node& item = node.children[i];
      addUniform(item, {fmt::format("{}[{}]", path.text, i), item.place}, uniforms);
    }
  } else if (node.kind == Kind::String) {
    uniforms.push_back({.name = path, .place = node.place, .fromCamera = node.text()});
  } else {
    flattenNumbers(node, uniforms.emplace_back(UniformSpec{path, node.place}).values);
  }
}

/// Scales, turns about x, y and z in that order, and moves.
mesh::Matrix readTransform(const Node& table) {
  mesh::Matrix matrix = mesh::kIdentity;
  if (const Node* scale = table.find("scale")) {
    const std::vector<double> factors =
        scale->kind == Node::Kind::Array ? scale->numbers(3, 3) : std::vector(3, scale->number());
    for (size_t axis = 0; axis < 3; ++axis) {
      if (factors[axis] == 0) throw scale->mismatch("numbers other than 0");
      matrix[axis * 5] = factors[axis];
    }
  }
  if (const Node* rotate = table.find("rotate")) {
    const std::vector<double> degrees = rotate->numbers(3, 3);
    for (size_t axis = 0; axis < 3; ++axis) {
      const double angle = degrees[axis] * std::numbers::pi / 180;
      for (size_t column = 0; column < 3; ++column) {
        double& u = matrix[(column * 4) + ((axis + 1) % 3)];
        double& v = matrix[(column * 4) + ((axis + 2) % 3)];
        const double turned = (u * std::cos(angle)) - (v * std::sin(angle));
        v = (u * std::sin(angle)) + (v * std::cos(angle));
        u = turned;
      }
    }
  }
  if (const Node* translate = table.find("translate")) {
    std::copy_n(translate->numbers(3, 3).begin(), 3, &matrix[12]);
  }
  return matrix;
}

}  // namespace

std::string pathOf(const Name& name) {
  const std::filesystem::path scene(name.place.file->name);
  return (scene.parent_path() / name.text).string();
}

std::string existingFile(const Name& name) {
  namespace fs = std::filesystem;
  const fs::path path = pathOf(name);
  std::error_code error;
  if (fs::is_regular_file(path, error)) return path.string();
  std::vector<std::string> others;
  for (fs::directory_iterator entry(fs::absolute(path, error).parent_path(), error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    if (entry->path().filename() != path.filename()) others.push_back(entry->path().filename());
  }
  const std::vector<std::string_view> names(others.begin(), others.end());
  throw name.place.error("there is no file '{}'{}", path.string(),
                         didYouMean(path.filename().string(), names));
}

std::vector<std::string> readFiles(const Node& table, Key key) {
  std::vector<std::string> paths;
  for (const Node& item : table.items(key)) paths.push_back(existingFile(item.name()));
  return paths;
}

frame::Extent readSize(const Node& node, size_t mostSides) {
  if (node.kind == Node::Kind::String) {
    return node.place.blame([&] { return parseSize(node.string); });
  }
  const size_t sides = node.numbers(2, mostSides).size();
  const auto side = [&](size_t i) {
    return i < sides ? static_cast<uint32_t>(node.children[i].whole(1, limits::kTextureSide)) : 1;
  };
  return {side(0), side(1), side(2)};
}

std::optional<Sizing> readSizing(const Node& table) {
  const Node* size = table.find("size");
  const Node* scale = table.find("scale");
  if (scale == nullptr) {
    return size == nullptr ? std::nullopt : std::optional(Sizing{readSize(*size, 3)});
  }
  if (size != nullptr) throw scale->key.place.error("give 'size' or 'scale', and not both");
  if (scale->positive() > limits::kTargetScale) {
    throw scale->mismatch(fmt::format("a number up to {}", limits::kTargetScale));
  }
  return Sizing{.scale = scale->value};
}

std::optional<ir::TextureFormat> readFormat(const Node& table) {
  const Node* node = table.find("format");
  if (node == nullptr) return {};
  return node->place.blame([&] { return parseFormat(node->text()); });
}

frame::Compare readCompare(const Node& node) {
  constexpr Key kNames[] = {"never",   "less",      "equal",         "less-equal",
                            "greater", "not-equal", "greater-equal", "always"};
  return static_cast<frame::Compare>(node.choice(kNames));
}

Sampling readSampling(const Node& table) {
  Sampling sampling{readChoice<Filtering>(table, "filter", kFilters),
                    readChoice<frame::Wrap>(table, "wrap", kWraps)};
  if (const Node* compare = table.find("compare")) sampling.compare = readCompare(*compare);
  return sampling;
}

std::vector<glsl::Define> readDefines(const Node& table) {
  std::vector<glsl::Define> defines;
  for (const Node& node : table.entries("defines")) {
    if (node.kind == Node::Kind::Bool) {
      if (node.flag()) defines.push_back({node.key.text});
    } else if (node.kind == Node::Kind::String || node.kind == Node::Kind::Number) {
      defines.push_back({node.key.text, node.string});
    } else {
      throw node.mismatch("a number, some text, true or false");
    }
  }
  return defines;
}

std::vector<UniformSpec> readUniforms(const Node& table) {
  std::vector<UniformSpec> uniforms;
  for (const Node& node : table.entries("uniforms")) addUniform(node, node.key, uniforms);
  return uniforms;
}

MeshSpec readMesh(const Node& node) {
  constexpr Key kKeys[] = {"file", "scale", "rotate", "translate"};
  MeshSpec spec{.name = node.key};
  const Node* file = &node;
  if (node.kind == Node::Kind::Table) {
    node.allowKeys({kKeys});
    file = node.find("file");
    if (file == nullptr) throw node.place.error("a mesh needs 'file': a path, sphere or plane");
    spec.transform = readTransform(node);
  }
  spec.source = file->name();
  if (!mesh::isShape(spec.source.text)) {
    spec.source.text = existingFile(spec.source);
  }
  return spec;
}

}  // namespace matiz::scene::file
