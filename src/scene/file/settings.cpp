#include "scene/file/settings.hpp"

#include <fmt/format.h>

#include "ir/layout.hpp"
#include "scene/overrides.hpp"
#include "scene/uniforms.hpp"

namespace matiz::scene::file {
namespace {

std::string_view cameraNameOf(const Pass& pass) {
  return pass.camera ? std::string_view(pass.camera->text) : kMainCamera;
}

std::vector<std::string> uniformPaths(const Project& project) {
  std::vector<std::string> paths;
  for (const Pass& pass : project.passes) {
    if (!pass.module) continue;
    for (const ir::GlobalId id : pass.module->globals.ids()) {
      if ((*pass.module)[id].space != ir::AddressSpace::Uniform) continue;
      for (const ir::Field& field : ir::fieldsOf(*pass.module, id)) paths.push_back(field.path);
    }
  }
  return paths;
}

}  // namespace

Sizing sizingOfPass(const Project& project, const Pass& pass) {
  for (const TextureSpec& texture : project.scene.textures) {
    if (pass.attaches(texture.name.text)) return *texture.sizing;
  }
  for (const TextureSpec& texture : project.scene.textures) {
    if (pass.writes(texture.name.text)) return *texture.sizing;
  }
  return pass.sizing.value_or(Sizing{});
}

void checkSharedUniforms(const Project& project) {
  std::vector<const UniformSpec*> undeclared;
  undeclared.reserve(project.scene.uniforms.size());
  for (const UniformSpec& uniform : project.scene.uniforms) undeclared.push_back(&uniform);
  for (const ViewSpec& view : project.scene.views) {
    for (const UniformSpec& uniform : view.uniforms) undeclared.push_back(&uniform);
  }
  for (const Pass& pass : project.passes) {
    if (!pass.module || undeclared.empty()) continue;
    const Uniforms uniforms(pass.module);
    const Overrides constants(pass.module);
    std::erase_if(undeclared, [&](const UniformSpec* uniform) {
      return uniforms.declares(uniform->name.text) || constants.declares(uniform->name.text);
    });
  }
  if (undeclared.empty()) return;

  const auto& [name, place] = undeclared.front()->name;
  const std::vector<std::string> paths = uniformPaths(project);
  for (const std::string& path : paths) {
    if (path.ends_with('.' + name))
      throw place.error("set '{}' by its whole path, '{}'", name, path);
  }
  throw place.error("no pass declares a uniform '{}'{}", name,
                    didYouMean(name, std::vector<std::string_view>(paths.begin(), paths.end())));
}

const CameraSpec* Settings::findCamera(std::string_view name) const {
  if (name == kMainCamera && view_ != nullptr && view_->camera) return &*view_->camera;
  return findNamed(project_.scene.cameras, name);
}

Lens Settings::lens(const Name& name) const {
  const Pass* first = nullptr;
  const mesh::Model* model = nullptr;
  for (const Pass& pass : project_.passes) {
    if (cameraNameOf(pass) != name.text) continue;
    if (first == nullptr && name.text != kMainCamera) first = &pass;
    if (model == nullptr) model = pass.model.get();
  }
  const frame::Extent size =
      first == nullptr ? screen_ : sizingOfPass(project_, *first).on(screen_);
  const double aspect = static_cast<double>(size.width) / size.height;

  const CameraSpec* spec = findCamera(name.text);
  if (spec == nullptr && name.text == kMainCamera && model != nullptr) {
    return {mesh::defaultCamera(*model, aspect), aspect, true};
  }
  if (spec == nullptr) spec = &requireNamed(project_.scene.cameras, name, "camera");
  const bool fitsRange = model != nullptr && !spec->hasDepthRange;
  return {fitsRange ? mesh::withDepthRange(spec->camera, *model) : spec->camera,
          spec->aspect.value_or(aspect)};
}

std::optional<Lens> Settings::lensOf(const Pass& pass) const {
  if (pass.camera) return lens(*pass.camera);
  const bool isSeen = pass.model || (pass.drawsGeometry() && findCamera(kMainCamera) != nullptr);
  return isSeen ? std::optional(lens({std::string(kMainCamera)})) : std::nullopt;
}

std::vector<double> Settings::cameraValue(const UniformSpec& uniform,
                                          ir::Coordinates coordinates) const {
  constexpr std::string_view kParts[] = {"view", "projection", "view_projection", "position",
                                         "target"};
  const std::string& text = uniform.fromCamera;
  const size_t dot = text.rfind('.');
  const std::string part = dot == std::string::npos ? "" : text.substr(dot + 1);
  if (std::find(std::begin(kParts), std::end(kParts), part) == std::end(kParts)) {
    throw uniform.place.error(
        "a uniform takes numbers, or \"CAMERA.PART\" where PART is one of {}{}",
        fmt::join(kParts, ", "), didYouMean(part, kParts));
  }
  const Lens found = lens({text.substr(0, dot), uniform.place});
  const mesh::Camera& camera = found.camera;
  const auto list = [](const auto& values) {
    return std::vector<double>(values.begin(), values.end());
  };
  if (part == "position") return list(camera.position);
  if (part == "target") return list(camera.target);
  if (part == "view") return list(mesh::viewMatrix(camera));
  if (part == "projection") return list(mesh::projectionMatrix(camera, found.aspect, coordinates));
  return list(mesh::viewProjectionMatrix(camera, found.aspect, coordinates));
}

std::vector<UniformSetting> Settings::uniformsOf(const Pass& pass) const {
  if (!pass.module) {
    if (pass.uniforms.empty()) return {};
    throw pass.uniforms[0].name.place.error("pass '{}' has no shader, and so no uniforms",
                                            pass.name.text);
  }
  Uniforms declared(pass.module);
  Overrides constants(pass.module);
  std::vector<const UniformSpec*> specs;
  const auto addDeclared = [&](const std::vector<UniformSpec>& shared) {
    for (const UniformSpec& spec : shared) {
      if (declared.declares(spec.name.text) || constants.declares(spec.name.text))
        specs.push_back(&spec);
    }
  };
  addDeclared(project_.scene.uniforms);
  for (const UniformSpec& spec : pass.uniforms) specs.push_back(&spec);
  if (view_ != nullptr) addDeclared(view_->uniforms);
  std::stable_partition(specs.begin(), specs.end(),
                        [](const auto* spec) { return !spec->isOption; });

  std::vector<UniformSetting> settings;
  settings.reserve(specs.size());
  for (const UniformSpec* spec : specs) {
    const bool hasNumbers = spec->fromCamera.empty();
    settings.push_back({spec->name.text,
                        hasNumbers ? spec->values : cameraValue(*spec, pass.module->coordinates)});
    if (constants.declares(spec->name.text)) {
      spec->place.blame([&] { constants.set(settings.back()); });
      continue;
    }
    const Place& place = declared.declares(spec->name.text) ? spec->place : spec->name.place;
    place.blame([&] { declared.set(settings.back()); });
  }
  return settings;
}

}  // namespace matiz::scene::file
