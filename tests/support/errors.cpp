#include "support/errors.hpp"

#include "matiz/error.hpp"

namespace matiz::test {

std::string errorFrom(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace matiz::test
