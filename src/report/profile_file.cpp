#include "report/profile_file.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/suggest.hpp"

namespace matiz::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr uint32_t kProfileVersion = 1;

Json ratesJson(const sim::Rates& rates) {
  return {{"flops_per_second", rates.flopsPerSecond}, {"bytes_per_second", rates.bytesPerSecond}};
}

/// Takes the keys of one object, each only if it is there and valid.
class ProfileReader {
 public:
  ProfileReader(const std::string& path, const Json& object) : path_(path), object_(object) {}

  template <class Value, class IsValid>
  void take(std::string_view key, Value& value, const IsValid& isValid, std::string_view wanted) {
    known_.push_back(key);
    const auto found = object_.find(key);
    if (found == object_.end()) return;
    if (!isValid(*found)) throw inputError("{}: '{}' must be {}", path_, key, wanted);
    value = found->get<Value>();
  }

  template <class Count>
  void takeCount(std::string_view key, Count& value, uint64_t least, uint64_t most,
                 bool isPowerOfTwo = false) {
    const auto isValid = [&](const Json& json) {
      return json.is_number_unsigned() && json.get<uint64_t>() >= least &&
             json.get<uint64_t>() <= most &&
             (!isPowerOfTwo || std::has_single_bit(json.get<uint64_t>()));
    };
    take(key, value, isValid,
         fmt::format("a {} from {} to {}", isPowerOfTwo ? "power of two" : "whole number", least,
                     most));
  }

  void takeRates(sim::Rates& rates) {
    const auto isValid = [](const Json& json) {
      return json.is_number() && json.get<double>() >= 1 && json.get<double>() <= 1e21;
    };
    take("flops_per_second", rates.flopsPerSecond, isValid, "a number from 1 to 1e21");
    take("bytes_per_second", rates.bytesPerSecond, isValid, "a number from 1 to 1e21");
  }

  void refuseOtherKeys() const {
    for (const auto& item : object_.items()) {
      if (std::ranges::find(known_, item.key()) != known_.end()) continue;
      throw inputError("{}: a profile has no key '{}'{}", path_, item.key(),
                       didYouMean(item.key(), known_));
    }
  }

 private:
  const std::string& path_;
  const Json& object_;
  std::vector<std::string_view> known_;
};

sim::DeviceProfile parseProfile(const std::string& path, const Json& json) {
  if (!json.is_object() || !json.contains("matiz_profile")) {
    throw inputError("'{}' is not a device profile: it lacks the key 'matiz_profile'", path);
  }
  ProfileReader reader(path, json);
  uint32_t version = 0;
  reader.takeCount("matiz_profile", version, 1, UINT32_MAX);
  if (version > kProfileVersion) {
    throw inputError("'{}' is a profile of version {}, and this Matiz reads up to {}; update Matiz",
                     path, version, kProfileVersion);
  }
  sim::DeviceProfile profile{.name = std::filesystem::path(path).stem().string()};
  reader.take("name", profile.name, std::mem_fn(&Json::is_string), "a string");
  reader.takeCount("wave_lanes", profile.waveLanes, 4, 128, true);
  std::string fill;
  reader.take(
      "wave_fill", fill, [](const Json& value) { return value == "packed" || value == "triangle"; },
      R"("packed" or "triangle")");
  if (fill == "triangle") profile.waveFill = sim::WaveFill::PerTriangle;
  reader.takeCount("vertex_cache_size", profile.vertexCacheSize, 0, 1024);
  reader.take("discard_delays_depth", profile.discardDelaysDepth, std::mem_fn(&Json::is_boolean),
              "true or false");
  reader.takeCount("cache_line_bytes", profile.cacheLineBytes, 16, 1024, true);
  reader.takeCount("cache_bytes", profile.cacheBytes, 0, uint64_t{1} << 40);
  reader.takeCount("tile_bytes", profile.tileBytes, 0, 1 << 30);
  reader.takeRates(profile.rates);
  Json compute;
  reader.take("compute", compute, std::mem_fn(&Json::is_object), "an object");
  reader.refuseOtherKeys();
  if (compute.is_object()) {
    ProfileReader inner(path, compute);
    inner.takeRates(profile.computeRates.emplace(profile.rates));
    inner.refuseOtherKeys();
  }
  return profile;
}

}  // namespace

Json toJson(const sim::DeviceProfile& profile) {
  Json json{{"matiz_profile", kProfileVersion},
            {"name", profile.name},
            {"wave_lanes", profile.waveLanes},
            {"wave_fill", profile.waveFill == sim::WaveFill::Packed ? "packed" : "triangle"},
            {"vertex_cache_size", profile.vertexCacheSize},
            {"discard_delays_depth", profile.discardDelaysDepth},
            {"cache_line_bytes", profile.cacheLineBytes},
            {"cache_bytes", profile.cacheBytes},
            {"tile_bytes", profile.tileBytes}};
  json.update(ratesJson(profile.rates));
  if (profile.computeRates) json["compute"] = ratesJson(*profile.computeRates);
  return json;
}

sim::DeviceProfile findProfile(const std::string& nameOrPath) {
  for (const sim::DeviceProfile& known : {sim::DeviceProfile{}, sim::phoneProfile()}) {
    if (known.name == nameOrPath) return known;
  }
  std::error_code ignored;
  if (!std::filesystem::exists(nameOrPath, ignored)) {
    throw inputError(
        "'{}' is not desktop, phone or a file; 'matiz devices --calibrate -o FILE' saves one",
        nameOrPath);
  }
  try {
    return parseProfile(nameOrPath, Json::parse(readBytes(nameOrPath, 1 << 14)));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw inputError("{}: {}", nameOrPath, message.substr(message.find(' ') + 1));
  }
}

}  // namespace matiz::report
