#pragma once

#include <functional>
#include <string>
#include <vector>

#include "matiz/build.hpp"

namespace matiz::test {

/// A program that graphs.mjs has too, under the same name.
struct Twin {
  std::string name;
  std::string geometry;  ///< "plane" or "sphere".
  std::function<tsl::RenderProgram()> make;
};

std::vector<Twin> flatTwins();
std::vector<Twin> materialTwins();

inline tsl::Node unit(const tsl::Node& value) {
  return value.mul(0.5).add(0.5);
}

template <class... Parts>
tsl::Node rgb(const Parts&... parts) {
  return tsl::vec4(parts..., 1);
}

}  // namespace matiz::test
