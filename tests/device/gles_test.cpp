#include <gmock/gmock.h>

#include "matiz/error.hpp"
#include "support/frames/shared_device.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::device {
namespace {

class Gles : public test::BackendTest {
 protected:
  static void expectRefusal(const frame::Frame& frame, const std::string& what) {
    try {
      device().load(frame);
      ADD_FAILURE() << "it took " << what;
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), Error::Kind::Input);
      EXPECT_THAT(error.what(), testing::HasSubstr(what));
      EXPECT_THAT(error.what(), testing::HasSubstr("--backend webgpu"));
    }
  }
};
MATIZ_ON_BACKENDS(Gles, Backend::Gles);

TEST_P(Gles, RefusesComputeByName) {
  test::Sketch sketch({1, 1});
  sketch.addIncrement(sketch.addBuffer<uint32_t>({0}), 1);
  expectRefusal(sketch.frame, "compute passes, such as 'pass 2'");
}

TEST_P(Gles, RefusesAnInstanceIndexThatItWouldGetWrong) {
  test::Sketch sketch({1, 1});
  sketch.addDraw("void main() {}", "void main() { gl_Position = vec4(gl_InstanceID); }");
  sketch.draw().firstInstance = 1;
  expectRefusal(sketch.frame, "an instance index that does not start at 0");
}

}  // namespace
}  // namespace matiz::device
