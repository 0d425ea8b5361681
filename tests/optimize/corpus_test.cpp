// Real shaders have macros, includes and habits that random programs lack.

#include <algorithm>
#include <cstdlib>

#include "optimize/rewriting.hpp"
#include "scene/load.hpp"
#include "sim/simulate.hpp"
#include "support/errors.hpp"

namespace matiz::test {
namespace {

/// Interpolation rounds differently, which a hash can bring to light. The proof then refuses it.
bool interpolates(const Change& change) {
  return std::ranges::any_of(
      change.details, [](const std::string& detail) { return detail.starts_with("affine"); });
}

size_t applyEachRewrite(const Draft& before) {
  constexpr size_t kMostProposals = 8;
  size_t applied = 0;
  for (const variant::rewrite::Rewrite& rewrite : variant::rewrite::allRewrites()) {
    std::vector<Proposal> proposals =
        rewrite.propose(before, {.lowersMediump = true, .proposesAll = true});
    proposals.resize(std::min(proposals.size(), kMostProposals));
    for (const Proposal& proposal : proposals) {
      for (const Change& change : proposal.changes) {
        const Draft after = before.with(std::array{&change});
        ++applied;
        if (rewrite.isLossy || interpolates(change) || !before.frame().output) continue;
        EXPECT_GE(matchingShare(before.frame(), after.frame()), 0.99) << change.summary;
      }
    }
  }
  return applied;
}

TEST(Corpus, ReadsAndKeepsItsImageAfterEachRewrite) {
  const char* corpus = std::getenv("MATIZ_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "MATIZ_CORPUS is not set";
  size_t applied = 0;
  for (const char* folder : {"/shadertoy", "/three", "/glsl", "/glmark2", "/wgsl"}) {
    for (const std::vector<std::string>& paths : scene::listShaders(corpus + std::string(folder))) {
      SCOPED_TRACE(paths.back());
      std::optional<Draft> draft;
      // Lone vertex shaders do not load, and guesses can make a loop endless.
      const std::string refusal = errorFrom([&] {
        draft.emplace(scene::loadScene(paths, {.size = {{16, 16}}}));
        sim::simulate(draft->frame(), {.counts = false, .stepLimit = 2'000'000});
      });
      if (refusal.empty()) {
        EXPECT_EQ(errorFrom([&] { applied += applyEachRewrite(*draft); }), "");
      }
    }
  }
  EXPECT_GT(applied, 800U);
}

}  // namespace
}  // namespace matiz::test
