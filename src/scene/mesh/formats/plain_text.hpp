#pragma once

#include <optional>

#include "base/source.hpp"

namespace matiz::scene::mesh::formats {

/// A text model as its format means it, however it was saved: UTF-8 whose lines end in LF or CRLF.
/// No-break spaces become spaces and decimal commas points, but not in the names of files and
/// materials. Gives nothing for what is not text.
std::optional<SourceFile> plainText(const SourceFile& file);

}  // namespace matiz::scene::mesh::formats
