#include "cli/outcome.hpp"

#include <new>

#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace matiz::cli {
namespace {

using Json = nlohmann::ordered_json;

Error asError(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return *error;
  if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
    return deviceError("out of memory; try a smaller --size or smaller textures");
  }
  return internalError("{}", exception.what());
}

}  // namespace

std::string jsonLine(const Job& job, const Json& keys) {
  Json result{{"schema", 1}};
  if (!job.paths.empty()) result["input"] = job.input();
  result.update(keys);
  result.emplace("assumed", Json::array());
  // A file's name can be in any encoding.
  return result.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Outcome failure(const Job& job, const std::exception& exception, bool json) {
  const Error error = asError(exception);
  Outcome outcome{error.kind() == Error::Kind::Input ? kBadInput : kFailed};
  const bool needsName = job.isInFolder() && !error.location();
  outcome.standardError = fmt::format("{}{}\n", needsName ? job.input() + ": " : "", error.what());
  if (error.kind() == Error::Kind::Internal) {
    outcome.standardError +=
        "This is a bug in Matiz. Please report it, with the command and its "
        "input files.\n";
  }
  if (json) {
    outcome.standardOutput =
        jsonLine(job, {{"error", error.what()}, {"exit_code", static_cast<int>(outcome.exitCode)}});
  }
  return outcome;
}

}  // namespace matiz::cli
