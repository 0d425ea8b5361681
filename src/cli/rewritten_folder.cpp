#include "cli/rewritten_folder.hpp"

#include <filesystem>
#include <map>
#include <set>

#include "base/file.hpp"
#include "base/limits.hpp"
#include "frame/passes.hpp"
#include "scene/file/adjustments.hpp"
#include "scene/file/scene_file.hpp"
#include "scene/file/write.hpp"
#include "scene/mesh/read.hpp"
#include "scene/uniform_file.hpp"
#include "variant/rewrite/diff.hpp"

namespace matiz::cli {
namespace {

namespace fs = std::filesystem;

class RewrittenFolder {
 public:
  RewrittenFolder(Task& task, const study::Optimization& result)
      : task_(task),
        result_(result),
        input_(task.job.input()),
        root_(whole(input_).parent_path()),
        folder_(task.job.isInFolder() ? task.inOutputFolder(task.job.name) : task.request.output) {}

  void addSources() {
    std::string diff;
    for (const study::RewrittenFile& file : result_.files) {
      fs::path place = isInside(file.name) ? whole(file.name).lexically_relative(root_)
                                           : fs::path(file.name).filename();
      diff += variant::rewrite::unifiedDiff(file.before ? place.generic_string() : "",
                                            file.before.value_or(""), place.generic_string(),
                                            file.after);
      if (gainsVertex(file)) place.replace_filename(scene::shaderName(file.name) + ".frag");
      add(file.name, place, file.after);
    }
    task_.addFile((folder_ / (scene::shaderName(input_) + ".diff")).string(), std::move(diff));
  }

  void addSceneFile(const scene::Scene& scene) {
    for (const std::string& path : task_.input.filesRead()) {
      std::error_code ignored;
      if (path == input_ || places_.contains(whole(path)) || !isInside(path) ||
          !fs::is_regular_file(path, ignored)) {
        continue;
      }
      add(path, whole(path).lexically_relative(root_), readBytes(path, limits::kResourceBytes));
    }
    const bool isScene = scene::file::isSceneFile(input_);
    task_.addFile((folder_ / "scene.toml").string(),
                  (isScene ? movedSceneFile() : newSceneFile(scene)) +
                      scene::file::adjustmentTables(scene.frame, result_.adjustments));
  }

 private:
  static fs::path whole(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

  bool isInside(const std::string& path) const {
    const fs::path relative = whole(path).lexically_relative(root_);
    return !relative.empty() && *relative.begin() != "..";
  }

  bool gainsVertex(const study::RewrittenFile& file) const {
    return file.before &&
           std::ranges::any_of(result_.files, [&](const study::RewrittenFile& other) {
             return !other.before && other.name == variant::rewrite::vertexFileFor(file.name);
           });
  }

  void add(const std::string& path, const fs::path& place, std::string bytes) {
    if (!taken_.insert(place).second) {
      throw inputError("two of the input's files would both be written as '{}'", place.string());
    }
    places_[whole(path)] = place.generic_string();
    task_.addFile((folder_ / place).string(), std::move(bytes));
  }

  std::string relocated(const fs::path& path) const {
    const auto known = places_.find(whole(path));
    if (known != places_.end()) return known->second;
    return fs::weakly_canonical(whole(path))
        .lexically_proximate(fs::weakly_canonical(whole(folder_)))
        .generic_string();
  }

  std::string movedSceneFile() const {
    return scene::file::withPaths(readText(input_).text, [&](const std::string& text) {
      std::error_code ignored;
      const fs::path path = root_ / text;
      const bool isPath =
          places_.contains(whole(path)) || (!isInside(path.string()) && fs::exists(path, ignored));
      return isPath ? relocated(path) : text;
    });
  }

  std::string newSceneFile(const scene::Scene& scene) const {
    scene::Options options = task_.request.scene;
    const std::string name = scene::shaderName(input_);
    if (scene::mesh::isModelFile(input_)) {
      options.mesh = input_;
    } else if (options.uniformsFile.empty()) {
      options.uniformsFile = uniformsBeside(name);
    }
    std::vector<std::string> shaders;
    shaders.reserve(result_.files.size());
    for (const study::RewrittenFile& file : result_.files) shaders.push_back(relocated(file.name));
    if (std::ranges::any_of(task_.input.filesRead(),
                            [&](const auto& path) { return !isInside(path); })) {
      options.source.includeFolders.push_back(root_.string());
    }
    // A scene file takes no guess among several entry points.
    if (!shaders.empty() && options.source.entryPoints.empty() && scene.frame.steps.size() == 1) {
      for (const frame::ShaderUse& use : frame::shaderUses(result_.frame, result_.frame.steps[0])) {
        const ir::Module& module = *use.shader->module;
        const std::string& entry = use.shader->entry().name;
        if (module.coordinates == ir::Coordinates::WebGpu &&
            module[use.shader->entry().function].span &&
            std::ranges::count(options.source.entryPoints, entry) == 0) {
          options.source.entryPoints.push_back(entry);
        }
      }
    }
    return scene::file::sceneFileFor(frame::passName(scene.frame, 0), shaders, options,
                                     [&](const std::string& path) { return relocated(path); });
  }

  /// Empty unless there is such a file, and it has the form of one.
  std::string uniformsBeside(const std::string& name) const {
    const std::string path = (root_ / (name + ".json")).string();
    try {
      return scene::readUniformFile(path).empty() ? "" : path;
    } catch (const Error&) {
      return {};
    }
  }

  Task& task_;
  const study::Optimization& result_;
  std::string input_;
  fs::path root_;
  fs::path folder_;
  std::map<fs::path, std::string> places_;
  std::set<fs::path> taken_;
};

}  // namespace

void addRewrittenFolder(Task& task, const scene::Scene& scene, const study::Optimization& result) {
  RewrittenFolder folder(task, result);
  if (!result.files.empty()) folder.addSources();
  // A capture's resources are in no file that a scene could name.
  if (task.input.capture() == nullptr) folder.addSceneFile(scene);
}

}  // namespace matiz::cli
