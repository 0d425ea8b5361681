#pragma once

#include <optional>
#include <string>

#include "support/frames/shared_device.hpp"
#include "support/gles_reference.hpp"

namespace matiz::test {

/// Draws one shader twice: through all of Matiz, and untouched on the GLES driver.
class PictureTest : public BackendTest {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Returns the path of a new file that lasts as long as the test.
  std::string writeFile(const std::string& name, std::string bytes) const;

  /// The shader at `path`, given the size, uniforms and textures of `draw`.
  frame::Image renderWithMatiz(const std::string& path, const GlesDraw& draw,
                               std::optional<double> time = {}) const;

 private:
  std::string folder_;
};

}  // namespace matiz::test
