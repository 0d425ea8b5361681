#include "cli/outcome.hpp"

#include <cstdio>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "cli/shortage.hpp"

namespace matiz::cli {
namespace {

using Json = nlohmann::ordered_json;

Error asError(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return *error;
  return asShortage(exception).value_or(internalError("{}", exception.what()));
}

/// A driver that lacks memory may fail in any way, or seem not to be there.
Error withMemoryLimit(const Error& error) {
  const std::optional<uint64_t> limit = memoryLimit();
  if (!limit || error.kind() == Error::Kind::Input) return error;
  std::vector<Note> notes = error.notes();
  notes.push_back({fmt::format("ulimit allows only {} MiB of memory", *limit >> 20)});
  return {error.kind(), error.message(), error.location(), std::move(notes)};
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
  const Error error = withMemoryLimit(asError(exception));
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

void print(const Outcome& outcome) {
  std::fwrite(outcome.standardError.data(), 1, outcome.standardError.size(), stderr);
  std::fwrite(outcome.standardOutput.data(), 1, outcome.standardOutput.size(), stdout);
  std::fflush(stdout);
}

}  // namespace matiz::cli
