#include "scene/sources.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <unordered_set>

#include "base/error.hpp"
#include "base/file.hpp"
#include "compiler/recognize.hpp"
#include "glsl/reader.hpp"
#include "scene/entry_points.hpp"
#include "transform/add_fullscreen_vertex.hpp"
#include "wgsl/reader.hpp"

namespace matiz::scene {
namespace {

namespace fs = std::filesystem;

using compiler::parseFileName;

bool isFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::optional<std::string> findOtherStage(const compiler::FileName& name) {
  if (!name.stage) return {};
  std::string capitals = name.otherExtension;
  for (char& c : capitals) c = c == '.' ? c : static_cast<char>(c - 'a' + 'A');
  for (const std::string& extension : {name.otherExtension, capitals}) {
    if (isFile(name.base + extension)) return name.base + extension;
  }
  return {};
}

glsl::StageSource readStage(const std::string& path) {
  SourceFile file = readText(path);
  if (file.text.find_first_not_of(" \t\r\n") == std::string::npos) {
    throw inputError("'{}' is empty", file.name);
  }
  return {std::move(file), parseFileName(path).stage};
}

/// `"name"` is looked for beside its includer first, and `<name>` last. A folder named `chunks`
/// there is searched too.
std::optional<std::string> findInclude(const glsl::Include& include,
                                       std::vector<std::string> folders) {
  const fs::path beside = fs::path(include.includer).parent_path();
  folders.insert(include.isQuoted ? folders.begin() : folders.end(), beside.string());
  folders.push_back((beside / "chunks").string());
  for (const std::string& folder : folders) {
    for (const char* extension : {"", ".glsl", ".glsl.js"}) {
      const fs::path path = fs::path(folder) / (std::string(include.name) + extension);
      if (isFile(path)) return path.lexically_normal().string();
    }
  }
  return {};
}

/// three.js keeps each chunk as the one template string of a JavaScript file. Lines keep their
/// numbers.
SourceFile readInclude(const std::string& path) {
  SourceFile file = readText(path);
  std::string& text = file.text;
  const size_t open = text.find('`');
  const size_t close = text.rfind('`');
  if (compiler::extensionOf(path) != ".js" || open == close) return file;
  text.resize(close);
  std::replace_if(
      text.begin(), text.begin() + static_cast<ptrdiff_t>(open) + 1,
      [](char c) { return c != '\n'; }, ' ');
  return file;
}

std::string vertexFileOf(const ir::Module& module) {
  const ir::EntryPoint* vertex = module.findEntryPoint(ir::Stage::Vertex);
  if (vertex == nullptr || !module[vertex->function].span) return {};
  return module.sources.fileOf(module[vertex->function].span.expansion).name;
}

Sources readGlsl(std::span<const std::string> paths, std::span<const glsl::StageSource> stages,
                 const SourceOptions& options) {
  Sources sources{.filesRead = {paths.begin(), paths.end()}};
  std::unordered_set<std::string> seen(paths.begin(), paths.end());
  const auto resolve = [&](const glsl::Include& include) -> std::optional<SourceFile> {
    const std::optional<std::string> path = findInclude(include, options.includeFolders);
    if (!path) return {};
    if (seen.insert(*path).second) sources.filesRead.push_back(*path);
    return readInclude(*path);
  };
  std::vector<SourceFile> common;
  for (const std::string& path : options.common) {
    common.push_back(readText(path));
    if (seen.insert(path).second) sources.filesRead.push_back(path);
  }
  glsl::Program program =
      glsl::read(stages, {options.dialect, options.defines, resolve, common, options.keepsAlpha});

  for (const glsl::Define& macro : program.assumedMacros) {
    sources.assumed.push_back({macro.name, macro.value, fmt::format("-D {}=N", macro.name)});
  }
  const bool vertexIsLast = stages.back().stage == ir::Stage::Vertex ||
                            vertexFileOf(program.module) == stages.back().file.name;
  sources.path = vertexIsLast ? paths.front() : paths.back();
  sources.name = parseFileName(sources.path).stem;
  sources.module = std::move(program.module);
  sources.origin.isMainImage = program.isMainImage;
  ir::Module& module = sources.module;
  if (program.isMainImage && module.findEntryPoint(ir::Stage::Vertex) == nullptr) {
    transform::addFullscreenVertex(module, *module.findEntryPoint(ir::Stage::Fragment));
    sources.hasAddedVertex = true;
  }
  return sources;
}

Sources readWgsl(std::span<const std::string> paths, std::span<const glsl::StageSource> stages,
                 const SourceOptions& options) {
  std::vector<SourceFile> files(stages.size());
  std::ranges::transform(stages, files.begin(), &glsl::StageSource::file);
  // Declarations may come in any order, and at the end the common text moves no line of the shader.
  for (const std::string& path : options.common) {
    const std::string text = '\n' + readText(path).text;
    for (SourceFile& file : files) file.text += text;
  }
  Sources sources{.module = wgsl::read(files), .filesRead = {paths.begin(), paths.end()}};
  sources.filesRead.insert(sources.filesRead.end(), options.common.begin(), options.common.end());
  sources.path = vertexFileOf(sources.module) == files.back().name ? paths.front() : paths.back();
  sources.name = parseFileName(sources.path).stem;
  return sources;
}

Sources readStages(std::span<const std::string> paths, std::span<const glsl::StageSource> stages,
                   const SourceOptions& options) {
  Sources sources = compiler::isWgsl(stages.front().file) ? readWgsl(paths, stages, options)
                                                          : readGlsl(paths, stages, options);
  keepEntryPoints(sources.module, options.entryPoints);
  for (const glsl::StageSource& stage : stages) sources.origin.stages.push_back(stage.file);
  sources.origin.options = options;
  sources.origin.sources = sources.module.sources;
  return sources;
}

}  // namespace

Sources readSources(std::span<const std::string> paths, const SourceOptions& options) {
  if (paths.empty() || paths.size() > 2) {
    throw inputError(
        "{} files were given; give one shader, a vertex and a fragment shader, or a "
        "folder",
        paths.size());
  }
  std::vector<glsl::StageSource> stages;
  stages.reserve(paths.size());
  for (const std::string& path : paths) stages.push_back(readStage(path));
  compiler::requireOneLanguage(stages.front().file, stages.back().file);
  return readStages(paths, stages, options);
}

Sources readSources(const Origin& origin) {
  std::vector<std::string> paths;
  std::vector<glsl::StageSource> stages;
  for (const SourceFile& file : origin.stages) {
    paths.push_back(file.name);
    stages.push_back({file, parseFileName(file.name).stage});
  }
  return readStages(paths, stages, origin.options);
}

std::vector<std::string> withOtherStage(std::span<const std::string> paths) {
  if (paths.size() == 1) {
    const compiler::FileName name = parseFileName(paths[0]);
    if (const std::optional<std::string> other = findOtherStage(name)) {
      if (name.stage == ir::Stage::Vertex) return {paths[0], *other};
      return {*other, paths[0]};
    }
  }
  return {paths.begin(), paths.end()};
}

std::string shaderName(const std::string& path) {
  return parseFileName(path).stem;
}

std::vector<std::vector<std::string>> listShaders(const std::string& folder) {
  std::set<std::string> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string path = entry->path().string();
    const std::string extension = compiler::extensionOf(path);
    const bool isShader = extension == ".glsl" || extension == ".wgsl" || parseFileName(path).stage;
    const bool isHidden = entry->path().filename().string().starts_with('.');
    if (isShader && !isHidden && isFile(path)) files.insert(path);
  }
  if (error) throw inputError("cannot read the folder '{}': {}", folder, error.message());
  if (files.empty()) throw inputError("'{}' has no .glsl, .wgsl, .frag or .vert file", folder);

  std::vector<std::vector<std::string>> shaders;
  while (!files.empty()) {
    shaders.push_back(withOtherStage({&*files.begin(), 1}));
    for (const std::string& path : shaders.back()) files.erase(path);
  }
  return shaders;
}

}  // namespace matiz::scene
