#pragma once

#include "base/quantities.hpp"

namespace matiz::report {

using matiz::byteSize;
using matiz::counted;
using matiz::grouped;
using matiz::percent;
using matiz::rounded;

}  // namespace matiz::report
