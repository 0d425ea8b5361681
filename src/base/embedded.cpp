#include "base/embedded.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "base/error.hpp"

namespace matiz {
namespace {

/// What stands between the next `open` and the `close` after it. Moves `text` past both.
std::string_view takeBetween(std::string_view& text, char open, char close) {
  const size_t first = text.find(open) + 1;
  const size_t end = text.find(close, first);
  if (first == 0 || end == std::string_view::npos) throw internalError("cannot read an import");
  const std::string_view inside = text.substr(first, end - first);
  text.remove_prefix(end + 1);
  return inside;
}

std::string_view declaredName(std::string_view declaration) {
  if (declaration.starts_with("async ")) declaration.remove_prefix(declaration.find(' ') + 1);
  declaration.remove_prefix(declaration.find(' ') + 1);
  return declaration.substr(0, declaration.find_first_of(" ("));
}

struct Bundler {
  std::span<const EmbeddedFile> files;
  std::set<std::string> added;
  std::string script;

  void add(const std::string& name) {
    if (!added.insert(name).second) return;
    std::string body;
    std::string exports;
    for (std::string_view rest = embeddedText(files, name); !rest.empty();) {
      if (rest.starts_with("import ")) {
        const std::string_view names = takeBetween(rest, '{', '}');
        const auto path = std::filesystem::path(name).parent_path() / takeBetween(rest, '\'', '\'');
        const std::string imported = path.lexically_normal().generic_string();
        add(imported);
        body += fmt::format("const {{{}}} = modules['{}']", names, imported);
      } else if (rest.starts_with("export ")) {
        rest.remove_prefix(rest.find(' ') + 1);
        exports += fmt::format("{}, ", declaredName(rest));
      }
      const size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
      body += rest.substr(0, length);
      rest.remove_prefix(length);
    }
    script += fmt::format("modules['{}'] = (() => {{\n{}\nreturn {{ {}}};\n}})();\n", name, body,
                          exports);
  }
};

}  // namespace

std::string_view embeddedText(std::span<const EmbeddedFile> files, std::string_view name) {
  const auto file = std::ranges::find(files, name, &EmbeddedFile::name);
  if (file == files.end()) throw internalError("no file {} is embedded", name);
  return file->text;
}

std::string bundleModules(std::span<const EmbeddedFile> files, std::string_view entry) {
  Bundler bundler{.files = files};
  bundler.add(std::string(entry));
  return fmt::format(
      "(() => {{\n'use strict';\nconst modules = {{}};\n{}return modules['{}'];\n}})()",
      bundler.script, entry);
}

}  // namespace matiz
