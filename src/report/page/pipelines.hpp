#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "frame/slots.hpp"
#include "report/page/library.hpp"

namespace matiz::report::page {

/// Adds pipelines to a library, with their shaders in WGSL and in GLSL. One that a language cannot
/// express carries the reason instead.
class PipelineWriter {
 public:
  explicit PipelineWriter(Library& library) : library_(library) {}

  size_t add(const frame::Frame& frame, const frame::RenderPass& pass, const frame::Draw& draw);
  size_t add(const frame::Frame& frame, const frame::Dispatch& dispatch);

  const std::vector<frame::Slot>& slotsOf(const frame::Shader& shader) {
    return stageOf(shader).slots;
  }

 private:
  struct Stage {
    std::vector<frame::Slot> slots;
    Json json;
    std::optional<ir::BindingPoint> targetHeight;
  };
  using Key = std::tuple<std::shared_ptr<const ir::Module>, size_t, std::map<std::string, double>>;

  const Stage& stageOf(const frame::Shader& shader);
  Json layoutOf(const frame::Frame& frame, std::span<const frame::Shader* const> shaders,
                std::span<const frame::Binding> bindings);

  Library& library_;
  std::map<Key, Stage> stages_;
};

}  // namespace matiz::report::page
