// Each exact rewrite, wherever it can go, with neither the proof nor the clock to stop it.

#include <map>

#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "optimize/rewriting.hpp"
#include "support/graphs/random_program.hpp"

namespace matiz::test {
namespace {

constexpr uint32_t kSeeds = 64;
constexpr uint32_t kStatements = 10;
/// Of one rewrite in one program.
constexpr size_t kMostChanges = 6;

/// A random program as text, with a varying that nothing reads and a depth write that is idle.
Draft randomDraft(uint32_t seed, tsl::Language language) {
  const tsl::Shader shader = tsl::build(randomProgram(seed, kStatements), {.language = language});
  scene::Options options{.size = frame::Extent{16, 16}};
  for (const auto& [name, values] : shader.defaults.values)
    options.uniforms.push_back({name, values});
  if (language == tsl::Language::Wgsl) return draftOf({{"test.wgsl", shader.wgsl}}, options);
  const auto addToMain = [](std::string text, const std::string& declaration,
                            const std::string& statement) {
    const std::string start = "void main() {\n";
    return text.replace(text.find(start), start.size(), declaration + start + statement);
  };
  return draftOf(
      {{"test.vert",
        addToMain(shader.vertex, "out float vSpare;\n", "vSpare = sin(float(gl_VertexID));\n")},
       {"test.frag", addToMain(shader.fragment, "", "gl_FragDepth = gl_FragCoord.z;\n")}},
      options);
}

std::vector<std::string> uniformsOf(const frame::Shader& shader) {
  std::vector<std::string> paths;
  for (const ir::GlobalId id : ir::usedGlobals(*shader.module, shader.entry().function)) {
    if ((*shader.module)[id].space != ir::AddressSpace::Uniform) continue;
    for (const ir::Field& field : ir::fieldsOf(*shader.module, id)) paths.push_back(field.path);
  }
  return paths;
}

TEST(RandomPrograms, KeepTheirImageUnderEachExactRewrite) {
  std::map<std::string_view, int> applied;
  for (uint32_t seed = 1; seed <= kSeeds; ++seed) {
    const Draft before =
        randomDraft(seed, seed % 2 == 0 ? tsl::Language::Wgsl : tsl::Language::Glsl);
    const Settings settings{.fixedUniforms = uniformsOf(*before.programs()[0].fragment),
                            .proposesAll = true};
    for (const variant::rewrite::Rewrite& rewrite : variant::rewrite::allRewrites()) {
      if (rewrite.isLossy) continue;
      size_t changes = 0;
      for (const Proposal& proposal : rewrite.propose(before, settings)) {
        for (const Change& change : proposal.changes) {
          if (++changes > kMostChanges) break;
          SCOPED_TRACE(testing::Message()
                       << "seed " << seed << ", " << rewrite.kind << ": " << change.summary);
          EXPECT_NO_THROW(EXPECT_TRUE(haveSameImage(before, before.with(std::array{&change}))));
          ++applied[rewrite.kind];
        }
      }
    }
  }
  for (const char* kind :
       {"fix-uniforms", "idle-depth", "unused-varyings", "hoist", "branch", "select"}) {
    EXPECT_GE(applied[kind], 4) << kind;
  }
}

TEST(RandomPrograms, KeepTheirImageWhenTheBuilderOptimizes) {
  int changed = 0;
  for (uint32_t seed = 1; seed <= kSeeds; ++seed) {
    const tsl::RenderProgram program = randomProgram(seed, kStatements);
    const tsl::Shader plain = tsl::build(program);
    const tsl::Shader optimized = tsl::build(program, {.optimize = true});
    scene::Options options{.size = frame::Extent{16, 16}};
    for (const auto& [name, values] : plain.defaults.values)
      options.uniforms.push_back({name, values});
    EXPECT_TRUE(haveSameImage(draftOf({{"a.wgsl", plain.wgsl}}, options),
                              draftOf({{"a.wgsl", optimized.wgsl}}, options)))
        << "seed " << seed;
    changed += plain.wgsl != optimized.wgsl ? 1 : 0;
  }
  EXPECT_GE(changed, 4);
}

}  // namespace
}  // namespace matiz::test
