#pragma once

#include <vector>

#include "device/candidate.hpp"

namespace matiz::device::gles {

/// The devices that have OpenGL ES 3.
std::vector<Candidate> findDevices(Search search);

}  // namespace matiz::device::gles
