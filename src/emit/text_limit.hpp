#pragma once

#include <string>

#include "base/limits.hpp"
#include "ir/module.hpp"

namespace matiz::emit {

[[noreturn]] void refuseTextSize(const ir::Module& module, const Span& span);

/// Long names and large constants can make a short shader's translation huge. `span` is of what is
/// being written.
inline void checkTextSize(const std::string& text, const ir::Module& module, const Span& span) {
  if (text.size() > limits::kWrittenBytes) refuseTextSize(module, span);
}

}  // namespace matiz::emit
