#include "variant/rewrite/hoist/vertex.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/error.hpp"
#include "glsl/writer.hpp"
#include "ir/validate.hpp"
#include "ir/walk.hpp"
#include "transform/hoist/vertex_work.hpp"
#include "wgsl/writer.hpp"

namespace matiz::variant::rewrite {
namespace {

using Renaming = std::map<std::string, std::string, std::less<>>;

constexpr const char* kScaffold = "matizScaffold";

std::string writeVertexStage(ir::Module module, ir::EntryPoint entry) {
  module.entryPoints = {std::move(entry)};
  ir::validate(module);
  const bool isWgsl = module.coordinates == ir::Coordinates::WebGpu;
  return isWgsl ? wgsl::write(std::move(module)).text : glsl::write(std::move(module)).vertex;
}

void addStructNames(const ir::Types& types, ir::TypeId id, Names& names) {
  const ir::Type& type = types[id];
  if (type.kind == ir::TypeKind::Array) addStructNames(types, type.element, names);
  if (type.kind == ir::TypeKind::Struct) names.insert(type.name);
  for (const ir::Member& member : type.members) addStructNames(types, member.type, names);
}

std::vector<std::string_view> memberNames(const Tokens& tokens, const Statement& structure) {
  std::vector<std::string_view> names;
  for (size_t i = structure.first; i < structure.end; ++i) {
    if (tokens[i + 1].text == ":" || (tokens[i + 1].text == ";" && tokens[i].text != "}"))
      names.push_back(tokens[i].text);
  }
  return names;
}

/// The text of `statement` with other names, and with a writer's indents as wide as `indent`.
std::string restyled(const Tokens& tokens, const Statement& statement, const Renaming& renaming,
                     const std::string& indent) {
  std::string text;
  for (size_t i = statement.first; i < statement.end; ++i) {
    const Token token = tokens[i];
    if (i > statement.first && tokens.lineStart(token.begin) > tokens[i - 1].begin) {
      text += '\n';
      for (size_t level = 0; level < tokens.indentAt(token.begin).size() / 2; ++level)
        text += indent;
    } else if (i > statement.first && token.begin > tokens[i - 1].end()) {
      text += ' ';
    }
    const auto renamed = renaming.find(token.text);
    const bool isMember = i > 0 && tokens[i - 1].text == ".";
    text += renamed != renaming.end() && !isMember ? renamed->second : token.text;
  }
  return text;
}

class VertexEditor {
 public:
  VertexEditor(const HoistedWork& work, const SourceFile* file, Names& taken)
      : work_(work),
        interface_(work.interface),
        vertex_(*work.program.vertex),
        isWgsl_(interface_.style().isWgsl),
        isAssumed_(file == nullptr),
        sharesFile_(isWgsl_ && (isAssumed_ || file->name == work.fragment.file().name)),
        taken_(taken),
        file_(isAssumed_ ? SourceFile{{}, assumedStage()} : *file),
        tokens_(file_.text, isWgsl_),
        declarations_(tokens_.declarations()),
        module_(work.fragment.module()) {
    addWords(file_.text, words_);
    addWords(work.common, words_);
    if (sharesFile_) words_.merge(work.fragment.words());
    if (!isAssumed_) words_.merge(StageText(vertex_, *file).words());
  }

  void run(Change& change) {
    const Statement& entry = declarationOf(isWgsl_ ? vertex_.entry().name : "main");
    computed_ = transform::hoist::addVertexWork(module_, work_.program.fragment->entry(),
                                                work_.frequencies, work_.plan, interface_.names());
    std::string code = interface_.declarations(ir::Stage::Vertex);
    if (sharesFile_) code.clear();
    code += workText(change.edits);
    code += isWgsl_ ? handOverInWgsl(entry) : handOverInGlsl(entry);
    edits_.push_back({file_.name, tokens_.above(entry), tokens_.above(entry), code + '\n'});

    const SourceFile& fragment = work_.fragment.file();
    if (!isAssumed_) {
      change.edits.insert(change.edits.end(), edits_.begin(), edits_.end());
    } else if (isWgsl_) {
      change.edits.push_back(
          work_.fragment.insert(fragment.text.size(), '\n' + applyEdits(file_, edits_)));
    } else {
      change.newVertex = {fragment.name, applyEdits(file_, edits_)};
    }
  }

 private:
  std::string assumedStage() {
    std::string written = writeVertexStage(*vertex_.module, vertex_.entry());
    // The writer provides for points, and this is a triangle.
    if (const size_t at = written.find("gl_PointSize"); at != std::string::npos) {
      written.erase(at, written.find(';', at) + 1 - at);
    }
    const Tokens tokens(written, isWgsl_);
    Renaming renaming;
    if (interface_.style().isOldGlsl) renaming = {{"out", "varying"}};
    const Token version = work_.fragment.tokens()[0];
    std::string text;
    for (const Statement& declaration : tokens.declarations()) {
      const std::string name(tokens.nameOf(declaration));
      if (isWgsl_ && name != vertex_.entry().name) renaming[name] = freshName(name, taken_);
      if (!declaration.inner.empty() && !text.empty()) text += '\n';
      if (!tokens[declaration.first].isDirective()) {
        text += restyled(tokens, declaration, renaming, interface_.style().indent) + '\n';
      } else if (!interface_.style().isOldGlsl) {
        text +=
            fmt::format("{}\n", (version.text.starts_with("#version") ? version : tokens[0]).text);
      }
    }
    return text;
  }

  const Statement& declarationOf(std::string_view name) const {
    for (const Statement& declaration : declarations_) {
      if (tokens_.nameOf(declaration) == name && !declaration.inner.empty()) return declaration;
    }
    throw inputError("'{}' is not spelled out in the vertex shader", name);
  }

  /// The vertex stage's own name for a resource of the fragment stage, or an empty one.
  std::string nameInVertex(const ir::Global& global) const {
    const ir::Module& vertexModule = *vertex_.module;
    if (sharesFile_) return module_[global.value].name;
    if (isAssumed_) return {};
    if (!isWgsl_) {
      // The stages of a GLSL program share their uniforms, and the vertex stage is read first.
      const auto& body = vertexModule[vertexModule[vertex_.entry().function].body].instructions;
      return !body.empty() && global.value < std::ranges::max(body) ? module_[global.value].name
                                                                    : "";
    }
    for (const ir::Global& other : vertexModule.globals) {
      const ir::Instruction& value = vertexModule[other.value];
      if (other.space == global.space && other.binding == global.binding && value.span &&
          vertexModule.sources.fileOf(value.span.expansion).name == file_.name) {
        return value.name;
      }
    }
    return {};
  }

  /// In a file that has both stages, whether the user's function will do as it is.
  bool canCallOriginal(ir::FunctionId function, std::span<const TextEdit> fragmentEdits) const {
    return std::ranges::all_of(ir::reachableFunctions(module_, function), [&](ir::FunctionId each) {
      const ir::Module& original = work_.fragment.module();
      const auto same =
          std::ranges::find(original.functions, module_[each].span, &ir::Function::span);
      const auto start = work_.fragment.extentOf(module_[each].span);
      if (!start || same->parameters.size() != module_[each].parameters.size()) return false;
      bool samples = false;
      ir::walk(original, same->body,
               [&](ir::ValueId id) { samples = samples || ir::hasImplicitLevel(original[id]); });
      const Extent extent = work_.fragment.extentOf(work_.fragment.declarationFrom(start->begin));
      return !samples && std::ranges::none_of(fragmentEdits, [&](const TextEdit& edit) {
        return edit.begin < extent.end && extent.begin < edit.end;
      });
    });
  }

  /// What the vertex stage has already, by the name that a writer will give it.
  Renaming declaredInVertex(std::span<const TextEdit> fragmentEdits) {
    Renaming declared;
    const std::vector<ir::GlobalId> used = ir::usedGlobals(module_, computed_.function);
    for (const ir::GlobalId id : module_.globals.ids()) {
      std::string& name = module_[module_[id].value].name;
      if (std::ranges::count(used, id) == 0) {
        name = kScaffold;
      } else if (module_[id].space != ir::AddressSpace::Private) {
        const std::string own = nameInVertex(module_[id]);
        Names linked{name};
        if (!isWgsl_) addStructNames(module_.types, module_[id].type, linked);
        if (!isWgsl_) resources_.insert(linked.begin(), linked.end());
        if (own.empty()) continue;
        for (const std::string& each : linked) declared[each] = each == name ? own : each;
      }
    }
    for (const std::string& name : interface_.names()) declared[name] = name;
    if (!sharesFile_) return declared;
    for (const Statement& declaration : work_.fragment.declarations()) {
      const std::string name(work_.fragment.tokens().nameOf(declaration));
      if (declaration.inner.empty()) declared[name] = name;
    }
    for (const ir::FunctionId function : ir::reachableFunctions(module_, computed_.function)) {
      if (function == computed_.function || !canCallOriginal(function, fragmentEdits)) continue;
      declared[module_[function].name] = module_[function].name;
    }
    return declared;
  }

  /// The function and all that it needs, as a writer gives them inside a stage that calls it.
  std::string writtenWork() {
    ir::EntryPoint entry{kScaffold, ir::Stage::Vertex, module_.addFunction(kScaffold)};
    const ir::Builder builder(module_, module_[entry.function].body);
    std::vector<ir::ValueId> arguments;
    for (const ir::ValueId parameter : module_[computed_.function].parameters) {
      arguments.push_back(builder.zero(module_[parameter].type));
    }
    builder.call(computed_.function, arguments);
    entry.outputs = {module_.addGlobal(kScaffold, {.type = ir::kVec4,
                                                   .space = ir::AddressSpace::Output,
                                                   .io = {ir::BuiltinValue::Position}})};
    builder.store(entry.outputs[0], builder.zero(ir::kVec4));
    return writeVertexStage(module_, entry);
  }

  /// Whether the vertex stage has this struct already. Two files may mean different things by
  /// one name.
  bool hasStruct(const Tokens& tokens, const Statement& structure) const {
    const std::string_view name = tokens.nameOf(structure);
    const auto own = std::ranges::find_if(declarations_, [&](const Statement& declaration) {
      return tokens_.nameOf(declaration) == name;
    });
    if (sharesFile_) return words_.contains(name);
    if (own != declarations_.end())
      return memberNames(tokens, structure) == memberNames(tokens_, *own);
    Names common;
    addWords(work_.common, common);
    return common.contains(name);
  }

  std::string workText(std::span<const TextEdit> fragmentEdits) {
    const Renaming declared = declaredInVertex(fragmentEdits);
    const std::string written = writtenWork();
    const Tokens tokens(written, isWgsl_);
    Renaming renaming = declared;
    if (interface_.style().isOldGlsl) renaming["textureLod"] = "texture2DLod";
    std::vector<Statement> kept;
    for (const Statement& declaration : tokens.declarations()) {
      const std::string_view word = tokens[declaration.first].text;
      const std::string name(tokens.nameOf(declaration));
      const bool isPreamble = word.starts_with("#version") || word == "precision" ||
                              word == "enable" || word == "diagnostic";
      const bool isScaffold =
          (name == "main" && !isWgsl_) ||
          tokens.text(declaration.first, declaration.end).find(kScaffold) != std::string::npos;
      if (isPreamble || isScaffold || declared.contains(name) ||
          (word == "struct" && hasStruct(tokens, declaration))) {
        continue;
      }
      if (words_.contains(name) && !resources_.contains(name) && word != "override") {
        renaming.try_emplace(name, freshName(name + "InVertex", taken_));
      }
      if (name == "iResolution") declaresResolution_ = true;
      kept.push_back(declaration);
    }
    function_ = renaming.try_emplace("computeHoisted", "computeHoisted").first->second;
    std::string text;
    for (const Statement& declaration : kept) {
      if (!declaration.inner.empty()) text += '\n';
      if (tokens.nameOf(declaration) == "computeHoisted") {
        text +=
            "// The fragment stage's work that is the same for all fragments, or can be "
            "interpolated.\n";
      }
      text += restyled(tokens, declaration, renaming, interface_.style().indent) + '\n';
    }
    return text;
  }

  /// `owner` is what the vertex stage's outputs are members of, with its dot.
  std::string callText(const std::string& owner) {
    std::vector<std::string> arguments;
    for (const ir::GlobalId input : computed_.inputs) {
      if (module_[input].io.builtin == ir::BuiltinValue::FragCoord) {
        arguments.emplace_back("(gl_Position.xy * 0.5 + 0.5) * iResolution.xy");
        needsResolution_ = true;
      }
      for (const ir::GlobalId output : vertex_.entry().outputs) {
        const ir::StageIo& io = (*vertex_.module)[output].io;
        if (io.builtin == ir::BuiltinValue::None && module_[input].io.builtin == io.builtin &&
            io.location == module_[input].io.location) {
          arguments.push_back(owner + vertex_.module->nameOf(output));
        }
      }
    }
    return fmt::format("{}({});", function_, fmt::join(arguments, ", "));
  }

  void insert(size_t offset, std::string text) {
    edits_.push_back({file_.name, offset, offset, std::move(text)});
  }

  std::string handOverInGlsl(const Statement& entry) {
    const std::string& indent = interface_.style().indent;
    std::string call = callText("");
    std::string code =
        needsResolution_ && !declaresResolution_ ? "\nuniform vec3 iResolution;\n" : "";
    if (const auto packed = interface_.packedValues(); !packed.empty()) {
      const std::string packer = freshName("packHoisted", taken_);
      code += fmt::format("\nvoid {}() {{\n", packer);
      for (const auto& [name, value] : packed)
        code += fmt::format("{}{} = {};\n", indent, name, value);
      code += "}\n";
      call += fmt::format("\n{}{}();", indent, packer);
    }
    for (size_t i = entry.first; i < entry.end; ++i) {
      if (tokens_[i].text != "return") continue;
      insert(tokens_[i].begin, "{ " + call + ' ');
      insert(tokens_[i + 1].end(), " }");
    }
    const Token brace = tokens_[entry.end - 1];
    const size_t line = tokens_.lineStart(brace.begin);
    const bool startsLine = line + tokens_.indentAt(line).size() == brace.begin;
    insert(startsLine ? line : brace.begin,
           fmt::format("{}{}{}\n", startsLine ? "" : "\n", indent, call));
    return code;
  }

  /// The entry point gets a wider result of its own, since others may share the one that it has.
  std::string handOverInWgsl(const Statement& entry) {
    const std::string& indent = interface_.style().indent;
    const size_t first = tokens_.closing(tokens_.parametersOf(entry)) + 3;
    const size_t brace = tokens_.find("{", first);
    const bool isBare = tokens_[first].text == "@";
    const std::string wider = freshName("HoistedOutput", taken_);
    const std::string widen = freshName("withHoisted", taken_);

    std::string members = indent + "@builtin(position) position: vec4f,\n";
    std::vector<std::string> values{"vertex"};
    if (!isBare) {
      const Statement& structure = declarationOf(tokens_[first].text);
      const size_t end = structure.end - (tokens_[structure.end - 2].text == "," ? 2 : 1);
      members = fmt::format("{}{},\n", indent, tokens_.text(structure.first + 3, end));
      values.clear();
      for (const ir::GlobalId output : vertex_.entry().outputs) {
        values.push_back("vertex." + vertex_.module->nameOf(output));
      }
    }
    for (const std::string& varying : interface_.wgslVaryings())
      members += indent + varying + ",\n";
    for (const auto& [name, value] : interface_.packedValues()) values.push_back(value);

    edits_.push_back({file_.name, tokens_[first].begin, tokens_[brace - 1].end(), wider});
    for (size_t i = brace; i < entry.end; ++i) {
      if (tokens_[i].text != "return") continue;
      edits_.push_back({file_.name, tokens_[i].end(), tokens_[i + 1].begin, ' ' + widen + '('});
      insert(tokens_[tokens_.find(";", i)].begin, ")");
    }
    return fmt::format(
        "\nstruct {0} {{\n{1}}}\n\nfn {2}(vertex: {3}) -> {0} {{\n{4}{5}\n{4}return "
        "{0}(\n{4}{4}{6});\n}}\n",
        wider, members, widen, isBare ? "vec4f" : tokens_[first].text, indent, callText("vertex."),
        fmt::join(values, ",\n" + indent + indent));
  }

  const HoistedWork& work_;
  const HoistInterface& interface_;
  const frame::Shader& vertex_;
  bool isWgsl_;
  bool isAssumed_;
  bool sharesFile_;
  Names& taken_;
  SourceFile file_;
  Tokens tokens_;
  std::vector<Statement> declarations_;
  ir::Module module_;  ///< The fragment stage's, and the work.
  transform::hoist::VertexWork computed_;
  Names words_;      ///< Those that a name in the vertex stage can clash with.
  Names resources_;  ///< Names by which GLSL links the stages, and which must stay.
  std::string function_;
  bool needsResolution_ = false;
  bool declaresResolution_ = false;
  std::vector<TextEdit> edits_;
};

}  // namespace

void editVertex(const HoistedWork& work, const SourceFile* file, Names& taken, Change& change) {
  VertexEditor(work, file, taken).run(change);
}

}  // namespace matiz::variant::rewrite
