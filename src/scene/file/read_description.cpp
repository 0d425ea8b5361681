#include <filesystem>

#include "base/file.hpp"
#include "scene/file/description.hpp"
#include "scene/file/read_pass.hpp"
#include "scene/file/read_values.hpp"
#include "scene/limits.hpp"

namespace matiz::scene::file {
namespace {

constexpr int kVersion = 1;
constexpr frame::Extent kPatternSize{256, 256};

constexpr Key kCameraKeys[] = {"position", "target", "up",  "fov",
                               "height",   "near",   "far", "aspect"};

void checkVersion(const Node& root) {
  const Node* version = root.find("version");
  if (version == nullptr) {
    throw Place{root.place.file}.error("a scene file starts with 'version = {}'", kVersion);
  }
  if (version->whole(1, INT32_MAX) > kVersion) {
    throw version->place.error(
        "this file is of version {}, and this Matiz reads up to {}; update it", version->value,
        kVersion);
  }
}

void checkItemCounts(const Node& root) {
  constexpr std::pair<Key, Key> kLists[] = {{"pass", "passes"},     {"adjust", "adjustments"},
                                            {"views", "views"},     {"cameras", "cameras"},
                                            {"buffers", "buffers"}, {"textures", "textures"}};
  for (const auto& list : kLists) {
    const Node* node = root.find(list.first);
    if (node == nullptr || node->children.size() <= limits::kSceneItems) continue;
    throw node->children[limits::kSceneItems].place.error(
        "the scene has more than {} {}, which is the limit", grouped(limits::kSceneItems),
        list.second);
  }
}

TextureSpec readTexture(const Node& node) {
  constexpr Key kKeys[] = {"file", "pattern"};
  constexpr Key kPatterns[] = {"noise", "smooth"};
  if (node.kind != Node::Kind::Table) {
    return {{node.key.text, node.place}, TextureSetting{node.key.text, existingFile(node.name())}};
  }
  node.allowKeys({kKeys, kSizingKeys, kSamplingKeys});
  TextureSpec spec{.name = node.key,
                   .sizing = readSizing(node),
                   .format = readFormat(node),
                   .sampling = readSampling(node)};
  if (const Node* file = node.find("file")) {
    for (const Key key : {"pattern", "size", "scale"}) {
      if (const Node* other = node.find(key)) {
        throw other->key.place.error("a texture from a file takes no '{}'", key);
      }
    }
    spec.source = {node.key.text, existingFile(file->name())};
  } else if (const auto kind = readChoice<Pattern::Kind>(node, "pattern", kPatterns)) {
    spec.source = {.name = node.key.text, .pattern = Pattern{*kind, kPatternSize}};
  }
  return spec;
}

BufferSetting readBuffer(const Node& node) {
  using Kind = BufferSetting::Kind;
  constexpr Key kKeys[] = {"file", "count", "random"};
  if (node.kind != Node::Kind::Table) return {.file = existingFile(node.name())};
  node.allowKeys({kKeys});
  const Node* file = node.find("file");
  const Node* count = node.find("count");
  const Node* random = node.find("random");
  if (file != nullptr && node.children.size() == 1) return {.file = existingFile(file->name())};
  if (file != nullptr || count == nullptr) {
    throw node.key.place.error("a buffer takes either 'file', or 'count' and perhaps 'random'");
  }
  BufferSetting spec{.kind = random == nullptr ? Kind::Zeros : Kind::Random,
                     .elements = static_cast<uint32_t>(count->whole(1, UINT32_MAX))};
  if (random != nullptr) {
    const std::vector<double> range = random->numbers(2, 2);
    if (range[0] > range[1]) throw random->mismatch("the least value and then the greatest");
    spec.range = {range[0], range[1]};
  }
  return spec;
}

/// `spec` with the camera keys of `table` applied.
CameraSpec readCamera(const Node& table, CameraSpec spec) {
  mesh::Camera& camera = spec.camera;
  const auto readVector = [&](Key key, mesh::Vector& vector) {
    if (const Node* node = table.find(key))
      std::copy_n(node->numbers(3, 3).begin(), 3, vector.begin());
  };
  readVector("position", camera.position);
  readVector("target", camera.target);
  readVector("up", camera.up);
  if (const Node* node = table.find("fov")) {
    camera.fieldOfView = node->positive();
    camera.height.reset();
  }
  if (const Node* node = table.find("height")) camera.height = node->positive();
  if (const Node* node = table.find("near")) camera.near = node->number();
  if (const Node* node = table.find("far")) camera.far = node->number();
  if (const Node* node = table.find("aspect")) spec.aspect = node->positive();
  spec.hasDepthRange |= table.find("near") != nullptr || table.find("far") != nullptr;
  if (const std::optional<std::string> fault = mesh::faultOf(camera)) {
    throw table.key.place.error("camera '{}': {}", table.key.text, *fault);
  }
  return spec;
}

ViewSpec readView(const Node& table, const CameraSpec* main) {
  constexpr Key kKeys[] = {"time", "uniforms"};
  table.allowKeys({kCameraKeys, kKeys});
  ViewSpec view{.name = table.key, .uniforms = readUniforms(table)};
  if (const Node* time = table.find("time")) view.time = time->number();
  if (std::any_of(std::begin(kCameraKeys), std::end(kCameraKeys),
                  [&](Key key) { return table.find(key) != nullptr; })) {
    view.camera = readCamera(
        table, main == nullptr ? CameraSpec{{std::string(kMainCamera), table.key.place}} : *main);
  }
  return view;
}

SourceOptions readSourceOptions(const Node& root) {
  SourceOptions source{.defines = readDefines(root), .common = readFiles(root, "common")};
  for (const Node& node : root.items("include")) {
    const std::string& folder = source.includeFolders.emplace_back(pathOf(node.name()));
    std::error_code ignored;
    if (!std::filesystem::is_directory(folder, ignored)) {
      throw node.place.error("there is no folder '{}'", folder);
    }
  }
  return source;
}

std::vector<PassSpec> readPasses(const Node& root) {
  std::vector<MeshSpec> meshes;
  for (const Node& node : root.entries("meshes")) meshes.push_back(readMesh(node));
  std::vector<PassSpec> passes;
  for (const Node& node : root.items("pass")) {
    PassSpec pass = readPass(node, meshes);
    if (findNamed(passes, pass.name.text) != nullptr) {
      throw pass.name.place.error("two passes are called '{}'; give one another 'name'",
                                  pass.name.text);
    }
    passes.push_back(std::move(pass));
  }
  if (passes.empty()) throw Place{root.place.file}.error("a scene needs at least one [[pass]]");
  return passes;
}

}  // namespace

Description readDescription(const std::string& path) {
  constexpr Key kKeys[] = {"version", "size",    "time",     "warm_up",  "output",  "common",
                           "defines", "include", "uniforms", "textures", "buffers", "meshes",
                           "cameras", "views",   "pass",     "adjust"};
  SourceFile file = readText(path);
  if (file.text.size() > limits::kSceneFileBytes) {
    throw inputError("'{}' is larger than {} MiB", path, limits::kSceneFileBytes >> 20);
  }
  const Node root = parseToml(std::move(file));
  checkVersion(root);
  root.allowKeys({kKeys});
  checkItemCounts(root);

  Description scene{.source = readSourceOptions(root), .uniforms = readUniforms(root)};
  if (const Node* node = root.find("size")) scene.size = readSize(*node, 2);
  if (const Node* node = root.find("time")) scene.time = node->number();
  if (const Node* node = root.find("warm_up")) scene.warmUp = node->whole(0, limits::kWarmUpFrames);
  if (const Node* node = root.find("output")) scene.output = node->name();
  for (const Node& node : root.entries("textures")) scene.textures.push_back(readTexture(node));
  for (const Node& node : root.entries("buffers"))
    scene.buffers.push_back({node.key, readBuffer(node)});
  for (const Node& node : root.entries("cameras")) {
    node.allowKeys({kCameraKeys});
    scene.cameras.push_back(readCamera(node, {node.key}));
  }
  for (const Node& node : root.entries("views")) {
    scene.views.push_back(readView(node, findNamed(scene.cameras, kMainCamera)));
  }
  scene.passes = readPasses(root);
  scene.adjustments = readAdjustments(root);
  return scene;
}

}  // namespace matiz::scene::file
