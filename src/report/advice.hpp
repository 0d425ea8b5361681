#pragma once

#include <string>
#include <vector>

#include "study/diagnose.hpp"

namespace matiz::report {

/// What to try, best first, with what the experiments say that it can win.
std::vector<std::string> advise(const study::PassDiagnosis& pass);

}  // namespace matiz::report
