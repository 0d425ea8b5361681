#pragma once

#include <vector>

#include "device/candidate.hpp"

namespace matiz::device {

/// The simulator as a device. Its times are the host's, and say nothing about a GPU.
std::vector<Candidate> findSimulator(Search search);

}  // namespace matiz::device
