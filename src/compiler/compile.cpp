#include "matiz/compile.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "compiler/recognize.hpp"
#include "glsl/reader.hpp"
#include "glsl/writer.hpp"
#include "transform/add_fullscreen_vertex.hpp"
#include "wgsl/reader.hpp"
#include "wgsl/writer.hpp"

namespace matiz {
namespace {

SourceFile decodeSource(const std::string& name, std::string_view bytes) {
  if (bytes.size() > limits::kSourceBytes) {
    throw inputError("'{}' is larger than {} MiB", name, limits::kSourceBytes >> 20);
  }
  std::optional<std::string> text = decodeText(bytes);
  if (!text) throw inputError("'{}' is not text", name);
  return {name, std::move(*text)};
}

ir::Module readGlsl(std::span<const SourceFile> files, const CompileOptions& options) {
  std::vector<glsl::StageSource> stages;
  for (const SourceFile& file : files) {
    stages.push_back({file, compiler::parseFileName(file.name).stage});
  }
  glsl::ReadOptions readOptions;
  for (const auto& [name, value] : options.defines) readOptions.defines.push_back({name, value});
  readOptions.resolveInclude = [&](const glsl::Include& include) -> std::optional<SourceFile> {
    const auto text = options.include ? options.include(include.name) : std::nullopt;
    if (!text) return {};
    return decodeSource(std::string(include.name), *text);
  };
  glsl::Program program = glsl::read(stages, readOptions);
  ir::Module& module = program.module;
  if (program.isMainImage && module.findEntryPoint(ir::Stage::Vertex) == nullptr) {
    transform::addFullscreenVertex(module, *module.findEntryPoint(ir::Stage::Fragment));
  }
  return std::move(module);
}

void keepOnly(std::vector<ir::EntryPoint>& entryPoints, std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (std::ranges::count(entryPoints, name, &ir::EntryPoint::name) == 0) {
      throw inputError("the shader has no entry point '{}'", name);
    }
  }
  std::erase_if(entryPoints, [&](const ir::EntryPoint& entry) {
    return std::ranges::count(names, entry.name) == 0;
  });
}

ir::Module readModule(const std::vector<ShaderSource>& sources, const CompileOptions& options) {
  if (sources.empty() || sources.size() > 2) {
    throw inputError("{} sources were given; give one shader, or a vertex and a fragment shader",
                     sources.size());
  }
  std::vector<SourceFile> files;
  files.reserve(sources.size());
  for (const auto& [name, text] : sources) files.push_back(decodeSource(name, text));
  compiler::requireOneLanguage(files.front(), files.back());
  if (!compiler::isWgsl(files.front())) return readGlsl(files, options);
  ir::Module module = wgsl::read(files);
  if (module.entryPoints.empty()) throw inputError("'{}' has no entry point", files[0].name);
  if (!options.entryPoints.empty()) keepOnly(module.entryPoints, options.entryPoints);
  return module;
}

}  // namespace

WgslShader compileToWgsl(const std::vector<ShaderSource>& sources, const CompileOptions& options) {
  wgsl::Output output = wgsl::write(readModule(sources, options));
  return {std::move(output.text), std::move(output.reflection)};
}

GlslShader compileToGlsl(const std::vector<ShaderSource>& sources, const CompileOptions& options) {
  glsl::Output output = glsl::write(readModule(sources, options));
  return {std::move(output.vertex), std::move(output.fragment), std::move(output.reflection)};
}

}  // namespace matiz
