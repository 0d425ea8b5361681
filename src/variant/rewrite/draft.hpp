#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "frame/frame.hpp"
#include "scene/scene.hpp"
#include "variant/rewrite/proposal.hpp"
#include "variant/rewrite/stage_text.hpp"

namespace matiz::variant::rewrite {

/// The stages that one or more pipelines run: a compute stage, or a vertex stage and perhaps a
/// fragment stage. It points into a Draft.
struct Program {
  const frame::Shader* vertex = nullptr;
  const frame::Shader* fragment = nullptr;
  const frame::Shader* compute = nullptr;
  std::vector<frame::RenderPipelineId> pipelines;
};

/// The input as far as it has been rewritten: its text, and frames that run just that text.
class Draft {
 public:
  /// `others` are the scene in other circumstances, with as many pipelines.
  explicit Draft(const scene::Scene& scene, std::vector<frame::Frame> others = {});

  /// The scene's own.
  const frame::Frame& frame() const { return frames_.front(); }
  /// The scene's own, and then the others.
  std::span<const frame::Frame> frames() const { return frames_; }

  std::vector<Program> programs() const;
  /// The first for each fragment and compute stage that has text.
  std::vector<Program> shadingPrograms() const;
  /// Those stages. They point into this.
  std::deque<StageText> shadingStages() const;
  /// Those that the frames have had, in order.
  const std::vector<scene::Adjustment>& adjustments() const { return adjustments_; }
  /// One frame of a program that goes on, and may yet read whatever this one writes.
  bool isExcerpt() const { return isExcerpt_; }
  /// Each stage's file, once.
  std::vector<SourceFile> files() const;

  /// Null for a stage that has no text: one that was assumed, or built from nodes.
  const SourceFile* fileOf(const frame::Shader& shader) const;
  /// That of the files which are read along with each of its program's stages.
  std::string commonTextOf(const frame::Shader& shader) const;
  bool isMainImage(const frame::Shader& shader) const;

  /// Edits the text, reads it again, and puts what it read in the frames. Edits that overlap or
  /// that no longer read are an input Error.
  Draft with(std::span<const Change* const> changes) const;
  /// Whether the text still reads after `change`.
  bool accepts(const Change& change) const;

 private:
  const scene::Origin* originOf(const ir::Module& module) const;
  void addOriginOf(const ir::Module& module);
  void readAgain(scene::Origin& origin);

  std::vector<frame::Frame> frames_;
  std::vector<scene::Origin> origins_;
  std::vector<scene::Adjustment> adjustments_;
  bool isExcerpt_;
};

/// What the vertex shader that a fragment shader gains is called.
std::string vertexFileFor(const std::string& fragmentFile);

/// `file` after those of `edits` that are for it, with its own kind of line ending.
std::string applyEdits(const SourceFile& file, std::span<const TextEdit> edits);

}  // namespace matiz::variant::rewrite
