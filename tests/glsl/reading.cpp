#include "glsl/reading.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "ir/dump.hpp"
#include "ir/evaluate.hpp"
#include "support/errors.hpp"

namespace matiz::glsl {
namespace {

/// Drops `: type` from results, and renames values as `dumpOf` says.
std::string simplify(std::string_view dump) {
  std::map<std::string_view, size_t> numbers;
  std::string text;
  while (!dump.empty()) {
    if (!dump.starts_with('%')) {
      text += dump[0];
      dump.remove_prefix(1);
      continue;
    }
    const std::string_view number = dump.substr(0, dump.find_first_not_of("0123456789", 1));
    dump.remove_prefix(number.size());
    if (dump.starts_with('.')) {
      const size_t end = dump.find_first_of(":, \n");
      text += dump.substr(1, end - 1);
      dump.remove_prefix(end);
    } else {
      text += fmt::format("%{}", numbers.emplace(number, numbers.size()).first->second);
    }
    const size_t equals = dump.find(" = ");
    if (dump.starts_with(':') && equals < dump.find('\n')) dump.remove_prefix(equals);
  }
  return text;
}

}  // namespace

Program readShader(std::string text, Dialect dialect) {
  const StageSource stages[] = {{{"a.glsl", std::move(text)}}};
  return read(stages, {dialect});
}

Program readPair(std::string vertex, std::string fragment, Dialect dialect) {
  const StageSource stages[] = {{{"a.vert", std::move(vertex)}, ir::Stage::Vertex},
                                {{"a.frag", std::move(fragment)}, ir::Stage::Fragment}};
  return read(stages, {dialect});
}

std::string errorIn(const std::string& text, Dialect dialect) {
  const std::string error = test::errorFrom([&] { readShader(text, dialect); });
  return error.substr(0, error.find('\n'));
}

std::string dumpOf(const std::string& text, std::string_view function) {
  const std::string dump = ir::dump(readShader(text).module);
  const size_t begin = dump.find('\n', dump.find(fmt::format("fn {}(", function)));
  size_t end = begin;
  while (dump.compare(end, 2, "\n ") == 0) end = dump.find('\n', end + 1);
  return simplify(std::string_view(dump).substr(begin, end + 1 - begin));
}

std::vector<double> valueOf(const std::string& type, const std::string& expression,
                            const std::string& declarations) {
  const ir::Module module = readShader(fmt::format("{} const {} k = {}; void main() {{}}",
                                                   declarations, type, expression))
                                .module;
  ir::Folder folder(module);
  const ir::Constant& value = folder.fold(module[module.root].instructions.back())->value;
  const bool isFloat = ir::isFloat(module[value.type].scalar);
  std::vector<double> numbers(value.scalars.size());
  std::ranges::transform(value.scalars, numbers.begin(), [&](ir::Scalar scalar) {
    return isFloat ? scalar.asFloat() : static_cast<double>(scalar.asInt());
  });
  return numbers;
}

const ir::Global& globalNamed(const ir::Module& module, std::string_view name,
                              ir::AddressSpace space) {
  for (const ir::GlobalId id : module.globals.ids()) {
    if (module.nameOf(id) == name && module[id].space == space) return module[id];
  }
  throw internalError("there is no global '{}'", name);
}

}  // namespace matiz::glsl
