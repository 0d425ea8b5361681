#pragma once

// From a Description to a Project, in which nothing is implicit. Each step has its own file.

#include <memory>
#include <string>
#include <vector>

#include "scene/file/description.hpp"
#include "scene/mesh/model.hpp"
#include "scene/scene.hpp"

namespace matiz::scene::file {

/// A pass, with what its files hold.
struct Pass : PassSpec {
  /// It has only the entry points that run. Null where meshes are drawn with their own materials.
  std::shared_ptr<const ir::Module> module;
  std::shared_ptr<const mesh::Model> model;  ///< All its meshes, if it has any.
  /// Those of its variables that are storage textures which it may write.
  std::vector<ir::GlobalId> storedTextures;
  std::vector<Assumption> assumed;
  bool isMainImage = false;
  bool hasOwnVertex = false;

  bool has(ir::Stage stage) const { return module && module->findEntryPoint(stage) != nullptr; }
  bool isCompute() const { return has(ir::Stage::Compute); }
  /// As against filling the screen with one or two triangles.
  bool drawsGeometry() const { return model || uint64_t{vertices.value_or(3)} * instances > 6; }
  /// The global of a texture, sampler or storage buffer, or none.
  ir::GlobalId findResource(std::string_view variable) const;
  bool attaches(std::string_view texture) const;
  /// Its attachments, and what its stored textures are bound to.
  std::vector<std::string> written() const;
  bool writes(std::string_view texture) const;
};

struct Project {
  Description scene;  ///< Its passes have moved to `passes`.
  std::vector<Pass> passes;
  bool hasFeedback = false;
  std::vector<Origin> origins;
  std::vector<std::string> filesRead;
};

/// Reads the shaders and meshes of each pass.
void readPrograms(Project& project, const SourceOptions& options);

/// Names every attachment and storage texture, gives each target a size and a format, and chooses
/// the picture.
void completeTargets(Project& project);

/// Binds variables to the resources that have their names, and checks the names in `bind`.
void completeBinds(Project& project);

/// Lays command-line options over the settings of the file.
void applyOptions(Project& project, const Options& options);

/// Throws for a uniform of the scene or of a view that no pass declares.
void checkSharedUniforms(const Project& project);

/// Settles sample counts and load and store operations, and checks that whatever is read was
/// written before.
void linkPasses(Project& project);

// For applyOptions, which may add a depth attachment and rebind a variable.
void addDepth(Project& project, Pass& pass);
BindSpec& bindOf(Pass& pass, const std::string& variable);

}  // namespace matiz::scene::file
