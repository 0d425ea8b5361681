#include "base/quantities.hpp"
#include "frame/formats.hpp"
#include "scene/entry_points.hpp"
#include "scene/file/project.hpp"
#include "transform/entry_point.hpp"

namespace matiz::scene::file {
namespace {

using ir::TextureFormat;

bool writesFragDepth(const Pass& pass) {
  return pass.has(ir::Stage::Fragment) &&
         transform::findBuiltin(*pass.module,
                                pass.module->findEntryPoint(ir::Stage::Fragment)->outputs,
                                ir::BuiltinValue::FragDepth);
}

/// That of a target which the pass shares with an earlier one, or else its own.
Sizing sizingOf(const Project& project, Pass& pass) {
  if (pass.sizing) return *pass.sizing;
  for (const AttachmentSpec* attachment : pass.attachments()) {
    const TextureSpec* texture = findNamed(project.scene.textures, attachment->name.text);
    if (texture != nullptr && texture->sizing) return *texture->sizing;
  }
  return {};
}

TextureSpec& addTarget(Project& project, Pass& pass, const Name& name, TextureFormat format) {
  const Sizing sizing = sizingOf(project, pass);
  std::vector<TextureSpec>& textures = project.scene.textures;
  TextureSpec* texture = findNamed(textures, name.text);
  if (texture == nullptr) texture = &textures.emplace_back(TextureSpec{name});
  if (texture->source) {
    throw name.place.error("'{}' comes from a file or a pattern, so no pass can write it",
                           name.text);
  }
  texture->sizing = texture->sizing.value_or(sizing);
  texture->format = texture->format.value_or(format);
  return *texture;
}

TextureFormat colorFormatFor(const Pass& pass, ir::GlobalId output, bool isBuffer) {
  if (pass.format) return *pass.format;
  if (isBuffer) return TextureFormat::RGBA32Float;
  if (!output) return TextureFormat::RGBA8Unorm;
  const ir::ScalarKind kind = (*pass.module)[(*pass.module)[output].type].scalar;
  return ir::isFloat(kind) ? TextureFormat::RGBA8Unorm : frame::widestFormat(kind);
}

void nameColors(Pass& pass, const std::vector<ir::GlobalId>& outputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    Name& name = pass.colors.emplace_back(pass.colorDefaults).name = pass.name;
    if (outputs.size() == 1) continue;
    const std::string path = outputs[i] ? pass.module->nameOf(outputs[i]) : "";
    name.text =
        path.empty() ? fmt::format("{}.{}", name.text, i) : path.substr(path.rfind('.') + 1);
  }
}

void addColors(Project& project, Pass& pass) {
  const std::vector<ir::GlobalId> outputs =
      pass.module ? colorOutputs(*pass.module) : std::vector<ir::GlobalId>(1);
  if (!pass.listsTargets) nameColors(pass, outputs);
  const bool isBuffer = pass.isMainImage && &pass != &project.passes.back();
  for (size_t i = 0; i < pass.colors.size(); ++i) {
    ColorSpec& color = pass.colors[i];
    if (i >= outputs.size()) {
      throw color.name.place.error("'{}' would be output {}, but the shader has {}",
                                   color.name.text, i, counted(outputs.size(), "colour output"));
    }
    if (pass.module && !outputs[i]) color.state.writeMask = 0;
    TextureSpec& texture =
        addTarget(project, pass, color.name, colorFormatFor(pass, outputs[i], isBuffer));
    if (isBuffer && !texture.sampling.filter) texture.sampling.filter = Filtering::Linear;
  }
}

void addStoredTextures(Project& project, Pass& pass) {
  for (const ir::GlobalId id : pass.storedTextures) {
    const ir::TextureType& type = (*pass.module)[(*pass.module)[id].type].texture;
    const Name name = bindOf(pass, pass.module->nameOf(id)).resource;
    addTarget(project, pass, name, *type.storageFormat).dimension = type.dimension;
  }
}

std::optional<Name> lastPicture(const Project& project) {
  for (auto pass = project.passes.rbegin(); pass != project.passes.rend(); ++pass) {
    if (!pass->colors.empty()) return pass->colors[0].name;
    if (pass->storedTextures.empty()) continue;
    return findNamed(pass->binds, pass->module->nameOf(pass->storedTextures[0]))->resource;
  }
  const std::optional<DepthSpec>& depth = project.passes.back().depth;
  return depth ? std::optional(depth->name) : std::nullopt;
}

}  // namespace

void addDepth(Project& project, Pass& pass) {
  if (!pass.depth) pass.depth.emplace().name.place = pass.name.place;
  Name& name = pass.depth->name;
  if (name.text.empty()) name.text = pass.name.text + (pass.colors.empty() ? "" : ".depth");
  const bool namesFormat = pass.colors.empty() && pass.format;
  addTarget(project, pass, name, namesFormat ? *pass.format : TextureFormat::Depth32Float);
}

void completeTargets(Project& project) {
  for (Pass& pass : project.passes) {
    addStoredTextures(project, pass);
    if (pass.isCompute()) continue;
    addColors(project, pass);
    const bool tests = pass.depth || (!pass.refusesDepth && (pass.model || pass.colors.empty()));
    if (!tests && !writesFragDepth(pass)) continue;
    addDepth(project, pass);
    if (!tests) pass.depth->state.compare = frame::Compare::Always;
  }
  std::optional<Name>& output = project.scene.output;
  if (!output) output = lastPicture(project);
  if (!output) return;
  const TextureSpec& picture = requireNamed(project.scene.textures, *output, "texture");
  if (picture.source || !picture.format || !picture.sizing) {
    throw output->place.error("no pass writes '{}'", output->text);
  }
}

}  // namespace matiz::scene::file
