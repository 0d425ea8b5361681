#include "emit/text_limit.hpp"

#include <fmt/core.h>

namespace matiz::emit {

void refuseTextSize(const ir::Module& module, const Span& span) {
  throw module.sources.error(
      span, fmt::format("the translation is larger than {} MiB", limits::kWrittenBytes >> 20));
}

}  // namespace matiz::emit
