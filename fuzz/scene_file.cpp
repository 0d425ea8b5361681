#include "scene/file/scene_file.hpp"

#include "fuzz/target.hpp"

void matiz::fuzz::consume(const std::string& bytes) {
  scene::file::SceneFile(asFile("fuzzed.toml", bytes), {.size = frame::Extent{8, 8}}).makeScene({});
}
