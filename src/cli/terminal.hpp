#pragma once

#include <functional>
#include <string_view>

namespace matiz::cli {

/// Whether standard output is a terminal whose user has not set NO_COLOR.
bool wantsColor();

/// Rewrites one line on standard error, if that is a terminal. An empty text clears it.
void showProgress(std::string_view text);

/// Holds back Ctrl-C and its like until `action` is done.
void runUninterrupted(const std::function<void()>& action);

}  // namespace matiz::cli
