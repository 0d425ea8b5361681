#include "cli/options.hpp"

#include "report/profile_file.hpp"
#include "scene/parse.hpp"

namespace matiz::cli {

OptionList::Option& OptionList::add(Text name, Text form, Text help,
                                    std::function<void(Text)> take) {
  return options_.emplace_back(Option{name, form, help, group_, std::move(take)});
}

void OptionList::addFlag(Text name, Text help, bool& target) {
  add(name, "", help, [&target](Text) { target = true; });
}

OptionList::Option& OptionList::addPath(Text name, Text form, Text help, std::string& target) {
  return add(name, form, help, [&target](Text text) {
    if (text.empty()) throw inputError("the path is empty");
    target = text;
  });
}

void addSourceOptions(OptionList& list, Request& request) {
  using glsl::Dialect;
  scene::SourceOptions& source = request.scene.source;
  list.add("INPUT", "...",
           "A shader or two, a model, a scene.toml, a .matiz capture, a folder, or -",
           [&](Text text) { request.inputs.push_back(text); })
      .isRequired = true;
  list.beginGroup("Sources");
  list.add("-D", "NAME[=V]", "Define a macro",
           [&](Text text) { source.defines.push_back(scene::parseDefine(text)); });
  list.add("-I", "DIR", "Where #include <x> finds x or x.glsl",
           [&](Text text) { source.includeFolders.push_back(text); });
  list.add("--entry", "NAME", "A WGSL entry point; give it once for each stage",
           [&](Text text) { source.entryPoints.push_back(text); });
  list.addChoice("--dialect", "A named dialect is strict", source.dialect,
                 {{"auto", Dialect::Auto},
                  {"es100", Dialect::Es100},
                  {"es300", Dialect::Es300},
                  {"three", Dialect::Three},
                  {"shadertoy", Dialect::Shadertoy},
                  {"desktop", Dialect::Desktop}});
}

void addSceneOptions(OptionList& list, scene::Options& options) {
  using frame::Cull;
  list.beginGroup("Scene");
  list.add("--size", "WxH", "The target's size (1920x1080)",
           [&](Text text) { options.size = scene::parseSize(text); });
  list.add("--format", "F", "The target's format, by its WebGPU name (rgba8unorm)",
           [&](Text text) { options.format = scene::parseFormat(text); });
  list.add("--time", "T", "The time in seconds, for iTime and its like",
           [&](Text text) { options.time = scene::parseNumber(text); });
  list.add("--set", "NAME=V[,V...]", "A uniform's or override's value; matrices go by column",
           [&](Text text) { options.uniforms.push_back(scene::parseUniformSetting(text)); });
  list.add("--uniforms", "FILE.json", "Uniform values by name",
           [&](Text text) { options.uniformsFile = text; });
  list.add("--texture", "NAME=SRC[,nearest|linear|mipmap][,clamp|repeat]",
           "SRC is an image, noise:WxH:FORMAT or smooth:WxH:FORMAT",
           [&](Text text) { options.textures.push_back(scene::parseTextureSetting(text)); });
  list.add("--mesh", "FILE|sphere|plane", "A glTF, GLB, OBJ, PLY or STL model to draw",
           [&](Text text) { options.mesh = text; });
  list.add("--view", "NAME", "One of a scene's views", [&](Text text) { options.view = text; });
  list.add("--buffer", "NAME=FILE|zeros:N|random:N[:MIN:MAX]", "A storage buffer of N elements",
           [&](Text text) { options.buffers.push_back(scene::parseBufferSetting(text)); });
  list.add("--dispatch", "X,Y,Z", "How many workgroups a compute shader runs",
           [&](Text text) { options.workgroups = scene::parseWorkgroups(text); });
  list.add("--instances", "N", "How many instances the vertex shader draws",
           [&](Text text) { options.instanceCount = positive(scene::parseUnsigned(text)); });
  list.add("--draw", "N", "How many vertices the vertex shader draws",
           [&](Text text) { options.vertexCount = positive(scene::parseUnsigned(text)); });
  list.addChoice("--cull", "Which faces to drop", options.cull,
                 {{"none", Cull::None}, {"back", Cull::Back}, {"front", Cull::Front}});
  list.addChoice("--depth", "The depth test", options.depthTest, {{"none", false}, {"less", true}});
  list.addChoice("--samples", "Samples a pixel", options.samples, {{"1", 1}, {"4", 4}});
  list.add("--sample-mask", "M", "The samples that may be written, such as 0b0101",
           [&](Text text) { options.sampleMask = scene::parseUnsigned(text); });
}

void addTimeoutOption(OptionList& list, Request& request) {
  list.add("--timeout", "SECONDS", "Give up after this long without progress (120)",
           [&](Text text) { request.timeoutSeconds = positive(scene::parseNumber(text)); });
}

void addDeviceOptions(OptionList& list, Request& request, bool takesBrowser) {
  list.beginGroup("Device");
  std::vector<std::pair<std::string, std::string>> backends{
      {"auto", "auto"}, {"webgpu", "webgpu"}, {"gles", "gles"}, {"sim", "sim"}};
  if (takesBrowser) backends.emplace_back("browser", "browser");
  list.addChoice("--backend", "auto prefers a real GPU, then webgpu", request.backend, backends);
  list.add("--device", "NAME", "Part of a name that 'matiz devices' lists",
           [&](Text text) { request.deviceName = text; });
  addTimeoutOption(list, request);
}

void addRunOptions(OptionList& list, Request& request, bool takesBrowser) {
  addSourceOptions(list, request);
  addSceneOptions(list, request.scene);
  addDeviceOptions(list, request, takesBrowser);
  list.add("--loop-limit", "N", "Loop rounds in one invocation that count as endless",
           [&](Text text) { request.loopLimit = positive(scene::parseUnsigned(text)); });
}

void addProfileOption(OptionList& list, Request& request) {
  list.add("--profile", "desktop|phone|FILE", "The GPU to model (desktop)",
           [&](Text text) { request.profile = report::findProfile(text); });
}

void addSimulatorOptions(OptionList& list, Request& request) {
  addProfileOption(list, request);
  list.addChoice("--wave", "Lanes in a wave, in place of the profile's", request.waveLanes,
                 {{"4", 4}, {"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}, {"128", 128}});
  list.add("--step-limit", "N", "Instructions of one wave that count as endless",
           [&](Text text) { request.stepLimit = positive(scene::parseUnsigned(text)); });
}

}  // namespace matiz::cli
