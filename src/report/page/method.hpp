#pragma once

#include "report/page/library.hpp"

namespace matiz::report::page {

/// The experiments, the verdict's rules and the advice, which the page follows as data.
Json describeMethod();

}  // namespace matiz::report::page
