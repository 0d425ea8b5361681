#pragma once

#include "capture/options.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"

namespace matiz::cli {

/// `--browser` and `--headed`.
void addBrowserOptions(OptionList& list, capture::BrowserOptions& options);

/// The same options, telling the user of progress and warnings.
capture::BrowserOptions reportingTo(const Session& session, capture::BrowserOptions options);

}  // namespace matiz::cli
