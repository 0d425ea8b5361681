// Checksums would stop nearly every changed archive. So an input that is JSON stands in for the
// manifest of a sound one.

#include "scene/capture/capture.hpp"

#include "capture/editable.hpp"
#include "fuzz/target.hpp"

void matiz::fuzz::consume(const std::string& bytes) {
  static test::EditableCapture sound(MATIZ_CAPTURE);
  sound.manifest = nlohmann::json::parse(bytes, nullptr, false);
  scene::capture::decodeCapture("a.matiz", sound.manifest.is_discarded() ? bytes : sound.bytes());
}
