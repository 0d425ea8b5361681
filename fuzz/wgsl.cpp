#include "base/encoding.hpp"
#include "fuzz/target.hpp"
#include "glsl/writer.hpp"
#include "wgsl/reader.hpp"
#include "wgsl/writer.hpp"

void matiz::fuzz::consume(const std::string& bytes) {
  const SourceFile file{"a.wgsl", decodeText(bytes).value_or("")};
  ir::Module module = wgsl::read({&file, 1});
  wgsl::write(module);
  if (module.entryPoints.empty()) return;
  module.entryPoints = {module.entryPoints.back()};
  glsl::write(module);
}
