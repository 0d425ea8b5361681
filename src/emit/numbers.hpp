#pragma once

#include <string>

namespace matiz::emit {

/// Appends the shortest literal that reads back as the finite `value`, with a point or an exponent.
void appendFloat(std::string& text, float value);

/// That literal as a compiler holds it while it has 64 bits: 0.1, and not 0.100000001490116.
double literalAsDouble(float value);

}  // namespace matiz::emit
