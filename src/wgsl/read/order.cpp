#include "wgsl/read/order.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace matiz::wgsl::reading {
namespace {

struct Visit {
  const Declaration* declaration;
  size_t nextMention = 0;
};

Error cycleError(const SourceMap& sources, std::span<const Visit> path, const Expression& mention) {
  constexpr size_t kLongestShown = 8;
  const Declaration* start = mention.name->global;
  const std::span cycle(std::ranges::find(path, start, &Visit::declaration), path.end());
  std::string names;
  for (const Visit& visit : cycle.first(std::min(cycle.size(), kLongestShown))) {
    names += fmt::format("{} -> ", visit.declaration->name->text);
  }
  const bool isFunction = start->kind == Declaration::Kind::Function;
  return sources.error(
      Span::of(mention.range),
      fmt::format("'{0}' {1}: {2}{3}{0}", start->name->text,
                  isFunction ? "is recursive, which WGSL does not allow" : "depends on itself",
                  names, cycle.size() > kLongestShown ? "... -> " : ""));
}

}  // namespace

std::vector<const Declaration*> dependencyOrder(const SourceMap& sources, const SyntaxTree& tree) {
  enum class State : uint8_t { Unseen, OnPath, Ordered };
  std::vector<State> states(tree.declarationCount);
  std::vector<const Declaration*> order;
  std::vector<Visit> path;
  const auto enter = [&](const Declaration* declaration) {
    if (states[declaration->index] != State::Unseen) return;
    states[declaration->index] = State::OnPath;
    path.push_back({declaration});
  };
  for (const Declaration* root : tree.globals) {
    enter(root);
    while (!path.empty()) {
      auto& [declaration, nextMention] = path.back();
      if (nextMention == declaration->mentions.size()) {
        states[declaration->index] = State::Ordered;
        order.push_back(declaration);
        path.pop_back();
        continue;
      }
      const Expression& mention = *declaration->mentions[nextMention++];
      const Declaration* needed = mention.name->global;
      if (needed == nullptr) continue;
      if (states[needed->index] == State::OnPath) throw cycleError(sources, path, mention);
      enter(needed);
    }
  }
  return order;
}

}  // namespace matiz::wgsl::reading
