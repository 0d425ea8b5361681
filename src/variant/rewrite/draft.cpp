#include "variant/rewrite/draft.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <memory>

#include "base/error.hpp"
#include "base/file.hpp"
#include "frame/validate.hpp"
#include "scene/sources.hpp"
#include "transform/widen_outputs.hpp"

namespace matiz::variant::rewrite {
namespace {

std::vector<frame::Shader*> shadersIn(frame::Frame& frame) {
  std::vector<frame::Shader*> shaders;
  for (frame::RenderPipeline& pipeline : frame.renderPipelines) {
    shaders.push_back(&pipeline.vertex);
    if (pipeline.fragment) shaders.push_back(&*pipeline.fragment);
  }
  for (frame::ComputePipeline& pipeline : frame.computePipelines) {
    shaders.push_back(&pipeline.compute);
  }
  return shaders;
}

const SourceFile* sourceOf(const ir::Module& module, const ir::EntryPoint& entry) {
  const Span& span = module[entry.function].span;
  return span ? &module.sources.fileOf(span.expansion) : nullptr;
}

const SourceFile* firstFileOf(const SourceMap& sources) {
  return &sources.fileOf({1, 1});
}

bool hasText(const ir::Module& module) {
  return std::ranges::any_of(module.entryPoints, [&](const ir::EntryPoint& entry) {
    return sourceOf(module, entry) != nullptr;
  });
}

const frame::Shader* shadingStageOf(const Program& program) {
  return program.compute != nullptr ? program.compute : program.fragment;
}

/// GLSL's reader numbers resources in the order in which it meets them, which an edit can change.
void keepBindings(ir::Module& module, const ir::Module& old) {
  using Key = std::pair<std::string, std::string>;
  std::map<Key, const ir::Global*> known;
  for (const ir::Global& global : old.globals) {
    if (global.isResource()) known[{old[global.value].name, old[global.type].name}] = &global;
  }
  for (ir::Global& global : module.globals) {
    const auto found = known.find({module[global.value].name, module[global.type].name});
    if (!global.isResource() || found == known.end()) continue;
    global.binding = found->second->binding;
    global.looseOffset = found->second->looseOffset;
  }
}

/// The same for the inputs of a stage whose feeder stays as it was.
void keepLocations(ir::Module& module, const ir::EntryPoint& entry, const frame::Shader& old) {
  for (const ir::GlobalId input : entry.inputs) {
    for (const ir::GlobalId earlier : old.entry().inputs) {
      if (old.module->nameOf(earlier) != module.nameOf(input)) continue;
      module[input].io.location = (*old.module)[earlier].io.location;
    }
  }
}

const ir::EntryPoint* successorOf(const ir::Module& module, const frame::Shader& old) {
  const bool isGlsl = module.coordinates == ir::Coordinates::Gl;
  return module.findEntryPoint(old.entry().stage, isGlsl ? "" : old.entry().name);
}

}  // namespace

Draft::Draft(const scene::Scene& scene, std::vector<frame::Frame> others)
    : frames_(std::move(others)), origins_(scene.origins), isExcerpt_(scene.origins.empty()) {
  frames_.insert(frames_.begin(), scene.frame);
  const std::vector<frame::Shader*> shaders = shadersIn(frames_.front());
  for (const frame::Shader* shader : shaders) addOriginOf(*shader->module);
  // With the same modules, a device builds each pipeline once.
  for (frame::Frame& other : frames_) {
    const std::vector<frame::Shader*> own = shadersIn(other);
    if (own.size() != shaders.size())
      throw internalError("the frames of a draft differ in shaders");
    for (size_t i = 0; i < own.size(); ++i) {
      own[i]->module = shaders[i]->module;
      own[i]->entryIndex = shaders[i]->entryIndex;
    }
  }
}

/// WGSL has no macros or includes, so its module holds all that it was read from.
void Draft::addOriginOf(const ir::Module& module) {
  if (module.coordinates != ir::Coordinates::WebGpu || !hasText(module)) return;
  if (originOf(module) != nullptr) return;
  scene::Origin origin{.sources = module.sources};
  for (const ir::EntryPoint& entry : module.entryPoints) {
    const SourceFile* file = sourceOf(module, entry);
    // The spans of a node graph name C++ files, and have none of their text.
    if (file == nullptr || file->text.find('@') == std::string::npos) continue;
    if (std::ranges::count(origin.stages, file->name, &SourceFile::name) == 0) {
      origin.stages.push_back(*file);
    }
  }
  if (!origin.stages.empty()) origins_.push_back(std::move(origin));
}

const scene::Origin* Draft::originOf(const ir::Module& module) const {
  if (!hasText(module)) return nullptr;
  for (const scene::Origin& origin : origins_) {
    if (firstFileOf(origin.sources) == firstFileOf(module.sources)) return &origin;
  }
  return nullptr;
}

std::vector<Program> Draft::programs() const {
  std::vector<Program> all;
  for (const frame::RenderPipelineId id : frame().renderPipelines.ids()) {
    const frame::RenderPipeline& pipeline = frame().renderPipelines[id];
    auto same = std::ranges::find_if(all, [&](const Program& program) {
      const frame::RenderPipeline& first = frame().renderPipelines[program.pipelines[0]];
      return first.vertex == pipeline.vertex && first.fragment == pipeline.fragment;
    });
    if (same == all.end()) {
      same =
          all.insert(same, {&pipeline.vertex, pipeline.fragment ? &*pipeline.fragment : nullptr});
    }
    same->pipelines.push_back(id);
  }
  for (const frame::ComputePipeline& pipeline : frame().computePipelines) {
    const auto isSame = [&](const Program& program) {
      return program.compute != nullptr && *program.compute == pipeline.compute;
    };
    if (std::ranges::none_of(all, isSame)) all.push_back({.compute = &pipeline.compute});
  }
  return all;
}

std::vector<Program> Draft::shadingPrograms() const {
  std::vector<Program> distinct;
  std::set<std::pair<std::string, std::string>> seen;
  for (Program& program : programs()) {
    const frame::Shader* shader = shadingStageOf(program);
    const SourceFile* file = shader != nullptr ? fileOf(*shader) : nullptr;
    if (file != nullptr && seen.emplace(file->name, shader->entry().name).second) {
      distinct.push_back(std::move(program));
    }
  }
  return distinct;
}

std::deque<StageText> Draft::shadingStages() const {
  std::deque<StageText> stages;
  for (const Program& program : shadingPrograms()) {
    const frame::Shader& shader = *shadingStageOf(program);
    stages.emplace_back(shader, *fileOf(shader));
  }
  return stages;
}

std::vector<SourceFile> Draft::files() const {
  std::vector<SourceFile> all;
  for (const scene::Origin& origin : origins_) {
    for (const SourceFile& file : origin.stages) {
      if (std::ranges::count(all, file.name, &SourceFile::name) == 0) all.push_back(file);
    }
  }
  return all;
}

const SourceFile* Draft::fileOf(const frame::Shader& shader) const {
  const scene::Origin* origin = originOf(*shader.module);
  const SourceFile* read = sourceOf(*shader.module, shader.entry());
  if (origin == nullptr || read == nullptr) return nullptr;
  const auto found = std::ranges::find(origin->stages, read->name, &SourceFile::name);
  return found != origin->stages.end() ? &*found : nullptr;
}

std::string Draft::commonTextOf(const frame::Shader& shader) const {
  std::string text;
  if (const scene::Origin* origin = originOf(*shader.module)) {
    for (const std::string& path : origin->options.common) text += readText(path).text + '\n';
  }
  return text;
}

bool Draft::isMainImage(const frame::Shader& shader) const {
  const scene::Origin* origin = originOf(*shader.module);
  return origin != nullptr && origin->isMainImage;
}

Draft Draft::with(std::span<const Change* const> changes) const {
  std::vector<TextEdit> edits;
  for (const Change* change : changes) {
    edits.insert(edits.end(), change->edits.begin(), change->edits.end());
  }
  Draft next = *this;
  for (scene::Origin& origin : next.origins_) {
    bool isChanged = false;
    for (SourceFile& file : origin.stages) {
      std::string text = applyEdits(file, edits);
      isChanged = isChanged || text != file.text;
      file.text = std::move(text);
    }
    for (const Change* change : changes) {
      const std::optional<NewStage>& vertex = change->newVertex;
      if (!vertex || vertex->fragmentFile != origin.stages.back().name) continue;
      origin.stages.insert(origin.stages.begin(),
                           {vertexFileFor(vertex->fragmentFile), vertex->text});
      isChanged = true;
    }
    if (isChanged) next.readAgain(origin);
  }
  for (frame::Frame& frame : next.frames_) {
    for (const Change* change : changes) {
      if (change->editFrame) change->editFrame(frame);
      if (change->adjustment) scene::adjust(frame, *change->adjustment);
    }
  }
  for (const Change* change : changes) {
    if (change->adjustment) next.adjustments_.push_back(*change->adjustment);
  }
  frame::validate(next.frame());
  return next;
}

bool Draft::accepts(const Change& change) const {
  try {
    with(std::array{&change});
    return true;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Input) throw;
    return false;
  }
}

void Draft::readAgain(scene::Origin& origin) {
  scene::Sources sources = scene::readSources(origin);
  const auto module = std::make_shared<ir::Module>(std::move(sources.module));
  for (ir::EntryPoint& entry : module->entryPoints) {
    if (entry.stage == ir::Stage::Fragment) transform::widenOutputs(*module, entry);
  }
  const bool isGlsl = module->coordinates == ir::Coordinates::Gl;
  const bool hasVertex = module->findEntryPoint(ir::Stage::Vertex) != nullptr;
  for (frame::Frame& frame : frames_) {
    for (frame::Shader* shader : shadersIn(frame)) {
      if (originOf(*shader->module) != &origin) continue;
      const ir::EntryPoint* entry = successorOf(*module, *shader);
      if (entry == nullptr) {
        // A stage that was assumed stays as it is.
        if (sourceOf(*shader->module, shader->entry()) == nullptr) continue;
        throw inputError("the entry point '{}' is gone", shader->entry().name);
      }
      if (isGlsl) keepBindings(*module, *shader->module);
      if (isGlsl && (entry->stage == ir::Stage::Vertex || !hasVertex)) {
        keepLocations(*module, *entry, *shader);
      }
      shader->module = module;
      shader->entryIndex = static_cast<size_t>(entry - module->entryPoints.data());
    }
  }
  origin.sources = module->sources;
}

std::string vertexFileFor(const std::string& fragmentFile) {
  const std::string name = scene::shaderName(fragmentFile) + ".vert";
  return std::filesystem::path(fragmentFile).replace_filename(name).string();
}

std::string applyEdits(const SourceFile& file, std::span<const TextEdit> edits) {
  std::vector<const TextEdit*> own;
  for (const TextEdit& edit : edits) {
    if (edit.file == file.name) own.push_back(&edit);
  }
  std::ranges::stable_sort(own, {},
                           [](const TextEdit* edit) { return std::pair(edit->begin, edit->end); });
  const bool hasCarriageReturns = file.text.find("\r\n") != std::string::npos;
  std::string text;
  size_t copied = 0;
  for (const TextEdit* edit : own) {
    if (edit->begin < copied) throw inputError("it overlaps a rewrite that was kept");
    if (edit->end > file.text.size()) throw inputError("it would change a common file");
    text.append(file.text, copied, edit->begin - copied);
    for (const char c : edit->text) {
      if (c == '\n' && hasCarriageReturns && !text.ends_with('\r')) text += '\r';
      text += c;
    }
    copied = edit->end;
  }
  return text.append(file.text, copied);
}

}  // namespace matiz::variant::rewrite
