// Every corpus shader with a fragment stage gives one picture: on WebGPU, on GLES, and after our
// own GLSL and WGSL have been read back.

#include <cstdlib>
#include <map>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "frame/passes.hpp"
#include "glsl/writer.hpp"
#include "images/read_back.hpp"
#include "ir/rewrite.hpp"
#include "ir/walk.hpp"
#include "scene/load.hpp"
#include "support/errors.hpp"
#include "support/frames/shared_device.hpp"
#include "support/glslang.hpp"
#include "support/tint.hpp"
#include "wgsl/writer.hpp"

namespace matiz::test {
namespace {

constexpr double kAcrossBackends = 0.99;
constexpr double kOnOneBackend = 0.999;

struct CorpusFolder {
  std::string_view name;
  size_t leastPictures;  ///< That must be compared, and be more than one colour.
};

constexpr CorpusFolder kFolders[] = {
    {"shadertoy", 60}, {"glsl", 27}, {"glmark2", 13}, {"three", 48}, {"wgsl", 15}};

/// The two APIs count rows from opposite ends, and a driver is not quite symmetrical.
enum class Cause : uint8_t {
  MipLevel,     ///< A quad's level comes from its top row in one, and its bottom row in the other.
  Derivatives,  ///< The same, where the shader takes them itself.
  Filtering,    ///< Texels of 8 bits blend with another rounding, which the shader magnifies.
  Interpolation,  ///< A varying differs in its last bit, and feeds a hash or an exact threshold.
  Arithmetic,     ///< The same for a value that the driver's GLSL and SPIR-V paths compute.
  Edges,  ///< A level edge through pixel centres belongs to the row above in one, and below in the
          ///< other.
};

constexpr Cause kCauses[] = {Cause::MipLevel,      Cause::Derivatives, Cause::Filtering,
                             Cause::Interpolation, Cause::Arithmetic,  Cause::Edges};

const std::map<std::string, Cause> kExceptions = {
    {"gtk-glowingstars", Cause::Derivatives}, {"saver-flaringtype4", Cause::MipLevel},
    {"saver-flaringtype5", Cause::MipLevel},  {"saver-noiseanimelectric", Cause::MipLevel},
    {"saver-noiseanimflow", Cause::MipLevel}, {"saver-noiseanimlava", Cause::MipLevel},
    {"viz-audioreaktive", Cause::MipLevel},   {"viz-circlewave", Cause::MipLevel},
    {"viz-circuits", Cause::MipLevel},        {"viz-discotunnel", Cause::MipLevel},
    {"viz-ledspectrum", Cause::MipLevel},     {"saver-vectorfield", Cause::Filtering},
    {"SMAAWeightsShader", Cause::Filtering},  {"FilmShader", Cause::Interpolation},
    {"HalftoneShader", Cause::Interpolation}, {"SAOShader", Cause::Interpolation},
    {"paper-heatmap", Cause::Interpolation},  {"chartgpu-pie", Cause::Derivatives},
    {"chartgpu-scatter", Cause::Derivatives}, {"chartgpu-bar", Cause::Edges},
    {"viz-coloredbars", Cause::Arithmetic},
};

template <class Replace>
void changeFragments(frame::Frame& frame, const Replace& replace) {
  for (frame::RenderPipeline& pipeline : frame.renderPipelines) {
    const auto module = std::make_shared<ir::Module>(*pipeline.fragment->module);
    for (const ir::FunctionId function :
         ir::reachableFunctions(*module, pipeline.fragment->entry().function)) {
      ir::rewrite(*module, (*module)[function].body,
                  [&](const ir::Builder& builder, ir::ValueId id) {
                    return replace(builder, id, (*module)[id]);
                  });
    }
    pipeline.fragment->module = module;
  }
}

ir::ValueId fixDerivative(const ir::Builder& builder, ir::ValueId id,
                          const ir::Instruction& value) {
  const bool isDerivative =
      value.op == ir::Op::Ddx || value.op == ir::Op::Ddy || value.op == ir::Op::Fwidth;
  return isDerivative ? builder.number(value.type, 0.01) : builder.keep(id);
}

/// Rounds to multiples of 1 / `steps`, at thresholds that no pixel's centre is likely to meet.
ir::ValueId rounded(const ir::Builder& builder, ir::ValueId id, double steps) {
  const auto with = [&](ir::Op op, ir::ValueId left, double right) {
    return builder.op(op, {left, builder.number(builder.module()[id].type, right)});
  };
  const ir::ValueId scaled = with(ir::Op::Add, with(ir::Op::Multiply, id, steps), 0.4321);
  const ir::ValueId whole = builder.op(ir::Op::Floor, {scaled});
  return with(ir::Op::Multiply, with(ir::Op::Add, whole, 0.125), 1 / steps);
}

ir::ValueId roundAngle(const ir::Builder& builder, ir::ValueId id, const ir::Instruction& value) {
  if (value.op != ir::Op::Sin) return builder.keep(id);
  return builder.op(ir::Op::Sin, {rounded(builder, value.operands[0], 16)});
}

ir::ValueId roundVarying(const ir::Builder& builder, ir::ValueId id, const ir::Instruction& value) {
  const ir::Module& module = builder.module();
  builder.keep(id);
  if (value.op != ir::Op::Load || module[value.type].scalar != ir::ScalarKind::Float ||
      module.typeOf(value.operands[0]).space != ir::AddressSpace::Input) {
    return id;
  }
  return rounded(builder, id, 1024);
}

/// The frame without that cause of a difference, or those listed before it.
frame::Frame without(Cause cause, frame::Frame frame) {
  for (frame::Sampler& sampler : frame.samplers) sampler.maxLevel = 0;
  if (cause >= Cause::Derivatives) changeFragments(frame, fixDerivative);
  for (frame::Texture& texture : frame.textures) {
    if (cause < Cause::Filtering || texture.contents.empty() || frame::isDepth(texture.format))
      continue;
    constexpr ir::TextureFormat kFloats = ir::TextureFormat::RGBA32Float;
    for (frame::SharedBytes& level : texture.contents) {
      level = frame::share(frame::convertTexels(*level, texture.format, kFloats));
    }
    texture.format = kFloats;
  }
  if (cause >= Cause::Interpolation) changeFragments(frame, roundVarying);
  if (cause >= Cause::Arithmetic) changeFragments(frame, roundAngle);
  if (cause >= Cause::Edges) {
    for (frame::Draw& draw : std::get<frame::RenderPass>(frame.steps.back()).draws)
      draw.viewport = {0, 0, 128, 64};
  }
  return frame;
}

bool isOneColor(const frame::Image& image) {
  const size_t bytes = ir::info(image.format).bytes;
  return std::equal(image.bytes.begin() + bytes, image.bytes.end(), image.bytes.begin());
}

class Corpus : public testing::TestWithParam<CorpusFolder> {
 protected:
  void SetUp() override {
    if (std::getenv("MATIZ_CORPUS") == nullptr) GTEST_SKIP() << "MATIZ_CORPUS is not set";
    if (webGpu_ == nullptr || gles_ == nullptr) GTEST_SKIP() << "a back end has no device";
  }

  static std::string folder() {
    return fmt::format("{}/{}", std::getenv("MATIZ_CORPUS"), GetParam().name);
  }

  void compare(const std::vector<std::string>& paths) {
    scene::Options options{.size = frame::Extent{128, 72}, .time = 3.1};
    options.source.includeFolders = {folder() + "/chunks"};
    const scene::Sources sources = scene::readSources(paths, options.source);
    if (sources.module.findEntryPoint(ir::Stage::Fragment) == nullptr) return;
    ++shaders;
    const frame::Frame frame = scene::makeScene(sources, options).frame;
    const frame::Image onWebGpu = renderOn(*webGpu_, frame);
    EXPECT_GE(matchingShare(onWebGpu, renderOn(*webGpu_, readBackFromWgsl(frame))), kOnOneBackend);
    frame::Image onGles;
    const std::string refusal = errorFrom([&] { onGles = renderOn(*gles_, frame); });
    if (!refusal.empty()) {
      EXPECT_THAT(refusal, testing::HasSubstr("GLSL ES 3.00 has no"));
      ++inexpressible;
      return;
    }
    if (matchingShare(onWebGpu, onGles) < kAcrossBackends) {
      explain(sources.name, frame);
    } else if (kExceptions.contains(sources.name)) {
      fmt::print("{} is listed as an exception, but agrees here\n", sources.name);
    }
    if (!isOneColor(onWebGpu)) ++pictures;
    EXPECT_GE(matchingShare(onGles, renderOn(*gles_, readBackFromGlsl(frame))), kOnOneBackend);
  }

  size_t shaders = 0;
  size_t inexpressible = 0;
  size_t pictures = 0;

 private:
  /// An exception must be listed, and must agree once its cause is taken away.
  void explain(const std::string& name, const frame::Frame& frame) const {
    const auto agreesWithout = [&](Cause cause) {
      const frame::Frame plain = without(cause, frame);
      return matchingShare(renderOn(*webGpu_, plain), renderOn(*gles_, plain)) >= kAcrossBackends;
    };
    const auto listed = kExceptions.find(name);
    if (listed != kExceptions.end() && agreesWithout(listed->second)) return;
    const auto* found = std::ranges::find_if(kCauses, agreesWithout);
    ADD_FAILURE() << name << " differs between the back ends, "
                  << (found == std::end(kCauses) ? "for no known cause"
                                                 : fmt::format("for cause {}", found - kCauses));
  }

  device::Device* webGpu_ = sharedDevice(device::Backend::WebGpu);
  device::Device* gles_ = sharedDevice(device::Backend::Gles);
};
INSTANTIATE_TEST_SUITE_P(, Corpus, testing::ValuesIn(kFolders),
                         [](const auto& test) { return std::string(test.param.name); });

TEST_P(Corpus, GivesOnePicture) {
  for (const std::vector<std::string>& paths : scene::listShaders(folder())) {
    SCOPED_TRACE(paths.back());
    EXPECT_EQ(errorFrom([&] { compare(paths); }), "");
  }
  fmt::print("{}: {} shaders, {} that GLSL cannot express, {} compared and not blank\n",
             GetParam().name, shaders, inexpressible, pictures);
  EXPECT_GE(pictures, GetParam().leastPictures);
}

TEST(ThreeCorpus, PassesTintAndGlslang) {
  const char* corpus = std::getenv("MATIZ_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "MATIZ_CORPUS is not set";
  if (!hasTint() || !hasGlslang()) GTEST_SKIP() << "a judge is not installed";
  std::vector<std::string> modules;
  std::vector<GlslStage> stages;
  for (const std::vector<std::string>& paths :
       scene::listShaders(fmt::format("{}/three", corpus))) {
    const ir::Module module = scene::readSources(paths).module;
    modules.push_back(wgsl::write(module).text);
    const glsl::Output output = glsl::write(module);
    stages.insert(stages.end(),
                  {{Stage::Vertex, output.vertex}, {Stage::Fragment, output.fragment}});
  }
  ASSERT_FALSE(modules.empty());
  EXPECT_THAT(tintErrors(modules), testing::Each(""));
  EXPECT_THAT(glslangErrors(stages), testing::Each(""));
}

}  // namespace
}  // namespace matiz::test
