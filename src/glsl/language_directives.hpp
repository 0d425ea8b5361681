#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "glsl/macro.hpp"
#include "glsl/options.hpp"
#include "glsl/preprocessor.hpp"
#include "glsl/token.hpp"

/// `#version` and `#extension`, and the macros that tell a shader which language it is in. Each
/// `line` is what follows the name of the directive, and ends with End.
namespace matiz::glsl {

Version parseVersion(const SourceMap& sources, std::span<const Token> line, Dialect dialect);

/// Replaces the macros of any earlier version.
void defineVersionMacros(MacroTable& macros, const Version& version);

/// Adds to `enabled`, or removes from it. With `hasEs100Extensions` false, they are unknown.
void applyExtension(const SourceMap& sources, std::span<const Token> line, bool hasEs100Extensions,
                    std::vector<std::string>& enabled);

}  // namespace matiz::glsl
