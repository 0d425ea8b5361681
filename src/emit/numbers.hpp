#pragma once

#include <string>

namespace matiz::emit {

/// Appends the shortest literal that reads back as the finite `value`, with a point or an exponent.
void appendFloat(std::string& text, float value);

}  // namespace matiz::emit
