#include <map>

#include <fmt/core.h>

#include "analysis/slice.hpp"
#include "base/quantities.hpp"
#include "variant/rewrite/proposers.hpp"
#include "variant/rewrite/shader/outputs.hpp"

namespace matiz::variant::rewrite {
namespace {

ir::GlobalId inputAt(const frame::Shader& fragment, uint32_t location) {
  for (const ir::GlobalId input : fragment.entry().inputs) {
    const ir::StageIo& io = (*fragment.module)[input].io;
    if (io.builtin == ir::BuiltinValue::None && io.location == location) return input;
  }
  return {};
}

/// The programs that have one vertex shader's text.
class VaryingDropper {
 public:
  VaryingDropper(const Draft& draft, const std::vector<Program>& programs)
      : draft_(draft),
        programs_(programs),
        text_(*programs[0].vertex, *draft.fileOf(*programs[0].vertex)) {}

  std::optional<Proposal> run() const {
    std::vector<ir::GlobalId> dropped;
    Change change;
    for (const ir::GlobalId output : unread()) {
      dropped.push_back(output);
      Change more = changeFor(dropped);
      if (more.edits.size() > change.edits.size() && draft_.accepts(more)) {
        change = std::move(more);
      } else {
        dropped.pop_back();
      }
    }
    if (dropped.empty()) return std::nullopt;
    return Proposal{text_.locate(text_.module()[dropped[0]].value), {std::move(change)}};
  }

 private:
  /// The input of a program's fragment stage that takes `output`. GLSL links by name.
  ir::GlobalId takerOf(const Program& program, ir::GlobalId output) const {
    if (program.fragment == nullptr) return {};
    for (const ir::GlobalId own : program.vertex->entry().outputs) {
      const ir::Module& module = *program.vertex->module;
      if (module.nameOf(own) != text_.module().nameOf(output)) continue;
      return inputAt(*program.fragment, module[own].io.location);
    }
    return {};
  }

  std::vector<ir::GlobalId> unread() const {
    std::vector<ir::GlobalId> outputs = text_.shader().entry().outputs;
    std::erase_if(outputs, [&](ir::GlobalId id) {
      return text_.module()[id].io.builtin != ir::BuiltinValue::None;
    });
    for (const Program& program : programs_) {
      if (program.fragment == nullptr) continue;
      const ir::Module& module = *program.fragment->module;
      const analysis::Slice live = analysis::liveSlice(module, program.fragment->entry());
      std::erase_if(outputs, [&](ir::GlobalId output) {
        const ir::GlobalId input = takerOf(program, output);
        return input && live.contains(module[input].value);
      });
    }
    return outputs;
  }

  Change changeFor(const std::vector<ir::GlobalId>& outputs) const {
    Change change{.summary = fmt::format("{} that no fragment stage reads {} no longer computed",
                                         counted(outputs.size(), "varying"),
                                         outputs.size() == 1 ? "is" : "are")};
    dropOutputs(text_, outputs, Declarations::Go, change.edits);
    for (const ir::GlobalId output : outputs) {
      change.details.push_back(text_.module().nameOf(output));
      for (const Program& program : programs_) {
        const ir::GlobalId input = takerOf(program, output);
        const SourceFile* file = input ? draft_.fileOf(*program.fragment) : nullptr;
        if (file != nullptr)
          dropDeclaration(StageText(*program.fragment, *file), input, change.edits);
      }
    }
    return change;
  }

  const Draft& draft_;
  const std::vector<Program>& programs_;
  StageText text_;
};

}  // namespace

std::vector<Proposal> proposeUnusedVaryings(const Draft& draft, const Settings& /*settings*/) {
  std::map<std::pair<std::string, std::string>, std::vector<Program>> byVertex;
  for (const Program& program : draft.programs()) {
    const SourceFile* file = program.vertex != nullptr ? draft.fileOf(*program.vertex) : nullptr;
    if (file != nullptr) byVertex[{file->name, program.vertex->entry().name}].push_back(program);
  }
  std::vector<Proposal> proposals;
  for (const auto& [name, programs] : byVertex) {
    if (std::optional<Proposal> proposal = VaryingDropper(draft, programs).run()) {
      proposals.push_back(std::move(*proposal));
    }
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
