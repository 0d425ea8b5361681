#include "scene/uniform_file.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/json/json_size.hpp"
#include "scene/limits.hpp"

namespace matiz::scene {
namespace {

using Json = nlohmann::json;

Json parse(SourceFile file) {
  SourceMap sources;
  const Range whole = sources.add(std::move(file));
  try {
    checkJsonSize(sources.text(whole), limits::kJsonValues);
    return Json::parse(sources.text(whole), nullptr, true, /*ignore_comments=*/true);
  } catch (const Error& error) {
    throw inputError("{}: {}", sources.fileOf(whole).name, error.message());
  } catch (const Json::parse_error& error) {
    const auto offset = static_cast<uint32_t>(std::max<size_t>(error.byte, 1) - 1);
    const uint32_t at = std::min(whole.begin + offset, whole.end);
    const std::string_view what = error.what();
    throw sources.error(Span::of({at, at}),
                        fmt::format("this is not JSON{}", what.substr(what.find(": "))));
  } catch (const Json::out_of_range&) {
    throw inputError("'{}' has a number that is too large", sources.fileOf(whole).name);
  }
}

bool appendNumbers(const Json& value, std::vector<double>& numbers) {
  if (value.is_array()) {
    return std::all_of(value.begin(), value.end(),
                       [&](const Json& element) { return appendNumbers(element, numbers); });
  }
  if (value.is_boolean()) numbers.push_back(value.get<bool>() ? 1 : 0);
  if (value.is_number()) numbers.push_back(value.get<double>());
  return value.is_boolean() || value.is_number();
}

void collect(const std::string& path, const std::string& name, const Json& value,
             std::vector<UniformSetting>& settings) {
  if (std::vector<double> numbers; appendNumbers(value, numbers)) {
    if (!numbers.empty()) settings.push_back({name, std::move(numbers)});
  } else if (value.is_object()) {
    for (const auto& member : value.items()) {
      collect(path, name.empty() ? member.key() : name + "." + member.key(), member.value(),
              settings);
    }
  } else if (value.is_array()) {
    for (size_t i = 0; i < value.size(); ++i) {
      collect(path, fmt::format("{}[{}]", name, i), value[i], settings);
    }
  } else if (!value.is_null()) {
    throw inputError("{}: '{}' is a string, and a uniform takes numbers or bools", path, name);
  }
}

}  // namespace

std::vector<UniformSetting> readUniformFile(const std::string& path) {
  const Json json = parse(readText(path));
  if (!json.is_object()) {
    throw inputError(R"('{}' must hold values by name, such as {{"tint": [1, 0.5, 0]}})", path);
  }
  std::vector<UniformSetting> settings;
  collect(path, "", json, settings);
  return settings;
}

}  // namespace matiz::scene
