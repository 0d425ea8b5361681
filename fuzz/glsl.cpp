#include "base/encoding.hpp"
#include "fuzz/target.hpp"
#include "glsl/reader.hpp"
#include "glsl/writer.hpp"
#include "wgsl/writer.hpp"

void matiz::fuzz::consume(const std::string& bytes) {
  const glsl::StageSource stage{{"a.glsl", decodeText(bytes).value_or("")}};
  const ir::Module module = glsl::read({&stage, 1}).module;
  wgsl::write(module);
  glsl::write(module);
}
