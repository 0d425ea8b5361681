#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frame/pipeline.hpp"
#include "frame/resources.hpp"
#include "glsl/options.hpp"

namespace matiz::scene {

/// Along one axis of a dispatch, as WebGPU promises.
constexpr uint32_t kMostWorkgroups = 65535;

/// How source files are read.
struct SourceOptions {
  glsl::Dialect dialect = glsl::Dialect::Auto;
  std::vector<glsl::Define> defines;
  std::vector<std::string> includeFolders;
  std::vector<std::string> entryPoints;
  std::vector<std::string> common;  ///< Files that are put in front of each shader.
  bool keepsAlpha = false;          ///< Of what `mainImage` gives.
};

/// A value for a uniform, or for a member or element of one. Matrices go by column.
struct UniformSetting {
  std::string name;
  std::vector<double> values;
};

/// Texels made from a seed.
struct Pattern {
  enum class Kind : uint8_t { Noise, Smooth };

  Kind kind = Kind::Noise;
  frame::Extent size;
  ir::TextureFormat format = ir::TextureFormat::RGBA8Unorm;
};

/// Only Mipmap has mip levels.
enum class Filtering : uint8_t { Nearest, Linear, Mipmap };

struct TextureSetting {
  std::string name;
  std::string file;  ///< An image, where there is no pattern.
  std::optional<Pattern> pattern;
  std::optional<Filtering> filtering;
  std::optional<frame::Wrap> wrap;
};

struct BufferSetting {
  enum class Kind : uint8_t { File, Zeros, Random };

  std::string name;
  Kind kind = Kind::File;
  std::string file;
  uint32_t elements = 0;
  std::optional<std::array<double, 2>> range;  ///< Of Random: the least and the greatest.
};

/// What a scene is told. Whatever is left open is guessed, and listed in Scene::assumed.
struct Options {
  SourceOptions source;

  std::optional<frame::Extent> size;
  frame::Extent assumedSize{1920, 1080};
  std::optional<ir::TextureFormat> format;

  std::optional<double> time;
  std::string uniformsFile;
  std::vector<UniformSetting> uniforms;  ///< These override the file, and later ones earlier ones.
  std::vector<TextureSetting> textures;
  std::vector<BufferSetting> buffers;

  std::string mesh;  ///< A model's file, `sphere` or `plane`, for the shaders to draw.
  std::string view;  ///< Where the input has several.
  std::optional<uint32_t> vertexCount;
  std::optional<uint32_t> instanceCount;
  std::optional<std::array<uint32_t, 3>> workgroups;
  std::optional<frame::Cull> cull;
  std::optional<bool> depthTest;
  std::optional<uint32_t> samples;
  std::optional<uint32_t> sampleMask;
};

}  // namespace matiz::scene
