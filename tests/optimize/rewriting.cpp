#include "optimize/rewriting.hpp"

#include <algorithm>

#include "scene/load.hpp"
#include "sim/simulate.hpp"

namespace matiz::test {

scene::Scene sceneOfFiles(std::vector<SourceFile> files, scene::Options options) {
  if (!options.size) options.size = {32, 32};
  return scene::makeScene(scene::readSources(scene::Origin{std::move(files), options.source}),
                          options);
}

Draft draftOf(std::vector<SourceFile> files, scene::Options options) {
  return Draft(sceneOfFiles(std::move(files), std::move(options)));
}

Draft draftOfMainImage(const std::string& body, const std::string& before) {
  return draftOf(
      {{"test.glsl", before + "void mainImage(out vec4 color, vec2 p) {\n" + body + "}\n"}},
      {.size = frame::Extent{128, 128}, .time = 1.3});
}

std::vector<Proposal> propose(std::string_view kind, const Draft& draft, const Settings& settings) {
  const auto all = variant::rewrite::allRewrites();
  return std::ranges::find(all, kind, &variant::rewrite::Rewrite::kind)->propose(draft, settings);
}

Draft rewritten(std::string_view kind, const Draft& draft, const Settings& settings) {
  const std::vector<Proposal> proposals = propose(kind, draft, settings);
  std::vector<const Change*> changes;
  for (const Proposal& proposal : proposals) {
    if (!proposal.changes.empty()) changes.push_back(proposal.changes.data());
  }
  EXPECT_FALSE(changes.empty()) << kind << " proposes nothing";
  return draft.with(changes);
}

std::string refusalOf(std::string_view kind, const Draft& draft, const Settings& settings) {
  std::string refusals;
  for (const Proposal& proposal : propose(kind, draft, settings)) {
    for (const Change& change : proposal.changes) ADD_FAILURE() << change.summary;
    refusals += proposal.refusal;
  }
  return refusals;
}

std::string textOf(const Draft& draft, std::string_view extension) {
  std::string text;
  for (const SourceFile& file : draft.files()) {
    if (file.name.ends_with(extension)) text = file.text;
  }
  return text;
}

double matchingShare(const frame::Frame& before, const frame::Frame& after) {
  const auto pictureOf = [](const frame::Frame& frame) {
    return sim::simulate(frame, {.counts = false}).memory.read(frame.output, 0);
  };
  return frame::matchingShare(pictureOf(before), pictureOf(after));
}

testing::AssertionResult haveSameImage(const Draft& before, const Draft& after) {
  const double share = matchingShare(before.frame(), after.frame());
  if (share >= 0.999) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "only " << share << " of the image stays:\n"
                                     << textOf(after);
}

sim::PassCounts countsOf(const Draft& draft, size_t pass) {
  return sim::simulate(draft.frame()).counts.passes.at(pass);
}

double workOf(const Draft& draft) {
  double work = 0;
  for (const sim::ShaderCounts& shader : countsOf(draft).shaders) {
    work += static_cast<double>(shader.operations + shader.lostOperations);
  }
  return work;
}

}  // namespace matiz::test
