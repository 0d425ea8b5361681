#include "glsl/context.hpp"

#include "base/limits.hpp"
#include "glsl/unsupported.hpp"

namespace matiz::glsl {
namespace {

constexpr size_t kLongestName = 1024;

}  // namespace

Context::Context(Linkage& shared, const Preprocessed& source, const Features& version,
                 ir::Stage kind)
    : linkage(shared),
      module(shared.module),
      types(shared.types),
      features(version),
      stage(kind),
      allInvariant(source.allInvariant),
      cursor(module.sources, source.tokens, version),
      folder(module),
      members(module.types),
      block(module.root),
      prologue(newBlock()),
      epilogue(newBlock()) {}

void Context::splice(BlockId source, BlockId target) const {
  const std::vector<ValueId> moved = std::exchange(module[source].instructions, {});
  std::vector<ValueId>& list = module[target].instructions;
  list.insert(list.end(), moved.begin(), moved.end());
}

bool Context::reachesEnd(BlockId body) const {
  const std::vector<ValueId>& list = module[body].instructions;
  if (list.empty()) return true;
  const ir::Instruction& last = module[list.back()];
  if (last.op == Op::If && last.type == ir::kVoid) {
    return reachesEnd(last.blocks[ir::kThen]) || reachesEnd(last.blocks[ir::kElse]);
  }
  return !ir::has(last.op, ir::kTerminator);
}

void Context::checkName(std::string_view name, const Span& span) const {
  if (name.starts_with("gl_")) {
    throw error(span, "'{}' cannot be declared: names that start with 'gl_' are reserved", name);
  }
  if (name.size() > kLongestName) {
    throw error(span, "a name may have at most {} characters", kLongestName);
  }
}

Symbol& Context::declare(Symbol symbol) {
  checkName(symbol.name, symbol.span);
  if (const Symbol* earlier = scopes.findInCurrent(symbol.name)) {
    throw conflict(symbol.span, fmt::format("'{}' is already declared in this scope", symbol.name),
                   earlier->span);
  }
  return scopes.add(std::move(symbol));
}

Error Context::conflict(const Span& span, std::string message, const Span& earlier) const {
  std::vector<Note> notes;
  if (earlier) notes.push_back({"the other one is here", module.sources.locate(earlier.expansion)});
  return module.sources.error(span, std::move(message), std::move(notes));
}

void Context::requireEs300(const Span& span, std::string_view what) const {
  if (!features.es300) throw error(span, "{} needs GLSL ES 3.00 ('#version 300 es')", what);
}

void Context::refuseUnsupported(const Token& name) const {
  if (!features.es310 && !name.text.starts_with("gl_")) return;
  for (const WordRole role : {WordRole::Name, WordRole::Keyword}) {
    const std::string reason = whyUnsupported(name.text, role);
    if (!reason.empty()) throw module.sources.error(name.span, reason);
  }
}

Nested::Nested(Context& context) : context_(context) {
  if (++context.nesting > limits::kNesting) {
    throw context.error(context.cursor.peek().span, "this is nested more than {} levels deep",
                        limits::kNesting);
  }
}

}  // namespace matiz::glsl
