#include "compiler/recognize.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/words.hpp"

namespace matiz::compiler {
namespace {

namespace fs = std::filesystem;

struct StageExtensions {
  std::string_view vertex;
  std::string_view fragment;
};

constexpr std::array<StageExtensions, 10> kStageExtensions{{
    {".vert", ".frag"},
    {".vs", ".fs"},
    {".vsh", ".fsh"},
    {".glslv", ".glslf"},
    {".vert.glsl", ".frag.glsl"},
    {".vs.glsl", ".fs.glsl"},
    {".vertex.glsl", ".fragment.glsl"},
    {".vert.wgsl", ".frag.wgsl"},
    {".vs.wgsl", ".fs.wgsl"},
    {".vertex.wgsl", ".fragment.wgsl"},
}};

}  // namespace

FileName parseFileName(const std::string& path) {
  if (path == kStandardInput) return {"stdin"};
  const std::string lower = lowerCase(path);
  for (const auto& [vertex, fragment] : kStageExtensions) {
    const bool isVertex = lower.ends_with(vertex);
    if (!isVertex && !lower.ends_with(fragment)) continue;
    const std::string base = path.substr(0, path.size() - (isVertex ? vertex : fragment).size());
    return {fs::path(base).filename().string(), isVertex ? ir::Stage::Vertex : ir::Stage::Fragment,
            base, std::string(isVertex ? fragment : vertex)};
  }
  return {fs::path(path).stem().string()};
}

std::string extensionOf(const std::string& path) {
  return lowerCase(fs::path(path).extension().string());
}

/// Outside its comments, GLSL has no `@`.
bool isWgsl(const SourceFile& file) {
  const std::string extension = extensionOf(file.name);
  if (extension == ".wgsl" || extension == ".glsl") return extension == ".wgsl";
  const std::string_view text = file.text;
  for (size_t at = text.find_first_of("/@"); at != text.npos; at = text.find_first_of("/@", at)) {
    const std::string_view rest = text.substr(at++);
    if (rest.starts_with("@vertex") || rest.starts_with("@fragment") ||
        rest.starts_with("@compute"))
      return true;
    if (rest.starts_with("//")) at = text.find('\n', at);
    if (rest.starts_with("/*")) at = std::min(text.find("*/", at + 1), text.size()) + 2;
  }
  return false;
}

void requireOneLanguage(const SourceFile& a, const SourceFile& b) {
  if (isWgsl(a) == isWgsl(b)) return;
  throw inputError("one of '{}' and '{}' is WGSL and the other GLSL; give both in one language",
                   a.name, b.name);
}

}  // namespace matiz::compiler
