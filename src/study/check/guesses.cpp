#include "study/check/guesses.hpp"

#include <set>

namespace matiz::study::check {
namespace {

/// An assumption's name without the pass that a scene file puts before it. Empty for another pass.
std::string_view nameIn(const Pass& pass, const scene::Assumption& assumption) {
  const std::string_view name = assumption.name;
  if (name.starts_with(pass.name() + ':')) return name.substr(pass.name().size() + 1);
  return name.find(':') == std::string_view::npos ? name : "";
}

const scene::Assumption* findGuess(const scene::Scene& scene, const Pass& pass,
                                   std::string_view name) {
  for (const scene::Assumption& assumption : scene.assumed) {
    if (nameIn(pass, assumption) == name) return &assumption;
  }
  return nullptr;
}

/// The names of what a slice reads from outside the stage.
struct Reads {
  std::set<std::string_view> names;
  bool hasInputs = false;
  bool hasInvocationId = false;
};

Reads readsOf(const Stage& stage, const analysis::Slice& slice) {
  const ir::Module& module = stage.module;
  Reads reads;
  for (const ir::ValueId id : module.instructions.ids()) {
    if (!slice.contains(id)) continue;
    const ir::Instruction& instruction = module[id];
    if (instruction.op == ir::Op::Override) reads.names.insert(instruction.name);
    if (instruction.op == ir::Op::Member) {
      const ir::Type& whole = module.typeOf(instruction.operands[0]);
      const ir::Type& owner = whole.kind == ir::TypeKind::Pointer ? module[whole.element] : whole;
      reads.names.insert(owner.members[instruction.immediate].name);
    }
    if (instruction.op != ir::Op::Global) continue;
    const ir::Global& global = module[instruction.global()];
    if (global.space != ir::AddressSpace::Input) {
      reads.names.insert(instruction.name);
    } else if (stage.is(ir::Stage::Compute)) {
      reads.hasInvocationId = true;
    } else {
      reads.hasInputs |= global.io.builtin == ir::BuiltinValue::None || stage.is(ir::Stage::Vertex);
    }
  }
  return reads;
}

}  // namespace

const scene::Assumption* guessBehind(const scene::Scene& scene, const Pass& pass,
                                     const Stage& stage, ir::ValueId id, Guessed kinds) {
  if (scene.assumed.empty()) return nullptr;
  const Reads reads = readsOf(stage, stage.sliceBehind(id));
  for (const scene::Assumption& assumption : scene.assumed) {
    const std::string_view name = nameIn(pass, assumption);
    const std::string& option = assumption.option;
    const bool isContents = option.starts_with("--texture") || option.starts_with("--buffer");
    if (name.empty() || (kinds == Guessed::Contents && !isContents)) continue;
    const std::string_view member = name.substr(name.rfind('.') + 1);
    const bool isRead = (isContents || option.starts_with("--set")) &&
                        reads.names.contains(member.substr(0, member.find('[')));
    const bool feedsInputs = name == "geometry" || name == "instances" || name == "vertex stage" ||
                             name.starts_with("attribute ");
    if (isRead || (feedsInputs && reads.hasInputs) ||
        (option.starts_with("--dispatch") && reads.hasInvocationId)) {
      return &assumption;
    }
  }
  return nullptr;
}

bool hasGuessedInstances(const scene::Scene& scene, const Pass& pass) {
  return findGuess(scene, pass, "instances") != nullptr;
}

const scene::Assumption* guessedGeometry(const scene::Scene& scene, const Pass& pass) {
  return findGuess(scene, pass, "geometry");
}

}  // namespace matiz::study::check
