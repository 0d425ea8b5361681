// Options as users type them, and files of uniforms.

#include "fuzz/target.hpp"
#include "scene/parse.hpp"
#include "scene/uniform_file.hpp"

void matiz::fuzz::consume(const std::string& bytes) {
  using namespace scene;
  const std::string text = bytes.empty() ? "" : bytes.substr(1);
  switch (bytes[0]) {
    case 'b': parseBufferSetting(text); break;
    case 'c': parseByteCount(text); break;
    case 'd': parseDefine(text); break;
    case 's': parseSize(text); break;
    case 't': parseTextureSetting(text); break;
    case 'u': parseUniformSetting(text); break;
    case 'w': parseWorkgroups(text); break;
    default: readUniformFile(asFile("uniforms.json", bytes));
  }
}
