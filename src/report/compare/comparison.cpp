#include "report/compare/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "base/error.hpp"

namespace matiz::report::compare {
namespace {

/// An interval holds the noise within one run, and not what clocks and neighbours do between two.
constexpr double kGpuNoise = 1.02;
constexpr double kSoftwareNoise = 1.5;

FigurePair pairOf(const Figure& a, const Figure& b, double noise) {
  FigurePair pair{a, b};
  if (a.value > 0) pair.ratio = b.value / a.value;
  const Interval before = a.interval.value_or(Interval{a.value, a.value});
  const Interval after = b.interval.value_or(Interval{b.value, b.value});
  if (a.interval && b.interval && before.low > 0) {
    pair.interval = {after.low / before.high, after.high / before.low};
  }
  if (!a.isMeasured()) noise = 1;
  if (after.high * noise < before.low) pair.change = Change::Lower;
  if (after.low > before.high * noise) pair.change = Change::Higher;
  return pair;
}

std::vector<FigurePair> pairFigures(const std::vector<Figure>& a, const std::vector<Figure>& b,
                                    double noise) {
  std::vector<FigurePair> pairs;
  for (const Figure& figure : a) {
    const auto other = std::ranges::find(b, figure.key, &Figure::key);
    if (other != b.end()) pairs.push_back(pairOf(figure, *other, noise));
  }
  return pairs;
}

std::vector<Figure> sumsOf(const SavedResult& result) {
  std::vector<Figure> sums;
  for (const SavedPass& pass : result.passes) {
    for (const Figure& figure : pass.figures) {
      if (figure.unit == Figure::Unit::Ratio || figure.key == "overdraw" ||
          figure.key.starts_with("memory_bytes") || figure.key == "resolve_bytes") {
        continue;  // Passes can share an attachment.
      }
      const auto sum = std::ranges::find(sums, figure.key, &Figure::key);
      if (sum == sums.end()) {
        sums.push_back(figure);
        continue;
      }
      sum->value += figure.value;
      if (sum->interval && figure.interval) {
        sum->interval = {sum->interval->low + figure.interval->low,
                         sum->interval->high + figure.interval->high};
      } else {
        sum->interval.reset();
      }
    }
  }
  return sums;
}

std::string fileNameOf(const SavedResult& result) {
  return result.input.substr(result.input.find_last_of("/\\") + 1);
}

/// Each of `a` with the first of `b` that is left and has its key, for each of `keys` in turn. One
/// with no partner is paired with null. Two lists of one item always match.
template <class Item, class... Keys>
auto matchUp(const std::vector<Item>& a, const std::vector<Item>& b, const Keys&... keys) {
  std::vector<std::pair<const Item*, const Item*>> pairs;
  std::vector<const Item*> left;
  pairs.reserve(a.size() + b.size());
  left.reserve(b.size());
  for (const Item& item : a) pairs.emplace_back(&item, nullptr);
  for (const Item& item : b) left.push_back(&item);
  const auto matchBy = [&](const auto& key) {
    for (auto& pair : pairs) {
      const auto found = std::ranges::find_if(left, [&](const Item* other) {
        return (a.size() == 1 && b.size() == 1) ||
               std::invoke(key, *pair.first) == std::invoke(key, *other);
      });
      if (pair.second != nullptr || found == left.end()) continue;
      pair.second = *found;
      left.erase(found);
    }
  };
  (matchBy(keys), ...);
  for (const Item* item : left) pairs.emplace_back(nullptr, item);
  return pairs;
}

class Comparer {
 public:
  Comparer(const SavedFile& a, const SavedFile& b)
      : result_{&a, &b}, namesInputs_(a.results.size() > 1 || b.results.size() > 1) {}

  Comparison run() && {
    for (const auto& [a, b] :
         matchUp(result_.fileA->results, result_.fileB->results, &SavedResult::input, fileNameOf)) {
      const std::string& input = (b != nullptr ? b : a)->input;
      if (a == nullptr || b == nullptr) {
        result_.unmatched.push_back({input, "", a != nullptr ? "only in A" : "only in B"});
      } else if (!a->error.empty() || !b->error.empty()) {
        result_.unmatched.push_back({input, "",
                                     b->error.empty()   ? "failed in A"
                                     : a->error.empty() ? "failed in B"
                                                        : "failed in both"});
      } else {
        addResults(*a, *b);
      }
    }
    if (result_.passes.empty()) {
      throw inputError("'{}' and '{}' have no {} in common", result_.fileA->name,
                       result_.fileB->name, result_.inputs == 0 ? "input" : "pass");
    }
    if (ratios_ > 1) result_.geometricMean = std::exp(logSum_ / ratios_);
    return std::move(result_);
  }

 private:
  void addResults(const SavedResult& a, const SavedResult& b) {
    const auto isTimed = [](Kind kind) { return kind == Kind::Profile || kind == Kind::Diagnose; };
    if (a.kind != b.kind && !(isTimed(a.kind) && isTimed(b.kind))) {
      throw inputError(
          "'{}' is a result of '{}' and '{}' one of '{}', which have no figures in common",
          result_.fileA->name, name(a.kind), result_.fileB->name, name(b.kind));
    }
    if (result_.inputs++ == 0) {
      result_.a = &a;
      result_.b = &b;
    }
    const double noise = a.isSoftware || b.isSoftware ? kSoftwareNoise : kGpuNoise;
    result_.noise = std::max(result_.noise, noise);
    warnOfDifferences(a, b);
    const std::string input = namesInputs_ ? b.input : "";
    for (const auto& [one, other] : matchUp(a.passes, b.passes, &SavedPass::name)) {
      if (one != nullptr && other != nullptr) {
        result_.passes.push_back(
            {input, one, other, pairFigures(one->figures, other->figures, noise)});
      } else {
        result_.unmatched.push_back({input, (one != nullptr ? one : other)->name,
                                     one != nullptr ? "only in A" : "only in B"});
      }
    }
    const std::vector<FigurePair> totals = pairFigures(sumsOf(a), sumsOf(b), noise);
    if (!namesInputs_ && std::max(a.passes.size(), b.passes.size()) > 1) result_.totals = totals;
    for (const FigurePair& total : totals) {
      const std::string& key = total.a.key;
      if ((key != "time_ms" && key != "time_ms.4" && key != "operations") ||
          total.ratio.value_or(0) == 0)
        continue;
      logSum_ += std::log(*total.ratio);
      ++ratios_;
    }
  }

  void warn(std::string warning) {
    if (std::ranges::count(result_.warnings, warning) == 0)
      result_.warnings.push_back(std::move(warning));
  }

  void warnOfDifferences(const SavedResult& a, const SavedResult& b) {
    if (a.isSoftware || b.isSoftware) {
      warn(fmt::format(
          "{} ran on a software driver, whose times and verdicts say nothing about a GPU.",
          a.isSoftware == b.isSoftware ? "Both"
          : a.isSoftware               ? "A"
                                       : "B"));
    }
    for (const auto& [name, value] : a.assumed) {
      const auto other = b.assumed.find(name);
      if (other == b.assumed.end() || other->second == value) continue;
      warn(fmt::format("The runs assumed different values of '{}': {} in A, and {} in B.", name,
                       value, other->second));
    }
    if (a.size != b.size) {
      const auto spell = [](const std::string& size) {
        return size.empty() ? "one that was given" : size;
      };
      warn(fmt::format("The size is {} in A, and {} in B.", spell(a.size), spell(b.size)));
    }
    if (namesInputs_ && a.recommendation != b.recommendation) {
      warn(fmt::format("The recommendations for {} differ: {} in A, and {} in B.", b.input,
                       a.recommendation, b.recommendation));
    }
  }

  Comparison result_;
  bool namesInputs_;
  double logSum_ = 0;
  uint32_t ratios_ = 0;
};

}  // namespace

std::string_view name(Change change) {
  constexpr std::string_view kNames[] = {"same", "lower", "higher"};
  return kNames[static_cast<size_t>(change)];
}

Comparison compare(const SavedFile& a, const SavedFile& b) {
  return Comparer(a, b).run();
}

}  // namespace matiz::report::compare
