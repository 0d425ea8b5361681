#include "frame/usage.hpp"

#include <gmock/gmock.h>

#include "frame/passes.hpp"
#include "frame/slots.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::frame {
namespace {

using enum ir::TextureFormat;
using test::Sketch;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Usage, LeavesOutBindingsThatNoShaderUses) {
  Sketch sketch({1, 1});
  const TextureId read = sketch.addTexture(R8Unorm, {1}, {1});
  sketch.fill("texture(a, vec2(0))", "uniform sampler2D a, b;");
  sketch.bindTexture("a", {read});
  sketch.bindTexture("b", {sketch.addTexture(R8Unorm, {1}, {1})});
  EXPECT_THAT(usageOf(sketch.frame, sketch.frame.steps[0]).textures,
              ElementsAre(Use<Texture>{sketch.frame.output, Role::Attachment, false, true, true},
                          Use<Texture>{read, Role::Sampled, true}));
  EXPECT_THAT(writtenResources(sketch.frame).textures, ElementsAre(sketch.frame.output));
}

TEST(Usage, CarriesATargetOnlyIfItIsLoadedBeforeItIsCleared) {
  Sketch sketch({1, 1});
  sketch.addPass(sketch.frame.output).colors[0].load = LoadOp::Load;
  EXPECT_THAT(carriedResources(sketch.frame).textures, IsEmpty());
  std::swap(sketch.frame.steps[0], sketch.frame.steps[1]);
  EXPECT_THAT(carriedResources(sketch.frame).textures, ElementsAre(sketch.frame.output));
}

TEST(Usage, CarriesABufferUnlessAllOfItIsWrittenFirst) {
  Sketch sketch({1, 1});
  const BufferId buffer = sketch.addBuffer<uint32_t>({1, 2});
  sketch.addIncrement(buffer, 2);
  sketch.frame.steps[0] = BufferWrite{buffer, 0, test::bytesOf<uint32_t>({5})};
  EXPECT_THAT(carriedResources(sketch.frame).buffers, ElementsAre(buffer));
  sketch.frame.steps[0] = BufferWrite{buffer, 0, test::bytesOf<uint32_t>({5, 6})};
  EXPECT_THAT(carriedResources(sketch.frame).buffers, IsEmpty());
}

TEST(Slots, FollowATextureAndItsSamplerThroughCalls) {
  Sketch sketch({1, 1});
  sketch.fill("outer(a) + texelFetch(b, ivec2(0), 0)", R"(
      uniform sampler2D a, b;
      vec4 inner(sampler2D s) { return texture(s, vec2(0)); }
      vec4 outer(sampler2D s) { return inner(s); })");
  std::map<ir::BindingPoint, std::vector<ir::BindingPoint>> samplers;
  for (const Slot& slot : slotsOf(sketch.pipeline())) samplers[slot.point] = slot.samplers;
  EXPECT_THAT((samplers.at({0, 1})), ElementsAre(ir::BindingPoint{0, 2}));
  EXPECT_THAT((samplers.at({0, 3})), IsEmpty());
}

TEST(Passes, AreNumberedWithoutTheCopiesBetweenThem) {
  Frame frame;
  frame.steps = {RenderPass{.name = "shadow"}, BufferCopy{}, ComputePass{}};
  EXPECT_THAT(passSteps(frame), ElementsAre(0, 2));
  EXPECT_EQ(passName(frame, 0), "shadow");
  EXPECT_EQ(passName(frame, 2), "pass 2");
}

}  // namespace
}  // namespace matiz::frame
