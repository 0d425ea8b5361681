#include "variant/rewrite/shader/outputs.hpp"

#include <algorithm>

#include "analysis/effects.hpp"
#include "analysis/slice.hpp"
#include "variant/rewrite/dead_code.hpp"
#include "variant/rewrite/operands.hpp"

namespace matiz::variant::rewrite {
namespace {

/// Where a global is declared: as a whole declaration in GLSL, and in WGSL as an item among the
/// members of a struct or the parameters of a function.
struct Declared {
  const Statement* declaration = nullptr;
  size_t open = 0;
  size_t item = 0;
};

std::optional<Declared> whereDeclared(const StageText& text, ir::GlobalId global) {
  const ir::Module& module = text.module();
  const std::optional<Extent> name = text.extentOf(module[module[global].value].span);
  if (!name) return std::nullopt;
  for (const Statement& declaration : text.declarations()) {
    if (!text.extentOf(declaration).holds(*name)) continue;
    if (!text.isWgsl()) return Declared{&declaration};
    const size_t open = text.tokens().parametersOf(declaration);
    const std::vector<Extent> items = listItems(text.tokens(), open);
    for (size_t item = 0; item < items.size(); ++item) {
      if (items[item].holds(*name)) return Declared{&declaration, open, item};
    }
  }
  return std::nullopt;
}

bool isEdited(const StageText& text, size_t offset, std::span<const TextEdit> edits) {
  return std::ranges::any_of(edits, [&](const TextEdit& edit) {
    return edit.file == text.file().name && edit.begin <= offset && offset < edit.end;
  });
}

/// With the comma after it, so that neighbours can go too. WGSL allows one after the last item.
void removeItem(const StageText& text, Extent item, std::vector<TextEdit>& edits) {
  const Tokens& tokens = text.tokens();
  const size_t end = tokens.at(item.end);
  if (isEdited(text, item.begin, edits)) return;
  edits.push_back(text.remove({tokens.at(item.begin), tokens[end].text == "," ? end + 1 : end}));
}

/// In each constructor of the struct that has it, the argument for one output.
std::vector<Extent> argumentsFor(const StageText& text, ir::GlobalId output) {
  const Tokens& tokens = text.tokens();
  const std::optional<Declared> member = text.isWgsl() ? whereDeclared(text, output) : std::nullopt;
  std::vector<Extent> arguments;
  for (size_t i = 0; member && i < tokens.size(); ++i) {
    if (tokens[i].text != tokens.nameOf(*member->declaration) || tokens[i + 1].text != "(")
      continue;
    const std::vector<Extent> items = listItems(tokens, i + 1);
    if (member->item < items.size()) arguments.push_back(items[member->item]);
  }
  return arguments;
}

}  // namespace

void dropOutputs(const StageText& text, std::span<const ir::GlobalId> outputs,
                 Declarations declarations, std::vector<TextEdit>& edits) {
  const ir::Module& module = text.module();
  ir::EntryPoint rest = text.shader().entry();
  std::vector<TextEdit> own;
  for (const ir::GlobalId output : outputs) {
    std::erase(rest.outputs, output);
    for (const Extent argument : argumentsFor(text, output)) {
      if (declarations == Declarations::Go) {
        removeItem(text, argument, own);
      } else {
        own.push_back(text.replace(argument, text.style().typeName(module[output].type) + "()"));
      }
    }
  }
  const auto hasEffect = [&](ir::ValueId id) { return analysis::hasOutsideEffect(module, id); };
  removeDeadCode(text, analysis::liveSlice(module, text.shader().entry()),
                 analysis::slice(module, rest.function, {rest.outputs, hasEffect}), own);
  edits.insert(edits.end(), own.begin(), own.end());
  if (declarations == Declarations::Stay) return;
  for (const ir::GlobalId output : outputs) dropDeclaration(text, output, edits);
}

void dropDeclaration(const StageText& text, ir::GlobalId global, std::vector<TextEdit>& edits) {
  const Tokens& tokens = text.tokens();
  const std::optional<Declared> declared = whereDeclared(text, global);
  if (!declared) return;
  if (text.isWgsl())
    return removeItem(text, listItems(tokens, declared->open)[declared->item], edits);

  const Statement& declaration = *declared->declaration;
  const std::string& name = text.module().nameOf(global);
  const auto uses = std::ranges::count_if(tokens, [&](const Token& token) {
    const bool names =
        token.isDirective() ? token.text.find(name) != std::string::npos : token.text == name;
    return names && !isEdited(text, token.begin, edits);
  });
  const bool isAlone =
      tokens.nameOf(declaration) == name && tokens.find(",", declaration.first) >= declaration.end;
  if (uses == 1 && isAlone && declaration.inner.empty()) edits.push_back(text.remove(declaration));
}

}  // namespace matiz::variant::rewrite
