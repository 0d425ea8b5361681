#include "ir/layout.hpp"

#include "support/module_test.hpp"

namespace matiz::ir {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

class Layouts : public ModuleTest {
 protected:
  TypeId structOf(const std::vector<TypeId>& memberTypes) {
    std::vector<Member> members;
    members.reserve(memberTypes.size());
    for (const TypeId type : memberTypes) {
      members.push_back({std::string(1, static_cast<char>('a' + members.size())), type});
    }
    return types.addStruct("S", members);
  }

  Types& types = module.types;
};

TEST_F(Layouts, SizesAndAlignmentsOfWgsl) {
  const auto layout = [&](TypeId type) { return layoutOf(types, type, Packing::Wgsl); };
  EXPECT_THAT(layout(kVec3), FieldsAre(12, 16));
  EXPECT_THAT(layout(vectorType(ScalarKind::Half, 3)), FieldsAre(6, 8));
  EXPECT_THAT(layout(matrixType(3, 2)), FieldsAre(24, 8));
  EXPECT_THAT(layout(matrixType(2, 3)), FieldsAre(32, 16));
  EXPECT_THAT(layout(types.array(kFloat, 3)), FieldsAre(12, 4));
  EXPECT_THAT(layout(types.array(kVec3, 2)), FieldsAre(32, 16));
  EXPECT_THAT(layout(types.atomic(ScalarKind::Uint)), FieldsAre(4, 4));
}

TEST_F(Layouts, Std140RoundsAggregatesUpToSixteen) {
  const TypeId all = structOf(
      {kVec3, kFloat, kBool, matrixType(2, 2), types.array(kFloat, 2), structOf({kVec2}), kFloat});
  EXPECT_THAT(memberOffsets(types, all, Packing::Wgsl), ElementsAre(0, 12, 16, 24, 40, 48, 56));
  EXPECT_THAT(layoutOf(types, all, Packing::Wgsl), FieldsAre(64, 16));
  EXPECT_THAT(memberOffsets(types, all, Packing::Std140), ElementsAre(0, 12, 16, 32, 64, 96, 112));
  EXPECT_THAT(layoutOf(types, all, Packing::Std140), FieldsAre(128, 16));
}

TEST_F(Layouts, AttributesOverrideAMembersOwn) {
  const TypeId type = types.addStruct("S", {{.name = "a", .type = kFloat, .size = 12},
                                            {.name = "b", .type = kFloat},
                                            {.name = "c", .type = kFloat, .align = 32}});
  EXPECT_THAT(memberOffsets(types, type, Packing::Wgsl), ElementsAre(0, 12, 32));
  EXPECT_THAT(layoutOf(types, type, Packing::Wgsl), FieldsAre(64, 32));
}

TEST_F(Layouts, FieldsAreNamedAsGlNamesThem) {
  const TypeId mat2 = matrixType(2, 2);
  const TypeId light = structOf({types.array(kFloat, 2), mat2});
  const GlobalId lights = module.addGlobal("lights", {.type = types.array(light, 2),
                                                      .space = AddressSpace::Uniform,
                                                      .binding = {0, 3},
                                                      .packing = Packing::Std140,
                                                      .looseOffset = 16});
  EXPECT_THAT(fieldsOf(module, lights), ElementsAre(FieldsAre("lights[0].a", kFloat, 16, 2, 16, 0),
                                                    FieldsAre("lights[0].b", mat2, 48, 0, 0, 16),
                                                    FieldsAre("lights[1].a", kFloat, 80, 2, 16, 0),
                                                    FieldsAre("lights[1].b", mat2, 112, 0, 0, 16)));
  EXPECT_EQ(bufferSize(module, {0, 3}), 144U);
  EXPECT_THAT(freeBinding(module), FieldsAre(0, 4));
}

}  // namespace
}  // namespace matiz::ir
