#include "fuzz/target.hpp"
#include "scene/mesh/read.hpp"

void matiz::fuzz::consume(const std::string& bytes) {
  scene::mesh::readModel(asFile(MATIZ_MODEL_FILE, bytes));
}
