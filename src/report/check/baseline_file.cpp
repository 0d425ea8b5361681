#include "report/check/baseline_file.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/json/count_number.hpp"
#include "base/json/json_lines.hpp"
#include "base/json/json_value.hpp"

namespace matiz::report {
namespace {

namespace fs = std::filesystem;
using study::check::Record;

constexpr uint32_t kBaselineVersion = 1;

fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

/// Counts that it lacks are not compared, and those that this release lacks are passed over.
Record parseRecord(const JsonValue& json, bool isCount) {
  Record record{std::string(json["conditions"].text(""))};
  if (!json["passes"]) throw json["passes"].error("is missing");
  for (const JsonValue& pass : json["passes"].elements()) {
    Record::Pass& read = record.passes.emplace_back(Record::Pass{std::string(pass["name"].text())});
    for (const study::check::Measure& measure : study::check::allMeasures()) {
      const JsonValue count = pass[measure.key];
      if (!measure.isCost || !count) continue;
      const double value =
          isCount && measure.key == "hazards" ? count.elements().size() : count.number();
      if (value < 0) throw count.error("must be 0 or more");
      read.costs.emplace(measure.key, value);
    }
    if (read.costs.empty()) throw pass.error("has no counts");
  }
  return record;
}

bool sharesPass(const Record& one, const Record& other) {
  return std::ranges::any_of(one.passes, [&](const Record::Pass& pass) {
    return std::ranges::count(other.passes, pass.name, &Record::Pass::name) != 0;
  });
}

}  // namespace

BaselineFile::BaselineFile(std::string path) : path_(std::move(path)) {}

BaselineFile BaselineFile::read(const std::string& path, bool isToBeRewritten) {
  BaselineFile baseline(path);
  std::error_code ignored;
  if (path == kStandardInput) throw inputError("the baseline must be a file");
  if (!fs::exists(path, ignored) ||
      (fs::is_regular_file(path, ignored) && fs::is_empty(path, ignored))) {
    if (isToBeRewritten) return baseline;
    throw inputError("there is no baseline in '{}'; --update-baseline makes one", path);
  }
  baseline.parse(readText(path), !isToBeRewritten);
  return baseline;
}

void BaselineFile::parse(const SourceFile& file, bool takesCounts) {
  for (const nlohmann::json& json : parseJsonLines(file)) {
    const bool isCount = takesCounts && json.contains("input") &&
                         (json.contains("modelled") || json.contains("error"));
    if (!isCount && !json.contains("matiz_baseline")) {
      throw inputError("'{}' is not a baseline: it lacks the key 'matiz_baseline'", file.name);
    }
    try {
      const JsonValue root(&json, "");
      const uint32_t version = root[isCount ? "schema" : "matiz_baseline"].whole();
      if (version > kBaselineVersion) {
        throw inputError("it is of version {}, and this Matiz reads up to {}; update Matiz",
                         version, kBaselineVersion);
      }
      if (isCount) {
        if (!root["error"]) set(std::string(root["input"].text()), parseRecord(root, true));
        continue;
      }
      for (const std::string& key : root["inputs"].keys()) {
        records_[key] = parseRecord(root["inputs"][key], false);
      }
    } catch (const Error& error) {
      throw inputError("{}: {}", file.name, error.message());
    }
  }
}

std::string BaselineFile::keyOf(const std::string& input) const {
  if (input == kStandardInput) return input;
  const fs::path path(input);
  // A link keeps its own name: two may lead to one file.
  const fs::path full =
      resolved(path.has_parent_path() ? path.parent_path() : ".") / path.filename();
  const std::string key = full.lexically_proximate(resolved(path_).parent_path()).generic_string();
  // As JSON will hold it, should it not be UTF-8.
  return nlohmann::json::parse(
      nlohmann::json(key).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

const Record* BaselineFile::find(const std::string& input, const Record& now) const {
  if (const auto exact = records_.find(keyOf(input)); exact != records_.end())
    return &exact->second;
  std::vector<const Record*> namesakes;
  for (const auto& [key, record] : records_) {
    if (fs::path(key).filename() == fs::path(input).filename() && sharesPass(record, now)) {
      namesakes.push_back(&record);
    }
  }
  return namesakes.size() == 1 ? namesakes[0] : nullptr;
}

void BaselineFile::set(const std::string& input, Record record) {
  records_[keyOf(input)] = std::move(record);
}

void BaselineFile::merge(const std::string& text) {
  parse({path_, text}, false);
}

void BaselineFile::dropMissing(const std::string& folder) {
  const fs::path base = resolved(path_).parent_path();
  std::erase_if(records_, [&](const auto& record) {
    const fs::path file = base / record.first;
    std::error_code error;
    return fs::equivalent(file.parent_path(), folder, error) && !fs::exists(file, error) && !error;
  });
}

std::string BaselineFile::text() const {
  using Ordered = nlohmann::ordered_json;
  Ordered inputs = Ordered::object();
  for (const auto& [key, record] : records_) {
    Ordered passes = Ordered::array();
    for (const auto& [name, costs] : record.passes) {
      Ordered& pass = passes.emplace_back(Ordered{{"name", name}});
      for (const auto& [count, value] : costs) pass[count] = countNumber(value);
    }
    inputs[key] = {{"conditions", record.conditions}, {"passes", std::move(passes)}};
  }
  const Ordered json{{"matiz_baseline", kBaselineVersion}, {"inputs", std::move(inputs)}};
  return json.dump(2, ' ', false, Ordered::error_handler_t::replace) + "\n";
}

}  // namespace matiz::report
