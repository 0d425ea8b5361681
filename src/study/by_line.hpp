#pragma once

#include "study/count.hpp"

namespace matiz::study {

/// Fills in the lines, branches and files of `pass` from the instructions of its shaders.
void countByLine(PassCount& pass);

}  // namespace matiz::study
