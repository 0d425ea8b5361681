#pragma once

#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "study/check/check.hpp"
#include "study/check/stage.hpp"

namespace matiz::study::check {

struct Pass {
  Pass(const frame::Frame& frame, const PassCount& count);

  const std::string& name() const { return count.counts.name; }
  const sim::WorkCounts& work() const { return count.counts.work; }
  /// The stage of that kind that did the most, among those with source text. Null if there is none.
  const Stage* dearest(ir::Stage kind) const;

  Cost operations(double amount) const;
  Cost fragments(double amount) const;
  Cost bytes(double amount) const;
  /// Of the kind that `stage` runs as.
  Cost invocations(const Stage& stage, double amount) const;

  const PassCount& count;
  const frame::RenderPass* render = nullptr;
  std::vector<Call> calls;
  std::deque<Stage> stages;
};

/// A place in a stage's source, or nowhere.
struct Site {
  Site() = default;
  Site(const Stage& stage, ir::ValueId id) : Site(stage, stage.module[id].span) {}
  Site(const Stage& stage, const Span& span)
      : sources(&stage.module.sources), range(stage.hasSource ? span.expansion : Range{}) {}
  /// Where its entry point is declared. `stage` may be null.
  static Site entryOf(const Stage* stage);

  const SourceMap* sources = nullptr;
  Range range;
};

/// What a rule says. Inspection::add makes a Finding of it.
struct Claim {
  Severity severity = Severity::Warning;
  Site site;
  std::string message;
  std::string fix;
  Cost cost;
  std::vector<Note> related;
  /// The guess that it rests on, if any, which makes it a note.
  const scene::Assumption* guess = nullptr;
  /// Tells apart claims of one code at one line. Of the others, only the gravest stays.
  std::string subject;
};

/// One run of the rules over a scene.
class Inspection {
 public:
  Inspection(const scene::Scene& scene, const Count& count);

  void add(const Code& code, const Pass& pass, Claim claim);
  std::vector<Finding> findings() &&;

  const scene::Scene& scene;
  const frame::Frame& frame;
  const sim::DeviceProfile& profile;
  std::deque<Pass> passes;

 private:
  using Key = std::tuple<std::string, uint32_t, std::string_view, std::string>;

  bool isMinor(const Pass& pass) const;

  std::map<Key, Finding> found_;
};

}  // namespace matiz::study::check
