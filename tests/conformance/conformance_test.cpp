// Runs dEQP's shader cases on each back end. tests/glsl has those that must be refused.
//
// MATIZ_CONFORMANCE, where set, is the start of the names of the cases to run.

#include <cstdlib>
#include <map>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "conformance/case_frame.hpp"
#include "support/errors.hpp"
#include "support/frames/shared_device.hpp"

namespace matiz::test::conformance {
namespace {

constexpr size_t kCasesPerBatch = 32;

/// Each driver compile is used for a few pixels, so Mesa's time is better not spent optimising.
[[maybe_unused]] const int kUnoptimized = setenv("GALLIVM_PERF", "nopt", 0);

std::vector<Case> chosenCases() {
  const char* prefix = std::getenv("MATIZ_CONFORMANCE");
  std::vector<Case> cases = loadCases();
  std::erase_if(cases, [&](const Case& item) {
    return !item.mustBuild() || !item.name.starts_with(prefix == nullptr ? "" : prefix);
  });
  return cases;
}

class Conformance : public BackendTest {
 protected:
  /// Where one case of a batch cannot be loaded, each is tried alone.
  void run(std::span<const Case> cases) {
    std::vector<frame::Frame> frames;
    std::vector<std::unique_ptr<device::LoadedFrame>> loaded;
    const std::string error = errorFrom([&] {
      for (const Case& item : cases) frames.push_back(frameOf(item));
      loaded = device().loadAll(frames);
    });
    for (size_t i = 0; i < cases.size(); ++i) {
      if (error.empty()) {
        if (cases[i].checksOutputs) check(cases[i], *loaded[i], frames[i].output);
      } else if (cases.size() == 1) {
        failures[cases[i].name] = error;
      } else {
        run(cases.subspan(i, 1));
      }
    }
  }

  std::map<std::string, std::string> failures;

 private:
  void check(const Case& item, device::LoadedFrame& loaded, frame::TextureId output) {
    loaded.run();
    const frame::Image image = loaded.read(output, 0);
    for (uint32_t draw = 0; draw < item.drawCount; ++draw) {
      if (image.at(draw, 0) == frame::Texel{1, 1, 1, 1}) continue;
      failures[item.name] += fmt::format("draw {} is wrong. ", draw);
    }
  }
};
MATIZ_ON_EACH_BACKEND(Conformance);

TEST_P(Conformance, CasesGiveTheirValues) {
  const std::vector<Case> cases = chosenCases();
  if (cases.empty()) GTEST_SKIP() << "MATIZ_TESTDATA is not set, or no case has that name";
  for (size_t first = 0; first < cases.size(); first += kCasesPerBatch) {
    run(std::span(cases).subspan(first, std::min(kCasesPerBatch, cases.size() - first)));
  }
  for (const auto& [name, why] : failures) ADD_FAILURE() << name << ": " << why;
  fmt::print("{}: {} of {} programs pass; {} have values to check\n", name(GetParam()),
             cases.size() - failures.size(), cases.size(),
             std::ranges::count(cases, true, &Case::checksOutputs));
}

TEST_P(Conformance, AWrongValueIsNoticed) {
  const std::vector<Case> cases = parseCases(R"(
    case sum
      version 300 es
      values {
        input vec2 in0 = [ vec2(1.0, 2.0) | vec2(3.0, 4.0) ];
        uniform int more = [ 1 | 2 ];
        output float out0 = [ 4.0 | 10.0 ];
      }
      both ""
        #version 300 es
        precision highp float;
        ${DECLARATIONS}
        void main() {
          ${SETUP}
          out0 = in0.x + in0.y + float(more);
          ${OUTPUT}
        }
      ""
    end)",
                                             "own");
  run(cases);
  ASSERT_EQ(failures.size(), 2);
  for (const auto& [name, why] : failures) EXPECT_EQ(why, "draw 1 is wrong. ") << name;
}

}  // namespace
}  // namespace matiz::test::conformance
