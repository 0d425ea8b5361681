#include "matiz/accessors.hpp"

#include <string>

namespace matiz::tsl {
namespace {

std::string numbered(const std::string& name, uint32_t index) {
  return index == 0 ? name : name + std::to_string(index);
}

}  // namespace

Node uv(uint32_t index, Where where) {
  return attribute(numbered("uv", index), vec2, where);
}

Node vertexColor(uint32_t index, Where where) {
  return attribute(numbered("color", index), vec4, where);
}

}  // namespace matiz::tsl
