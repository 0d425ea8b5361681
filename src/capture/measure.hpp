#pragma once

#include <string>

#include "capture/options.hpp"

namespace matiz::capture {

/// Opens a page of report/page/page.hpp with `#run`, and gives the JSON that it comes to. The time
/// limit starts again whenever the page moves on to something else.
std::string measureInBrowser(std::string html, const BrowserOptions& options);

}  // namespace matiz::capture
