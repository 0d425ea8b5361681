#include <cstdio>

#include <matiz/device.hpp>

int main() {
  const matiz::Picture picture = matiz::Device("sim").render(
      {.colors = {matiz::tsl::vec4(0.25, 0.5, 0.75, 1)}}, {.width = 1, .height = 1});
  std::printf("%d %d %d %d\n", picture.rgba[0], picture.rgba[1], picture.rgba[2], picture.rgba[3]);
}
