#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "device/sharing.hpp"
#include "device/webgpu/context.hpp"
#include "matiz/reflection.hpp"

namespace matiz::device::webgpu {

/// WGSL text, compiled by whichever thread first needs it.
class Source {
 public:
  explicit Source(std::string text) : text_(std::move(text)) {}

  const std::string& text() const { return text_; }
  WGPUShaderModule module(const Context& context);

 private:
  std::string text_;
  std::mutex mutex_;
  ShaderModule module_;
};

/// A Shader by the names that it has in its text.
struct WrittenStage {
  std::shared_ptr<Source> source;  ///< Equal texts are one Source.
  std::string entryPoint;
  std::map<std::string, double> constants;
  std::optional<ir::BindingPoint> targetHeight;

  bool operator==(const WrittenStage&) const = default;
};

/// The WGSL of each module, for as long as the module lives.
class Shaders {
 public:
  /// Writes, side by side, the modules that the frames' steps use and that are new.
  void writeAll(std::span<const frame::Frame> frames);
  /// For a shader of those frames.
  WrittenStage stageOf(const frame::Shader& shader) const;

 private:
  struct Written {
    std::shared_ptr<Source> source;
    Reflection reflection;
    bool hasComputedOverrides = false;
  };

  std::shared_ptr<Source> intern(std::string text);

  std::map<Identity, Written> written_;
  std::vector<std::weak_ptr<Source>> sources_;
};

}  // namespace matiz::device::webgpu
