#include "ir/validate.hpp"

#include "base/error.hpp"
#include "ir/dump.hpp"
#include "ir/validator.hpp"

namespace matiz::ir {
namespace {

constexpr size_t kLinesBefore = 12;
constexpr size_t kLinesAfter = 3;

std::string linesAround(const std::string& text, size_t position) {
  size_t begin = position;
  for (size_t lines = 0; begin > 0; --begin) {
    if (text[begin - 1] == '\n' && ++lines > kLinesBefore) break;
  }
  size_t end = position;
  for (size_t lines = 0; end + 1 < text.size(); ++end) {
    if (text[end] == '\n' && ++lines > kLinesAfter) break;
  }
  return text.substr(begin, end - begin);
}

}  // namespace

void refuse(const Module& module, ValueId culprit, std::string_view reason) {
  std::optional<Location> location;
  std::vector<Note> notes;
  if (module.instructions.contains(culprit)) {
    location = module.sources.locate(module[culprit].span.expansion);
    const std::string text = dump(module, culprit);
    if (const size_t arrow = text.find(kDumpArrow); arrow != std::string::npos) {
      notes.push_back({"in the IR:\n" + linesAround(text, arrow)});
    }
  }
  throw Error(Error::Kind::Internal, fmt::format("invalid IR: {}", reason), location, notes);
}

void validate(const Module& module) {
  validateTypes(module, validateStructure(module));
  validateStages(module);
}

}  // namespace matiz::ir
