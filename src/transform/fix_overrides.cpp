#include "transform/fix_overrides.hpp"

#include "ir/builder.hpp"

namespace matiz::transform {

void fixOverrides(ir::Module& module, const std::map<std::string, double>& values) {
  const ir::Builder root(module, module.root);
  for (const ir::ValueId id : module[module.root].instructions) {
    ir::Instruction& declaration = module[id];
    if (declaration.op != ir::Op::Override) continue;
    if (const auto given = values.find(declaration.name); given != values.end()) {
      declaration.operands = {declaration.type == ir::kBool
                                  ? root.boolean(given->second != 0)
                                  : root.number(declaration.type, given->second)};
    }
    if (!declaration.operands.empty()) declaration.op = ir::Op::Let;
  }
}

}  // namespace matiz::transform
