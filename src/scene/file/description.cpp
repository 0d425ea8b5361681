#include "scene/file/description.hpp"

#include <cmath>

namespace matiz::scene::file {

frame::Extent Sizing::on(frame::Extent screen) const {
  const auto side = [&](uint32_t pixels) {
    return static_cast<uint32_t>(std::max(std::floor(pixels * scale), 1.0));
  };
  return fixed.value_or(frame::Extent{side(screen.width), side(screen.height)});
}

Sampling Sampling::over(const Sampling& other) const {
  return {filter ? filter : other.filter, wrap ? wrap : other.wrap,
          compare ? compare : other.compare};
}

std::vector<AttachmentSpec*> PassSpec::attachments() {
  std::vector<AttachmentSpec*> all;
  all.reserve(colors.size() + 1);
  for (ColorSpec& color : colors) all.push_back(&color);
  if (depth) all.push_back(&*depth);
  return all;
}

}  // namespace matiz::scene::file
