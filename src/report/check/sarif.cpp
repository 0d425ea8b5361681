#include "report/check/sarif.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/error.hpp"
#include "study/check/check.hpp"

namespace matiz::report {
namespace {

using Sarif = nlohmann::ordered_json;

constexpr std::string_view kSourceRoot = "SRCROOT";

std::string percentEncoded(const std::string& path) {
  constexpr std::string_view kPlain = "-._~/";
  std::string uri;
  for (const char byte : path) {
    const bool isAlphanumeric = (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
                                (byte >= 'A' && byte <= 'Z');
    uri += isAlphanumeric || kPlain.find(byte) != std::string_view::npos
               ? std::string(1, byte)
               : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return uri;
}

std::string fileUri(const std::filesystem::path& absolute) {
  return "file://" + percentEncoded(absolute.generic_string());
}

Sarif artifactOf(const std::string& file) {
  const std::filesystem::path root = std::filesystem::current_path();
  const std::filesystem::path absolute = (root / file).lexically_normal();
  const std::filesystem::path relative = absolute.lexically_relative(root);
  if (relative.empty() || *relative.begin() == "..") return {{"uri", fileUri(absolute)}};
  return {{"uri", percentEncoded(relative.generic_string())}, {"uriBaseId", kSourceRoot}};
}

/// Braces would mark a placeholder.
Sarif messageOf(std::string_view text) {
  std::string escaped;
  for (const char byte : text) escaped.append(byte == '{' || byte == '}' ? 2 : 1, byte);
  return {{"text", escaped}};
}

/// Code scanning wants a region, so a finding about a whole file is at its start.
Sarif locationOf(const std::string& file, uint32_t line = 1, uint32_t column = 1) {
  return {
      {"physicalLocation",
       {{"artifactLocation", artifactOf(file)},
        {"region", {{"startLine", std::max(line, 1U)}, {"startColumn", std::max(column, 1U)}}}}}};
}

Sarif locationOfPlace(const Sarif& place) {
  return locationOf(place.at("file"), place.at("line"), place.at("column"));
}

Sarif resultOf(const Sarif& finding) {
  const study::check::Code& code = study::check::findCode(finding.at("code").get<std::string>());
  Sarif result{{"ruleId", code.name},
               {"ruleIndex", &code - study::check::allCodes().data()},
               {"level", finding.at("severity")},
               {"message", messageOf(finding.at("message").get<std::string>() + " " +
                                     finding.at("fix").get<std::string>())},
               {"locations", Sarif::array({locationOfPlace(finding)})},
               {"properties", {{"pass", finding.at("pass")}, {"cost", finding.at("cost")}}}};
  size_t id = 0;
  for (const Sarif& related : finding.at("related")) {
    Sarif& location = result["relatedLocations"].emplace_back(locationOfPlace(related));
    location["id"] = id++;
    location["message"] = messageOf(related.at("message").get<std::string>());
  }
  return result;
}

Sarif rulesOfCodes() {
  Sarif rules = Sarif::array();
  for (const study::check::Code& code : study::check::allCodes()) {
    rules.push_back({{"id", code.name},
                     {"shortDescription", messageOf(fmt::format("{}.", code.summary))},
                     {"defaultConfiguration", {{"level", name(code.severity)}}}});
  }
  return rules;
}

}  // namespace

void SarifLog::addFindings(const Sarif& findings) {
  for (const Sarif& finding : findings) {
    Sarif result = resultOf(finding);
    const bool isNew =
        reported_.insert(Sarif::array({result["message"], result["locations"]})).second;
    if (isNew) results_.push_back(std::move(result));
  }
}

void SarifLog::addFailure(const std::string& input, const std::string& message) {
  failures_.push_back({{"level", "error"},
                       {"message", messageOf(message)},
                       {"locations", Sarif::array({locationOf(input)})}});
}

std::string SarifLog::text() const {
  const Sarif driver{
      {"name", "Matiz"}, {"semanticVersion", MATIZ_VERSION}, {"rules", rulesOfCodes()}};
  const Sarif invocation{{"executionSuccessful", failures_.empty()},
                         {"toolExecutionNotifications", failures_}};
  const Sarif run{{"tool", {{"driver", driver}}},
                  {"invocations", Sarif::array({invocation})},
                  {"originalUriBaseIds",
                   {{kSourceRoot, {{"uri", fileUri(std::filesystem::current_path() / "")}}}}},
                  {"columnKind", "unicodeCodePoints"},
                  {"results", results_}};
  const Sarif log{{"$schema",
                   "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                   "sarif-schema-2.1.0.json"},
                  {"version", "2.1.0"},
                  {"runs", Sarif::array({run})}};
  return log.dump(2, ' ', false, Sarif::error_handler_t::replace) + "\n";
}

void requireSarifPlace(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored))
    throw inputError("'{}' is a folder; name a file to write", path);
  if (!std::filesystem::is_regular_file(path, ignored) ||
      std::filesystem::is_empty(path, ignored) || path.ends_with(".sarif"))
    return;
  if (!nlohmann::json::parse(std::ifstream(path), nullptr, false).contains("runs")) {
    throw inputError("'{}' is not a SARIF log, and would be lost; name a file to write", path);
  }
}

}  // namespace matiz::report
