#pragma once

#include <functional>
#include <string>

namespace matiz::test {

/// The full text of the Error that `action` throws, or "" if it throws none.
std::string errorFrom(const std::function<void()>& action);

}  // namespace matiz::test
