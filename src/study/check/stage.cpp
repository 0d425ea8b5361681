#include "study/check/stage.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"
#include "ir/walk.hpp"
#include "transform/add_fullscreen_vertex.hpp"

namespace matiz::study::check {

bool isUsersFile(std::string_view name) {
  return !name.empty() && !name.ends_with(".cpp") && !name.ends_with(".hpp");
}

Stage::Stage(const sim::ShaderCounts& counts, std::vector<Call> calls)
    : counts(counts),
      module(*counts.shader.module),
      entry(counts.shader.entry()),
      hasSource(module[entry.function].span &&
                isUsersFile(module.sources.fileOf(module[entry.function].span.expansion).name)),
      calls(std::move(calls)),
      live(analysis::liveSlice(module, entry)),
      nested(counts) {
  for (const Call& call : this->calls) work += *call.work;
  ir::walkReachable(module, entry.function, [&](ir::ValueId id) {
    if (live.contains(id)) instructions.push_back(id);
  });
}

sim::InstructionCounts Stage::ran(std::span<const ir::ValueId> instructions) const {
  for (const ir::ValueId id : instructions) {
    if (ran(id).waves != 0) return ran(id);
  }
  return {};
}

std::string Stage::quote(ir::ValueId id) const {
  constexpr size_t kLongest = 48;
  const Range range = module[id].span.expansion;
  if (!range) return "this";
  std::string text;
  for (const char byte : module.sources.text(range)) {
    if (text.size() >= kLongest && startsCharacter(byte)) return "`" + text + "...`";
    if (static_cast<unsigned char>(byte) > ' ') {
      text += byte;
    } else if (!text.ends_with(' ')) {
      text += ' ';
    }
  }
  return "`" + text + "`";
}

std::optional<Location> Stage::locate(ir::ValueId id) const {
  return module.sources.locate(module[id].span.expansion);
}

analysis::Slice Stage::sliceBehind(ir::ValueId id) const {
  const auto sliceFor = [&](const ir::Module& of, ir::ValueId root) {
    return analysis::slice(of, entry.function,
                           {{}, [root](ir::ValueId each) { return each == root; }});
  };
  const ir::Op op = module[id].op;
  if ((op != ir::Op::Load && op != ir::Op::Call && op != ir::Op::If) ||
      module[id].type == ir::kVoid) {
    return sliceFor(module, id);
  }
  // A root only has to run, so the result of one of these needs a user.
  ir::Module copy = module;
  const ir::ValueId user =
      copy.instructions.add({.op = ir::Op::Let, .type = module[id].type, .operands = {id}});
  for (ir::Block& block : copy.blocks) {
    const auto found = std::ranges::find(block.instructions, id);
    if (found != block.instructions.end()) block.instructions.insert(found + 1, user);
  }
  return sliceFor(copy, user);
}

std::vector<ir::GlobalId> Stage::resourcesOf(ir::ValueId operand) {
  std::vector<ir::GlobalId> globals;
  for (const ir::ValueId root : flow().rootsOf(operand)) {
    if (module[root].op == ir::Op::Global) globals.push_back(module[root].global());
  }
  return globals;
}

const analysis::Frequencies& Stage::frequencies() {
  const auto fillsScreen = [](const Call& call) {
    return call.pipeline != nullptr &&
           call.pipeline->vertex.entry().name == transform::kFullscreenVertex;
  };
  if (!frequencies_) {
    frequencies_.emplace(module, entry,
                         analysis::FrequencyOptions{std::ranges::all_of(calls, fillsScreen)});
  }
  return *frequencies_;
}

const analysis::DataFlow& Stage::flow() {
  if (!flow_) flow_.emplace(module, entry.function);
  return *flow_;
}

}  // namespace matiz::study::check
