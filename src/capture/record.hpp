#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "capture/options.hpp"

namespace matiz::capture {

/// The first frame that is as late as both say. With neither, the user chooses by a key in a window
/// that can be seen, and otherwise it is one that comes once the page has settled.
struct Moment {
  std::optional<uint32_t> frame;  ///< The first is 1.
  std::optional<double> afterSeconds;
};

/// Opens a page with the recorder in it, and gives the bytes of a `.matiz` file, not yet checked.
std::string record(const std::string& typedUrl, const Moment& moment,
                   const BrowserOptions& options);

}  // namespace matiz::capture
