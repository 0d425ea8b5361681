#include "scene/file/project.hpp"
#include "scene/uniform_file.hpp"

namespace matiz::scene::file {
namespace {

/// `PASS:NAME` is for one pass, and `NAME` for every pass that has it.
struct Address {
  std::vector<Pass*> passes;
  std::string name;
  bool isForOnePass = false;
};

Address addressOf(Project& project, const std::string& text) {
  if (const size_t colon = text.rfind(':'); colon != std::string::npos) {
    return {{&requireNamed(project.passes, {text.substr(0, colon)}, "pass")},
            text.substr(colon + 1),
            true};
  }
  Address address{.name = text};
  for (Pass& pass : project.passes) address.passes.push_back(&pass);
  return address;
}

void overrideUniform(Project& project, const UniformSetting& setting) {
  const Address address = addressOf(project, setting.name);
  const UniformSpec spec{.name = {address.name}, .values = setting.values, .isOption = true};
  (address.isForOnePass ? address.passes[0]->uniforms : project.scene.uniforms).push_back(spec);
}

void overrideTexture(Project& project, const TextureSetting& setting) {
  std::vector<TextureSpec>& textures = project.scene.textures;
  TextureSpec given{
      .name = {setting.name}, .source = setting, .sampling = {setting.filtering, setting.wrap}};
  if (setting.pattern) {
    given.sizing = {setting.pattern->size};
    given.format = setting.pattern->format;
  }
  TextureSpec* declared = findNamed(textures, setting.name);
  const bool replaces = declared != nullptr && declared->source;
  if (replaces) {
    given.sampling = given.sampling.over(declared->sampling);
    *declared = given;
  } else {
    given.name.text = setting.name + " (given)";
    std::erase_if(textures,
                  [&](const TextureSpec& other) { return other.name.text == given.name.text; });
    textures.push_back(given);
  }

  const Address address = addressOf(project, setting.name);
  bool isRead = replaces;
  for (Pass* pass : address.passes) {
    const ir::GlobalId id = pass->findResource(address.name);
    const bool isTexture =
        id && (*pass->module)[(*pass->module)[id].type].kind == ir::TypeKind::Texture;
    if (isTexture && !replaces) bindOf(*pass, address.name);
    for (BindSpec& bind : pass->binds) {
      const bool isVariable = isTexture && !replaces && bind.name.text == address.name;
      if ((!isVariable && bind.resource.text != address.name) ||
          (pass->isCompute() && pass->writes(bind.resource.text))) {
        continue;
      }
      bind = {
          bind.name, given.name, {}, Sampling{setting.filtering, setting.wrap}.over(bind.sampling)};
      isRead = true;
    }
  }
  if (isRead) return;
  textures.pop_back();
  throw inputError("--texture: no pass reads a texture '{}'{}", setting.name,
                   didYouMean(address.name, namesOf(textures)));
}

void overrideBuffer(Project& project, const BufferSetting& setting) {
  std::vector<BufferSpec>& buffers = project.scene.buffers;
  if (BufferSpec* declared = findNamed(buffers, setting.name)) {
    *declared = {{setting.name}, setting};
    return;
  }
  const Address address = addressOf(project, setting.name);
  bool isBound = false;
  for (Pass* pass : address.passes) {
    const ir::GlobalId id = pass->findResource(address.name);
    if (!id || (*pass->module)[id].space != ir::AddressSpace::Storage) continue;
    bindOf(*pass, address.name).resource = {setting.name};
    isBound = true;
  }
  if (!isBound) {
    throw inputError("--buffer: no pass has a storage buffer '{}'{}", setting.name,
                     didYouMean(address.name, namesOf(buffers)));
  }
  buffers.push_back({{setting.name}, setting});
}

/// Those that draw geometry in colour, or else all that draw in colour. A shadow map keeps its
/// state.
std::vector<Pass*> passesForState(Project& project) {
  std::vector<Pass*> passes;
  for (Pass& pass : project.passes) {
    if (!pass.colors.empty()) passes.push_back(&pass);
  }
  const auto fillsScreen = [](const Pass* pass) { return !pass->drawsGeometry(); };
  if (!std::all_of(passes.begin(), passes.end(), fillsScreen)) std::erase_if(passes, fillsScreen);
  return passes;
}

void overrideState(Project& project, const Options& options) {
  for (Pass& pass : project.passes) {
    if (options.samples) pass.samples.reset();
    if (options.workgroups && pass.isCompute()) pass.dispatch = options.workgroups;
    if (options.instanceCount && pass.vertices) pass.instances = *options.instanceCount;
    if (options.samples == 1) pass.alphaToCoverage = false;
    if (options.vertexCount && pass.vertices) pass.vertices = options.vertexCount;
  }
  for (Pass* pass : passesForState(project)) {
    if (options.samples) pass->samples = options.samples;
    if (options.cull) pass->cull = options.cull;
    pass->sampleMask = options.sampleMask.value_or(pass->sampleMask);
    if (options.depthTest == true) addDepth(project, *pass);
    if (options.depthTest && pass->depth) {
      pass->depth->state.compare =
          *options.depthTest ? frame::Compare::Less : frame::Compare::Always;
    }
  }
}

}  // namespace

void applyOptions(Project& project, const Options& options) {
  if (!options.mesh.empty())
    throw inputError("--mesh is for a lone shader; a scene file lists its own");
  Description& scene = project.scene;
  if (options.size) scene.size = options.size;
  if (options.time) {
    scene.time = options.time;
    for (ViewSpec& view : scene.views) view.time.reset();
  }
  if (options.format && scene.output) {
    findNamed(scene.textures, scene.output->text)->format = options.format;
  }
  if (!options.view.empty()) scene.views = {requireNamed(scene.views, {options.view}, "view")};
  if (!options.uniformsFile.empty()) {
    for (const UniformSetting& setting : readUniformFile(options.uniformsFile)) {
      overrideUniform(project, setting);
    }
  }
  for (const UniformSetting& setting : options.uniforms) overrideUniform(project, setting);
  for (const TextureSetting& setting : options.textures) overrideTexture(project, setting);
  for (const BufferSetting& setting : options.buffers) overrideBuffer(project, setting);
  overrideState(project, options);
}

}  // namespace matiz::scene::file
