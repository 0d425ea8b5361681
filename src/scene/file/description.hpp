#pragma once

// What a scene file says, as plain data that remembers its places. docs/scene-file.md is the
// format's definition. Paths here are ready to open.

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/suggest.hpp"
#include "frame/frame.hpp"
#include "scene/file/adjustments.hpp"
#include "scene/file/place.hpp"
#include "scene/mesh/camera.hpp"
#include "scene/options.hpp"

namespace matiz::scene::file {

/// The camera that views move, and that a pass has unless it names another.
constexpr std::string_view kMainCamera = "main";

/// A fixed size, or else a scale of the screen.
struct Sizing {
  std::optional<frame::Extent> fixed;
  double scale = 1;

  frame::Extent on(frame::Extent screen) const;
};

struct Sampling {
  std::optional<Filtering> filter;
  std::optional<frame::Wrap> wrap;
  std::optional<frame::Compare> compare;

  /// With what it leaves open taken from `other`.
  Sampling over(const Sampling& other) const;
};

struct TextureSpec {
  Name name;
  /// A file or a pattern. A texture without one is a target, which passes write.
  std::optional<TextureSetting> source;
  std::optional<Sizing> sizing;
  std::optional<ir::TextureFormat> format;
  ir::Dimension dimension = ir::Dimension::D2;
  Sampling sampling;
};

struct BufferSpec {
  Name name;
  BufferSetting source;
};

struct UniformSpec {
  Name name;
  Place place;  ///< Of the value.
  std::vector<double> values;
  std::string fromCamera;  ///< In place of values: "sun.view_projection".
  bool isOption = false;   ///< It overrides all that the file says.
};

struct BindSpec {
  Name name;      ///< The shader's variable.
  Name resource;  ///< Empty where only a sampler is described.
  std::optional<bool> previous;
  Sampling sampling;
};

struct AttachmentSpec {
  Name name;  ///< Its texture. Empty where the file names none.
  std::optional<frame::LoadOp> load;
  std::optional<frame::StoreOp> store;
};

struct ColorSpec : AttachmentSpec {
  std::array<double, 4> clear{};
  frame::ColorState state;
};

struct DepthSpec : AttachmentSpec {
  float clear = 1;
  frame::DepthStencilState state{.compare = frame::Compare::Less, .write = true};
};

struct MeshSpec {
  Name name;
  Name source;
  mesh::Matrix transform = mesh::kIdentity;
};

struct CameraSpec {
  Name name;
  mesh::Camera camera{.far = 1000};
  bool hasDepthRange = false;
  std::optional<double> aspect;
};

struct ViewSpec {
  Name name;
  std::optional<CameraSpec> camera;
  std::optional<double> time;
  std::vector<UniformSpec> uniforms;
};

struct PassSpec {
  Name name;
  std::vector<Name> shaders;
  std::vector<Name> entries;
  std::vector<glsl::Define> defines;
  std::optional<std::vector<std::string>> common;
  std::vector<UniformSpec> uniforms;
  std::vector<BindSpec> binds;
  /// For the targets that the pass writes first, and that do not say.
  std::optional<Sizing> sizing;
  std::optional<ir::TextureFormat> format;
  std::optional<Name> camera;

  std::vector<ColorSpec> colors;
  bool listsTargets = false;
  ColorSpec colorDefaults;
  std::optional<DepthSpec> depth;
  bool refusesDepth = false;
  std::vector<MeshSpec> meshes;
  std::optional<uint32_t> vertices;
  uint32_t instances = 1;
  std::optional<frame::Topology> topology;
  frame::Winding frontFace = frame::Winding::CounterClockwise;
  std::optional<frame::Cull> cull;
  std::optional<uint32_t> samples;
  uint32_t sampleMask = UINT32_MAX;
  bool alphaToCoverage = false;

  std::optional<std::array<uint32_t, 3>> dispatch;

  /// The first key that only a render pass takes, and likewise for a compute pass.
  std::optional<Name> renderKey;
  std::optional<Name> computeKey;

  std::vector<AttachmentSpec*> attachments();
};

struct Description {
  std::optional<frame::Extent> size;
  std::optional<double> time;
  std::optional<uint32_t> warmUp;
  std::optional<Name> output;
  SourceOptions source;
  std::vector<UniformSpec> uniforms;
  std::vector<TextureSpec> textures;
  std::vector<BufferSpec> buffers;
  std::vector<CameraSpec> cameras;
  std::vector<ViewSpec> views;
  std::vector<PassSpec> passes;
  std::vector<AdjustSpec> adjustments;
};

/// Checks all that needs no shader: syntax, version, keys, values, and that files exist.
Description readDescription(const std::string& path);

/// The item of that name, or null.
template <class List>
auto* findNamed(List& list, std::string_view name) {
  const auto found = std::find_if(list.begin(), list.end(),
                                  [&](const auto& item) { return item.name.text == name; });
  return found == list.end() ? nullptr : &*found;
}

template <class List>
std::vector<std::string_view> namesOf(const List& list) {
  std::vector<std::string_view> names;
  names.reserve(list.size());
  for (const auto& item : list) names.push_back(item.name.text);
  return names;
}

/// The item of that name, or an Error that calls it a `kind` and names the nearest.
template <class List>
auto& requireNamed(List& list, const Name& name, std::string_view kind) {
  if (auto* found = findNamed(list, name.text)) return *found;
  throw name.place.error("the scene has no {} '{}'{}", kind, name.text,
                         didYouMean(name.text, namesOf(list)));
}

}  // namespace matiz::scene::file
