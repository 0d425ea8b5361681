#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/session.hpp"
#include "scene/capture/capture.hpp"
#include "scene/scene.hpp"
#include "scene/sources.hpp"
#include "study/trials.hpp"
#include "study/views.hpp"

namespace matiz::cli {

/// A job's INPUT, of whatever kind, as sources or as a scene.
class Input {
 public:
  Input(const Session& session, const Job& job) : session_(session), job_(job) {}

  scene::Sources readSources();
  scene::Scene sceneToRender();
  /// In its worst view, and smaller on a software driver unless a size was given.
  scene::Scene sceneToTime(std::optional<uint32_t> samples = {});
  /// The input that gave `scene`, at other times and sizes. A capture has none.
  std::vector<study::Trial> otherMoments(const scene::Scene& scene);
  /// What sceneToTime last gave, at another number of samples or another size.
  frame::Frame sameViewAt(std::optional<uint32_t> samples, std::optional<frame::Extent> size = {});

  const std::vector<std::string>& filesRead() const { return filesRead_; }
  /// Those that sceneToTime tried, worst first.
  const std::vector<study::ViewTime>& views() const { return views_; }
  /// What else a capture holds, once its scene has been taken. Null for any other input.
  const scene::capture::Capture* capture() const { return capture_ ? &*capture_ : nullptr; }
  /// Whether `path` is a file that this or any other job reads.
  bool includes(const std::string& path) const;

 private:
  bool isSceneFile() const;
  bool isModel() const;
  bool isCapture() const;
  scene::Scene sceneFromCapture(const scene::Options& options);
  scene::Scene sceneFromFile(const scene::Options& given, frame::Extent sizeOnSoftware);
  scene::Scene sceneFromModel(const scene::Options& options);
  scene::Scene makeSceneToTime(std::optional<uint32_t> samples,
                               std::optional<frame::Extent> size = {});

  const Session& session_;
  const Job& job_;
  std::vector<std::string> filesRead_;
  std::vector<study::ViewTime> views_;
  std::optional<scene::capture::Capture> capture_;
};

}  // namespace matiz::cli
