#include "wgsl/read/context.hpp"

#include "base/suggest.hpp"

namespace matiz::wgsl::reading {

std::string overrideKey(const ir::Instruction& override) {
  return override.immediate != 0 ? std::to_string(override.immediate - 1) : override.name;
}

Context::Context(ir::Module& target, const SyntaxTree& syntax)
    : module(target),
      tree(syntax),
      facts(target.types),
      members(target.types),
      symbols(syntax.declarationCount),
      block(target.root) {
  for (const ValueId id : module[module.root].instructions) {
    if (module[id].op == Op::Override) overrides[overrideKey(module[id])] = id;
  }
}

std::string Context::nameOf(TypeId type) const {
  std::string name = module.types.name(type);
  const ir::Type& shape = module[type];
  if (shape.space == AddressSpace::Storage && shape.access == ir::Access::ReadWrite) {
    name.insert(name.size() - 1, ", read_write");
  }
  return name;
}

Error Context::conflict(Range range, std::string message, Range other) const {
  return module.sources.error(Span::of(range), std::move(message),
                              {{"the other one is here", module.sources.locate(other)}});
}

Error Context::unknown(const Expression& identifier, std::string_view what,
                       std::vector<std::string_view> predeclared) const {
  const std::string_view name = identifier.name->text;
  for (const std::vector<const Declaration*>* list : {&locals, &tree.globals}) {
    for (const Declaration* declaration : *list) {
      if (declaration->name == identifier.name) {
        return error(identifier.range, "'{}' is not in scope here", name);
      }
      if (declaration->name != nullptr) predeclared.push_back(declaration->name->text);
    }
  }
  return error(identifier.range, "unknown {} '{}'{}", what, name, didYouMean(name, predeclared));
}

}  // namespace matiz::wgsl::reading
