#include "scene/file/write.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/format.h>

#include "scene/file/read_values.hpp"
#include "scene/mesh/read.hpp"
#include "scene/uniform_file.hpp"

namespace matiz::scene::file {
namespace {

std::string tomlList(std::span<const std::string> items) {
  std::vector<std::string> strings(items.size());
  std::ranges::transform(items, strings.begin(), tomlString);
  return strings.size() == 1 ? strings[0] : fmt::format("[{}]", fmt::join(strings, ", "));
}

std::string sizeList(frame::Extent size) {
  if (size.depth == 1) return fmt::format("[{}, {}]", size.width, size.height);
  return fmt::format("[{}, {}, {}]", size.width, size.height, size.depth);
}

std::string textureKeys(const TextureSetting& texture, const Relocation& relocate) {
  const std::optional<Pattern>& pattern = texture.pattern;
  std::string keys = pattern
                         ? fmt::format(R"(pattern = "{}", size = {}, format = "{}")",
                                       pattern->kind == Pattern::Kind::Noise ? "noise" : "smooth",
                                       sizeList(pattern->size), info(pattern->format).name)
                         : "file = " + tomlString(relocate(texture.file));
  if (texture.filtering) {
    keys += fmt::format(R"(, filter = "{}")", kFilters[static_cast<size_t>(*texture.filtering)]);
  }
  if (texture.wrap)
    keys += fmt::format(R"(, wrap = "{}")", kWraps[static_cast<size_t>(*texture.wrap)]);
  return keys;
}

std::string bufferKeys(const BufferSetting& buffer, const Relocation& relocate) {
  if (buffer.kind == BufferSetting::Kind::File)
    return "file = " + tomlString(relocate(buffer.file));
  if (buffer.kind == BufferSetting::Kind::Zeros) return fmt::format("count = {}", buffer.elements);
  return fmt::format("count = {}, random = [{}]", buffer.elements,
                     fmt::join(buffer.range.value_or(std::array{0.0, 1.0}), ", "));
}

std::string passKeys(const Options& options, const Relocation& relocate) {
  std::string text;
  const auto add = [&](std::string_view key, const auto& value) {
    text += fmt::format("{} = {}\n", key, value);
  };
  if (!options.source.entryPoints.empty()) add("entry", tomlList(options.source.entryPoints));
  if (options.format) add("format", tomlString(info(*options.format).name));
  if (!options.mesh.empty()) {
    const bool isShape = mesh::isShape(options.mesh);
    add("meshes", fmt::format("{{ file = {} }}",
                              tomlString(isShape ? options.mesh : relocate(options.mesh))));
  }
  if (options.vertexCount) add("vertices", *options.vertexCount);
  if (options.instanceCount) add("instances", *options.instanceCount);
  if (options.workgroups)
    add("dispatch", fmt::format("[{}]", fmt::join(*options.workgroups, ", ")));
  if (options.cull) add("cull", tomlString(kCulls[static_cast<size_t>(*options.cull)]));
  if (options.depthTest) add("depth", tomlString(*options.depthTest ? "less" : "none"));
  if (options.samples) add("samples", *options.samples);
  if (options.sampleMask) add("sample_mask", *options.sampleMask);
  return text;
}

}  // namespace

std::string tomlString(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += static_cast<unsigned char>(c) < ' ' || c == '\x7F'
                  ? fmt::format("\\u{:04X}", static_cast<int>(c))
                  : std::string(1, c);
  }
  return result + '"';
}

std::string sceneFileFor(const std::string& name, std::span<const std::string> shaders,
                         const Options& options, const Relocation& relocate) {
  std::string text = "version = 1\n";
  if (options.size) text += fmt::format("size = {}\n", sizeList(*options.size));
  if (options.time) text += fmt::format("time = {}\n", *options.time);
  std::vector<std::string> folders = options.source.includeFolders;
  std::ranges::transform(folders, folders.begin(), relocate);
  if (!folders.empty()) text += fmt::format("include = {}\n", tomlList(folders));
  text += fmt::format("\n[[pass]]\nname = {}\n", tomlString(name));
  if (!shaders.empty()) text += fmt::format("shader = {}\n", tomlList(shaders));
  text += passKeys(options, relocate);

  // Of two settings with one name, the later holds.
  std::map<std::string_view, std::map<std::string, std::string>> tables;
  for (const glsl::Define& macro : options.source.defines) {
    tables["defines"][macro.name] = tomlString(macro.value);
  }
  std::vector<UniformSetting> uniforms;
  if (!options.uniformsFile.empty()) uniforms = readUniformFile(options.uniformsFile);
  uniforms.insert(uniforms.end(), options.uniforms.begin(), options.uniforms.end());
  for (const UniformSetting& uniform : uniforms) {
    tables["uniforms"][uniform.name] = fmt::format("[{}]", fmt::join(uniform.values, ", "));
  }
  for (const TextureSetting& texture : options.textures) {
    tables["textures"][texture.name] = "{ " + textureKeys(texture, relocate) + " }";
  }
  for (const BufferSetting& buffer : options.buffers) {
    tables["buffers"][buffer.name] = "{ " + bufferKeys(buffer, relocate) + " }";
  }
  for (const auto& [table, entries] : tables) {
    text += fmt::format("\n[{}]\n", table);
    for (const auto& [key, value] : entries)
      text += fmt::format("{} = {}\n", tomlString(key), value);
  }
  return text;
}

std::string withPaths(std::string_view text, const Relocation& relocate) {
  std::string result;
  for (size_t at = text.find_first_of("#\"'"); at != text.npos; at = text.find_first_of("#\"'")) {
    const char mark = text[at];
    size_t end = at + 1;
    while (end < text.size() && text[end] != '\n' && (mark == '#' || text[end] != mark)) {
      end += mark == '"' && text[end] == '\\' ? 2 : 1;
    }
    const std::string inside(text.substr(at + 1, end - at - 1));
    const std::string moved = mark == '#' || inside.empty() ? inside : relocate(inside);
    end = std::min(end + 1, text.size());
    result +=
        moved == inside ? text.substr(0, end) : std::string(text.substr(0, at)) + tomlString(moved);
    text.remove_prefix(end);
  }
  return result.append(text);
}

}  // namespace matiz::scene::file
