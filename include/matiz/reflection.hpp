#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace matiz {

enum class Stage : uint8_t { Vertex, Fragment, Compute };

struct BindingPoint {
  uint32_t group = 0;
  uint32_t binding = 0;

  auto operator<=>(const BindingPoint&) const = default;
};

/// What a host must know to run written source. `name` is always the user's, and `writtenName`
/// the one in the text, which differs where the target language reserves it.
struct Reflection {
  struct Field {
    std::string name;
    std::string writtenName;
    std::string type;  ///< Of one element, as the user declared it, in the target's spelling.
    uint32_t offset = 0;
    uint32_t arrayLength = 0;
    uint32_t arrayStride = 0;
    uint32_t matrixStride = 0;
  };

  enum class ResourceKind : uint8_t { UniformBuffer, StorageBuffer, Texture, Sampler };

  struct Resource {
    std::string name;
    std::string writtenName;
    ResourceKind kind = ResourceKind::UniformBuffer;
    BindingPoint binding;
    std::string type;
    std::vector<Stage> stages;  ///< Those that use it.
    uint32_t size = 0;          ///< Of a buffer.
    std::vector<Field> fields;
    /// A buffer that holds the target's height in pixels as a float, for `gl_FragCoord`.
    bool isTargetHeight = false;
    /// In GLSL: a buffer that is no uniform block. Each field is a uniform under its written name.
    bool isLoose = false;
    /// In GLSL: the sampler that this texture is combined with. It is listed once for each.
    std::optional<BindingPoint> sampler;
  };

  struct Location {
    std::string name;
    std::string writtenName;
    std::string type;
    uint32_t location = 0;
  };

  struct EntryPoint {
    std::string name;
    std::string writtenName;
    Stage stage = Stage::Fragment;
    std::vector<Location> inputs;
    std::vector<Location> outputs;
  };

  struct Override {
    std::string name;
    std::string writtenName;
    std::string type;
    std::optional<uint32_t> id;
  };

  std::vector<EntryPoint> entryPoints;  ///< In the module's order.
  std::vector<Resource> resources;      ///< Only those that some entry point uses.
  std::vector<Override> overrides;
};

}  // namespace matiz
