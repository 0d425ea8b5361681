#include "scene/file/read_pass.hpp"

#include "scene/file/read_values.hpp"
#include "scene/mesh/read.hpp"
#include "scene/sources.hpp"

namespace matiz::scene::file {
namespace {

constexpr Key kPassKeys[] = {"name",   "shader",   "entry", "defines",
                             "common", "uniforms", "bind",  "camera"};
constexpr Key kRenderKeys[] = {"targets",   "depth",       "meshes",           "vertices",
                               "instances", "topology",    "front_face",       "cull",
                               "samples",   "sample_mask", "alpha_to_coverage"};
constexpr Key kColorKeys[] = {"load", "store", "clear", "blend", "write"};
constexpr Key kComputeKeys[] = {"dispatch"};
constexpr Key kTextureKey[] = {"texture"};

std::optional<Name> firstKeyAmong(const Node& table, std::span<const Key> keys) {
  for (const Key key : keys) {
    if (const Node* node = table.find(key)) return node->key;
  }
  return {};
}

frame::BlendComponent readBlendComponent(const Node& table) {
  constexpr Key kKeys[] = {"operation", "src", "dst"};
  constexpr Key kOperations[] = {"add", "subtract", "reverse-subtract", "min", "max"};
  constexpr Key kFactors[] = {"zero",
                              "one",
                              "src",
                              "one-minus-src",
                              "src-alpha",
                              "one-minus-src-alpha",
                              "dst",
                              "one-minus-dst",
                              "dst-alpha",
                              "one-minus-dst-alpha",
                              "src-alpha-saturated"};
  using frame::BlendFactor;
  using frame::BlendOp;
  table.allowKeys({kKeys});
  const BlendOp op = readChoice<BlendOp>(table, "operation", kOperations).value_or(BlendOp::Add);
  const bool hasFactors = op != BlendOp::Min && op != BlendOp::Max;
  const frame::BlendComponent component{
      op, readChoice<BlendFactor>(table, "src", kFactors).value_or(BlendFactor::One),
      readChoice<BlendFactor>(table, "dst", kFactors)
          .value_or(hasFactors ? BlendFactor::Zero : BlendFactor::One)};
  if (!hasFactors && (component.src != BlendFactor::One || component.dst != BlendFactor::One)) {
    throw table.place.error("min and max take no factors other than \"one\"");
  }
  return component;
}

std::optional<frame::Blend> readBlend(const Node& node) {
  using enum frame::BlendFactor;
  if (node.kind == Node::Kind::Table) {
    constexpr Key kKeys[] = {"color", "alpha"};
    node.allowKeys({kKeys});
    frame::Blend blend;
    if (const Node* color = node.find("color")) blend.color = readBlendComponent(*color);
    const Node* alpha = node.find("alpha");
    blend.alpha = alpha == nullptr ? blend.color : readBlendComponent(*alpha);
    return blend;
  }
  constexpr frame::BlendComponent kOver{.src = One, .dst = OneMinusSrcAlpha};
  constexpr frame::BlendComponent kAdd{.src = One, .dst = One};
  constexpr frame::BlendComponent kMultiply{.src = Dst, .dst = Zero};
  constexpr Key kNames[] = {"none", "alpha", "premultiplied", "add", "multiply"};
  constexpr std::optional<frame::Blend> kBlends[] = {
      std::nullopt,
      frame::Blend{{.src = SrcAlpha, .dst = OneMinusSrcAlpha}, kOver},
      frame::Blend{kOver, kOver},
      frame::Blend{kAdd, kAdd},
      frame::Blend{kMultiply, kMultiply},
  };
  return kBlends[node.choice(kNames)];
}

uint32_t readWriteMask(const Node& node) {
  if (node.text() == "none") return 0;
  uint32_t mask = 0;
  for (const char letter : node.text()) {
    const size_t channel = std::string_view("rgba").find(letter);
    if (channel == std::string_view::npos)
      throw node.mismatch("channels such as \"rgb\", or \"none\"");
    mask |= 1U << channel;
  }
  return mask;
}

void readAttachment(const Node& table, AttachmentSpec& spec) {
  constexpr Key kLoads[] = {"clear", "load"};
  constexpr Key kStores[] = {"store", "discard"};
  if (const Node* texture = table.find("texture")) spec.name = texture->name();
  if (table.find("clear") != nullptr) spec.load = frame::LoadOp::Clear;
  if (const auto load = readChoice<frame::LoadOp>(table, "load", kLoads)) spec.load = load;
  if (const auto store = readChoice<frame::StoreOp>(table, "store", kStores)) spec.store = store;
}

ColorSpec readColor(const Node& table, ColorSpec spec) {
  readAttachment(table, spec);
  if (const Node* clear = table.find("clear")) {
    const std::vector<double> values = clear->numbers(1, 4);
    spec.clear = {0, 0, 0, 1};
    std::copy(values.begin(), values.end(), spec.clear.begin());
  }
  if (const Node* blend = table.find("blend")) spec.state.blend = readBlend(*blend);
  if (const Node* write = table.find("write")) spec.state.writeMask = readWriteMask(*write);
  return spec;
}

ColorSpec readTarget(const Node& node, ColorSpec spec) {
  if (node.kind != Node::Kind::Table) {
    spec.name = node.name();
    return spec;
  }
  node.allowKeys({kTextureKey, kColorKeys});
  if (node.find("texture") == nullptr) throw node.place.error("a target needs 'texture', its name");
  return readColor(node, std::move(spec));
}

std::optional<DepthSpec> readDepth(const Node& node) {
  constexpr Key kKeys[] = {"compare", "write", "load", "store", "clear", "bias", "slope_bias"};
  DepthSpec spec;
  spec.name.place = node.place;
  if (node.kind != Node::Kind::Table) {
    if (node.string == "none") return {};
    spec.state.compare = readCompare(node);
    return spec;
  }
  node.allowKeys({kTextureKey, kKeys});
  readAttachment(node, spec);
  if (const Node* compare = node.find("compare")) spec.state.compare = readCompare(*compare);
  if (const Node* write = node.find("write")) spec.state.write = write->flag();
  if (const Node* clear = node.find("clear")) {
    if (clear->number() < 0 || clear->number() > 1) throw clear->mismatch("a depth from 0 to 1");
    spec.clear = static_cast<float>(clear->number());
  }
  if (const Node* bias = node.find("bias")) {
    spec.state.bias = static_cast<int32_t>(bias->whole(INT32_MIN, INT32_MAX));
  }
  if (const Node* slope = node.find("slope_bias")) {
    spec.state.biasSlope = static_cast<float>(slope->number());
  }
  return spec;
}

BindSpec readBind(const Node& node) {
  constexpr Key kKeys[] = {"from", "previous"};
  if (node.kind != Node::Kind::Table) return {node.key, node.name()};
  node.allowKeys({kKeys, kSamplingKeys});
  BindSpec spec{.name = node.key, .sampling = readSampling(node)};
  if (const Node* from = node.find("from")) spec.resource = from->name();
  if (const Node* previous = node.find("previous")) spec.previous = previous->flag();
  return spec;
}

MeshSpec readMeshUse(const Node& node, std::span<const MeshSpec> meshes) {
  if (node.kind == Node::Kind::Table) return readMesh(node);
  const std::string& name = node.text();
  const bool isSource = mesh::isShape(name) || name.find('.') != std::string::npos;
  if (isSource && findNamed(meshes, name) == nullptr) return readMesh(node);
  return requireNamed(meshes, node.name(), "mesh");
}

void readGeometry(const Node& table, std::span<const MeshSpec> meshes, PassSpec& pass) {
  constexpr Key kTopologies[] = {"point-list", "line-list", "line-strip", "triangle-list",
                                 "triangle-strip"};
  constexpr Key kOwnGeometry[] = {"vertices", "instances", "topology"};
  for (const Node& node : table.items("meshes")) pass.meshes.push_back(readMeshUse(node, meshes));
  if (const auto key = firstKeyAmong(table, kOwnGeometry); key && !pass.meshes.empty()) {
    throw key->place.error("a pass that draws meshes takes no '{}'", key->text);
  }
  if (const Node* node = table.find("vertices")) pass.vertices = node->whole(1, INT32_MAX);
  if (const Node* node = table.find("instances")) pass.instances = node->whole(1, INT32_MAX);
  pass.topology = readChoice<frame::Topology>(table, "topology", kTopologies);
}

void readRenderState(const Node& table, PassSpec& pass) {
  constexpr Key kWindings[] = {"ccw", "cw"};
  pass.colorDefaults = readColor(table, {});
  pass.listsTargets = table.find("targets") != nullptr;
  for (const Node& node : table.items("targets")) {
    pass.colors.push_back(readTarget(node, pass.colorDefaults));
  }
  if (const Node* depth = table.find("depth")) {
    pass.depth = readDepth(*depth);
    pass.refusesDepth = !pass.depth;
  }
  pass.frontFace =
      readChoice<frame::Winding>(table, "front_face", kWindings).value_or(pass.frontFace);
  pass.cull = readChoice<frame::Cull>(table, "cull", kCulls);
  if (const Node* node = table.find("samples")) {
    if (node->number() != 1 && node->number() != 4) throw node->mismatch("1 or 4");
    pass.samples = node->whole(1, 4);
  }
  if (const Node* node = table.find("sample_mask")) pass.sampleMask = node->whole(0, UINT32_MAX);
  if (const Node* node = table.find("alpha_to_coverage")) pass.alphaToCoverage = node->flag();
}

std::array<uint32_t, 3> readDispatch(const Node& table) {
  const std::span<const Node> counts = table.items("dispatch");
  std::array<uint32_t, 3> workgroups{1, 1, 1};
  if (counts.empty() || counts.size() > workgroups.size()) {
    throw table.find("dispatch")->mismatch("one to three counts of workgroups");
  }
  for (size_t i = 0; i < counts.size(); ++i) workgroups[i] = counts[i].whole(1, kMostWorkgroups);
  return workgroups;
}

Name readPassName(const Node& table, const PassSpec& pass) {
  if (const Node* name = table.find("name")) return name->name();
  if (pass.shaders.empty()) return {"meshes", table.place};
  return {shaderName(pass.shaders.back().text), pass.shaders.back().place};
}

}  // namespace

PassSpec readPass(const Node& table, std::span<const MeshSpec> meshes) {
  table.allowKeys({kPassKeys, kSizingKeys, kRenderKeys, kColorKeys, kComputeKeys});
  PassSpec pass{.defines = readDefines(table),
                .uniforms = readUniforms(table),
                .sizing = readSizing(table),
                .format = readFormat(table)};
  for (const Node& node : table.items("shader")) {
    pass.shaders.push_back({existingFile(node.name()), node.place});
  }
  pass.name = readPassName(table, pass);
  for (const Node& node : table.items("entry")) pass.entries.push_back(node.name());
  if (table.find("common") != nullptr) pass.common = readFiles(table, "common");
  for (const Node& node : table.entries("bind")) pass.binds.push_back(readBind(node));
  if (const Node* camera = table.find("camera")) pass.camera = camera->name();

  readGeometry(table, meshes, pass);
  readRenderState(table, pass);
  pass.renderKey = firstKeyAmong(table, kRenderKeys);
  if (!pass.renderKey) pass.renderKey = firstKeyAmong(table, kColorKeys);
  pass.computeKey = firstKeyAmong(table, kComputeKeys);
  if (pass.computeKey) pass.dispatch = readDispatch(table);
  if (pass.shaders.empty() && pass.meshes.empty()) {
    throw table.place.error("a pass needs 'shader' or 'meshes'");
  }
  return pass;
}

}  // namespace matiz::scene::file
