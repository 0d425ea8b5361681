#pragma once

// What textures and buffers hold as a frame begins, in few bytes. Noise does not compress and mip
// levels follow from the first, so the page is told how to make them.

#include "frame/frame.hpp"
#include "report/page/library.hpp"

namespace matiz::report::page {

/// Each gives null for zeros.
Json describeContents(Library& library, const frame::Texture& texture);
Json describeContents(Library& library, const frame::Frame& frame, frame::BufferId id);

}  // namespace matiz::report::page
