#include "study/trials.hpp"

#include <cstring>
#include <map>
#include <random>

#include "frame/passes.hpp"
#include "variant/rewrite/uniform_values.hpp"
#include "variant/shader_uses.hpp"

namespace matiz::study {
namespace {

constexpr size_t kMostOtherViews = 3;

/// Where scalars lie in each buffer, and of which kind they are.
using ScalarPlaces = std::map<frame::BufferId, std::map<uint64_t, ir::ScalarKind>>;

ScalarPlaces shadingUniforms(const frame::Frame& frame, std::span<const std::string> fixed) {
  const auto isFixed = [&](const std::string& path) {
    // Shadertoy promises that iResolution is the target's size.
    return path == "iResolution" || variant::rewrite::isAmong(path, fixed);
  };
  ScalarPlaces places;
  for (const frame::Step& step : frame.steps) {
    for (const frame::ShaderUse& use : frame::shaderUses(frame, step)) {
      if (use.shader->entry().stage == ir::Stage::Vertex) continue;
      for (const variant::UniformField& uniform : variant::uniformFields(use)) {
        if (isFixed(uniform.field.path)) continue;
        for (const uint64_t offset : uniform.scalarOffsets()) {
          places[uniform.range.buffer][offset] = uniform.type->scalar;
        }
      }
    }
  }
  return places;
}

/// Floats move by up to `reach`, in part relative, and bools may flip. Counts stay as they are.
frame::Frame withMovedUniforms(frame::Frame frame, const ScalarPlaces& places, float reach) {
  std::minstd_rand random(static_cast<uint32_t>(reach * 1000));  // NOLINT(cert-msc51-cpp)
  const auto fraction = [&] { return static_cast<float>(random() % 1000) / 1000; };
  const auto move = [&](frame::BufferId buffer, uint64_t start, frame::SharedBytes& shared) {
    if (!shared || !places.contains(buffer)) return;
    frame::Bytes bytes = *shared;
    for (const auto& [offset, kind] : places.at(buffer)) {
      if (offset < start || offset - start + sizeof(float) > bytes.size()) continue;
      std::byte* at = &bytes[offset - start];
      if (kind == ir::ScalarKind::Bool && fraction() < reach) *at ^= std::byte{1};
      if (kind != ir::ScalarKind::Float) continue;
      float value = 0;
      std::memcpy(&value, at, sizeof value);
      value *= 1 + (reach * (fraction() - 0.5F));
      value += reach * fraction();
      std::memcpy(at, &value, sizeof value);
    }
    shared = frame::share(std::move(bytes));
  };
  for (const frame::BufferId id : frame.buffers.ids()) move(id, 0, frame.buffers[id].contents);
  for (frame::Step& step : frame.steps) {
    if (auto* write = std::get_if<frame::BufferWrite>(&step)) {
      move(write->buffer, write->offset, write->bytes);
    }
  }
  return frame;
}

}  // namespace

std::vector<Trial> trialsOf(const scene::Scene& scene, std::span<const std::string> fixedUniforms) {
  std::vector<Trial> trials;
  for (size_t i = 0; i < scene.views.size() && i <= kMostOtherViews; ++i) {
    trials.push_back({"in the view '" + scene.views[i].name + "'", scene.views[i].makeFrame()});
  }
  for (const scene::OtherGuess& guess : scene.otherGuesses) {
    using Kind = scene::OtherGuess::Kind;
    if (guess.kind == Kind::Sizes || (guess.kind == Kind::Values && !fixedUniforms.empty()))
      continue;
    trials.push_back({"with " + guess.description, guess.makeFrame()});
  }
  const ScalarPlaces places = shadingUniforms(scene.frame, fixedUniforms);
  if (places.empty()) return trials;
  trials.push_back(
      {"with the uniforms moved a little", withMovedUniforms(scene.frame, places, 0.1F)});
  trials.push_back({"with the uniforms moved far", withMovedUniforms(scene.frame, places, 1.5F)});
  return trials;
}

}  // namespace matiz::study
