#include "transform/hoist/plan.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/op_cost.hpp"
#include "transform/hoist/candidates.hpp"

namespace matiz::transform::hoist {
namespace {

using namespace ir;

/// Instructions that the search may slice in all. It then goes on only to fit the varyings.
constexpr uint64_t kSearchBudget = 3'000'000;
constexpr double kPriceGrowth = 1.5;

/// Leaves of an instruction a value that depends on nothing.
void cut(Instruction& instruction) {
  instruction = {.op = Op::Parameter, .type = instruction.type};
}

/// Looks for the sites that leave the least work, at a price for each scalar handed over. It starts
/// with all of them, of which those nearest the per-fragment work hide the rest, and takes sites
/// away and puts them back while that pays.
class Search {
 public:
  Search(const Module& module, const EntryPoint& fragment, const Candidates& candidates,
         const PlanOptions& options)
      : module_(module),
        trial_(module),
        fragment_(fragment),
        candidates_(candidates),
        options_(options),
        price_(options.scalarCost),
        isCut_(candidates.sites.size()) {}

  Plan run() {
    const double before = measure().operations;
    for (size_t site = 0; site < isCut_.size(); ++site) set({site}, true);
    now_ = measure();
    while (retreat(true)) continue;
    advance();
    while (retreat(false)) continue;
    while (now_.varyings > options_.freeVaryings) {
      price_ *= kPriceGrowth;
      while (now_.varyings > options_.freeVaryings && retreat(false)) continue;
      if (!hasBudget()) dropLast();
    }
    price_ = options_.scalarCost;
    advance();
    Plan plan = planNow();
    plan.savedOperations = before - now_.operations;
    plan.allOperations = before + candidates_.otherOperations;
    return plan;
  }

 private:
  using Sites = std::vector<size_t>;

  struct State {
    double operations = 0;
    uint32_t scalars = 0;
    uint32_t varyings = 0;
    std::vector<bool> isCalled;                  ///< By activation.
    std::map<std::vector<size_t>, Sites> inUse;  ///< Sites that are cut, by their values.
    Sites computed;                              ///< Those that are not cut, and still run.
  };

  bool hasBudget() const { return spent_ < kSearchBudget; }
  double costOf(const State& state) const { return state.operations + (price_ * state.scalars); }

  void set(const Sites& sites, bool isCut) {
    for (const size_t site : sites) {
      const ValueId id = candidates_.sites[site].id;
      trial_[id] = module_[id];
      if (isCut) cut(trial_[id]);
      isCut_[site] = isCut;
    }
  }

  static bool isNeeded(const Feed& feed, const State& state) {
    return std::ranges::any_of(
        feed.instances, [&](const Instance& each) { return state.isCalled[each.activation]; });
  }

  State measure() {
    spent_ += module_.instructions.size();
    const analysis::Slice live = analysis::liveSlice(trial_, fragment_);
    const auto runs = [&](ValueId id) {
      return live.contains(id) && trial_[id].op != Op::Parameter;
    };
    State state{.isCalled = std::vector<bool>(candidates_.calls.size())};
    std::vector<bool> isCounted(candidates_.numbers);
    for (size_t i = 0; i < candidates_.calls.size(); ++i) {
      const CallWork& call = candidates_.calls[i];
      state.isCalled[i] = i == 0 || (call.call && state.isCalled[call.caller] && runs(call.call));
      if (!state.isCalled[i]) continue;
      for (const Work& work : call.work) {
        if (!runs(work.id) || isCounted[work.number]) continue;
        isCounted[work.number] = true;
        state.operations += work.operations;
      }
    }
    std::set<size_t> values;
    for (size_t site = 0; site < isCut_.size(); ++site) {
      if (!live.contains(candidates_.sites[site].id)) continue;
      if (!isCut_[site]) {
        state.computed.push_back(site);
        continue;
      }
      std::vector<size_t> own;
      candidates_.sites[site].feed.forEachValue([&](const Feed& feed) {
        if (isNeeded(feed, state)) own.push_back(*feed.value);
      });
      values.insert(own.begin(), own.end());
      state.inUse[std::move(own)].push_back(site);
    }
    countVaryings(values, state);
    return state;
  }

  void countVaryings(const std::set<size_t>& values, State& state) const {
    std::map<std::pair<Interpolation, Sampling>, uint32_t> scalars;
    for (const size_t index : values) {
      const Value& value = candidates_.values[index];
      scalars[{value.interpolation, value.sampling}] +=
          module_.types.scalarCount(value.type) * value.elements();
    }
    for (const auto& [kind, count] : scalars) {
      state.scalars += count;
      state.varyings += (count + 3) / 4;
    }
  }

  bool isCheap(size_t site) const {
    const ValueId id = candidates_.sites[site].id;
    return module_[id].op != Op::Call && module_[id].op != Op::Load &&
           analysis::costOf(module_, id).reads == 0 &&
           analysis::costOf(module_, id).operations <= module_.typeOf(id).width;
  }

  bool isMany(const std::vector<size_t>& values) const {
    return values.size() > 1 || (!values.empty() && candidates_.values[values[0]].counter);
  }

  /// Gives up `sites` if that costs no more. Sites that this lays bare may be as dear as they were,
  /// so it tries without those too. `isEager` also gives up cheap steps, for the sake of a value
  /// that several sites share.
  bool tryWithout(Sites sites, bool isMany, bool isEager) {
    Sites undo;
    for (bool isFirst = true; !sites.empty() && hasBudget(); isFirst = false) {
      set(sites, false);
      undo.insert(undo.end(), sites.begin(), sites.end());
      State next = measure();
      const bool isStepDown =
          isEager && isFirst && isCheap(sites[0]) && next.scalars <= now_.scalars;
      if (isStepDown || costOf(next) <= costOf(now_)) {
        now_ = std::move(next);
        return true;
      }
      // Even with no varyings at all, this would not pay.
      if (isEager || next.operations > costOf(now_)) break;
      sites.clear();
      for (const auto& [values, bared] : next.inUse) {
        const auto known = now_.inUse.find(values);
        const bool isOld = known != now_.inUse.end() && isCut_[known->second[0]];
        if (isOld || (isMany && !this->isMany(values))) continue;
        sites.insert(sites.end(), bared.begin(), bared.end());
      }
    }
    set(undo, true);
    return false;
  }

  bool retreat(bool isEager) {
    bool changed = false;
    for (const auto& [values, sites] : std::map(now_.inUse)) {
      const auto current = now_.inUse.find(values);
      if (current == now_.inUse.end()) continue;
      changed = tryWithout(current->second, isMany(values), isEager) || changed;
      if (price_ > options_.scalarCost && now_.varyings <= options_.freeVaryings) break;
    }
    return changed;
  }

  void advance() {
    const Sites computed = now_.computed;
    for (auto site = computed.rbegin(); site != computed.rend() && hasBudget(); ++site) {
      if (!std::ranges::binary_search(now_.computed, *site)) continue;
      set({*site}, true);
      State next = measure();
      if (costOf(next) < costOf(now_) &&
          next.varyings <= std::max(options_.freeVaryings, now_.varyings)) {
        now_ = std::move(next);
      } else {
        set({*site}, false);
      }
    }
  }

  /// The way out for a shader too large to search: keeps the sites in use that fit.
  void dropLast() {
    const auto inUse = now_.inUse;
    for (size_t site = 0; site < isCut_.size(); ++site) set({site}, false);
    std::set<size_t> kept;
    for (const auto& [values, sites] : inUse) {
      std::set<size_t> more = kept;
      more.insert(values.begin(), values.end());
      State fit;
      countVaryings(more, fit);
      if (fit.varyings > options_.freeVaryings) continue;
      kept = std::move(more);
      set(sites, true);
    }
    now_ = measure();
  }

  /// `feed` without the calls that no longer run, and with its values numbered as in `plan`.
  std::optional<Feed> trimmed(const Feed& feed, std::map<size_t, size_t>& numbers,
                              Plan& plan) const {
    Feed result{.function = feed.function};
    if (feed.value) {
      std::ranges::copy_if(feed.instances, std::back_inserter(result.instances),
                           [&](const Instance& each) { return now_.isCalled[each.activation]; });
      if (result.instances.empty()) return std::nullopt;
      const auto [known, isNew] = numbers.try_emplace(*feed.value, plan.values.size());
      if (isNew) plan.values.push_back(candidates_.values[*feed.value]);
      result.value = known->second;
      return result;
    }
    for (size_t i = 0; i < feed.calls.size(); ++i) {
      std::optional<Feed> argument = trimmed(feed.arguments[i], numbers, plan);
      if (!argument) continue;
      result.calls.push_back(feed.calls[i]);
      result.arguments.push_back(std::move(*argument));
    }
    if (result.calls.empty()) return std::nullopt;
    const Feed& only = result.arguments[0];
    const bool needsNoParameter =
        result.calls.size() == 1 && only.value && !plan.values[*only.value].counter;
    return needsNoParameter ? only : result;
  }

  Plan planNow() const {
    std::set<size_t> sites;
    for (const auto& [values, some] : now_.inUse) sites.insert(some.begin(), some.end());
    Plan plan;
    std::map<size_t, size_t> numbers;
    for (const size_t site : sites) {
      if (std::optional<Feed> feed = trimmed(candidates_.sites[site].feed, numbers, plan)) {
        plan.sites.push_back({candidates_.sites[site].id, std::move(*feed)});
      }
    }
    return plan;
  }

  const Module& module_;
  Module trial_;
  const EntryPoint& fragment_;
  const Candidates& candidates_;
  const PlanOptions& options_;
  double price_;
  std::vector<bool> isCut_;
  State now_;
  uint64_t spent_ = 0;
};

}  // namespace

Plan makePlan(const Module& module, const EntryPoint& fragment,
              const analysis::Frequencies& frequencies, const PlanOptions& options) {
  const Candidates candidates = findCandidates(module, fragment, frequencies, options);
  if (candidates.sites.empty()) return {};
  return Search(module, fragment, candidates, options).run();
}

analysis::Slice remainingSlice(const Module& module, const EntryPoint& fragment, const Plan& plan) {
  Module rest = module;
  for (const Site& site : plan.sites) cut(rest[site.id]);
  return analysis::liveSlice(rest, fragment);
}

}  // namespace matiz::transform::hoist
