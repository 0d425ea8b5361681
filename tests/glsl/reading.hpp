#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "glsl/reader.hpp"

namespace matiz::glsl {

/// Reads `text` as the file `a.glsl`.
Program readShader(std::string text, Dialect dialect = Dialect::Auto);
/// Links `a.vert` and `a.frag`.
Program readPair(std::string vertex, std::string fragment, Dialect dialect = Dialect::Auto);

/// The first line of the error that reading gives, or "" if it gives none.
std::string errorIn(const std::string& text, Dialect dialect = Dialect::Auto);

/// The dump of one function, without the numbers of named values and with the others from 0.
std::string dumpOf(const std::string& text, std::string_view function);

/// The components of `expression`, which must be a constant of `type`.
std::vector<double> valueOf(const std::string& type, const std::string& expression,
                            const std::string& declarations = "");

/// The first global with that name and space. Throws if there is none.
const ir::Global& globalNamed(const ir::Module& module, std::string_view name,
                              ir::AddressSpace space);

}  // namespace matiz::glsl
