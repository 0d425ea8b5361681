#include "glsl/link.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"

namespace matiz::glsl {
namespace {

ir::StageIo& ioOf(const Context& context, const StageVariable& variable, size_t part = 0) {
  return context.module[variable.parts[part]].io;
}

bool isBuiltin(const Context& context, const StageVariable& variable) {
  return ioOf(context, variable).builtin != ir::BuiltinValue::None;
}

/// Those with a `layout(location)` take it, and the rest fill the first gaps that they fit.
void placeAll(const Context& context, const std::vector<StageVariable>& variables) {
  std::array<const Symbol*, limits::kLocations> owners{};
  const auto place = [&](const StageVariable& variable, uint64_t first) {
    const Symbol& symbol = *variable.symbol;
    if (first + variable.parts.size() > owners.size()) {
      throw context.error(symbol.span, "'{}' does not fit in the {} locations that there are",
                          symbol.name, owners.size());
    }
    for (size_t i = 0; i < variable.parts.size(); ++i) {
      if (const Symbol* owner = std::exchange(owners[first + i], &symbol)) {
        throw context.conflict(
            symbol.span,
            fmt::format("'{}' and '{}' both have location {}", symbol.name, owner->name, first + i),
            owner->span);
      }
      ioOf(context, variable, i).location = static_cast<uint32_t>(first + i);
    }
  };
  for (const StageVariable& variable : variables) {
    if (variable.location && !isBuiltin(context, variable)) place(variable, *variable.location);
  }
  for (const StageVariable& variable : variables) {
    if (variable.location) continue;
    const auto gap = std::ranges::search_n(owners, std::ssize(variable.parts), nullptr);
    place(variable, gap.begin() - owners.begin());
  }
}

void checkFragmentOutputs(const Context& fragment) {
  const auto isColour = [&](const StageVariable& output) { return !isBuiltin(fragment, output); };
  if (!fragment.features.isStrict || std::ranges::count_if(fragment.outputs, isColour) < 2) return;
  for (const StageVariable& output : fragment.outputs) {
    if (output.location) continue;
    throw fragment.error(output.symbol->span,
                         "with several outputs, '{}' needs a 'layout(location = N)'",
                         output.symbol->name);
  }
}

void connect(const Context& fragment, const StageVariable& output, const StageVariable& input) {
  const Symbol& given = *output.symbol;
  const Symbol& taken = *input.symbol;
  const ir::StageIo& io = ioOf(fragment, output);
  std::string problem;
  if (!fragment.types.match(given.type, taken.type, false)) {
    problem = fragment.types.difference(taken.type, given.type);
  } else if (io.interpolation != ioOf(fragment, input).interpolation && !fragment.features.es310) {
    problem = io.interpolation == ir::Interpolation::Flat ? "is smooth here but flat"
                                                          : "is flat here but smooth";
  } else if (fragment.features.isStrict && fragment.features.es100 && !fragment.allInvariant &&
             !io.invariant && ioOf(fragment, input).invariant) {
    problem = "is invariant here but not";
  }
  if (!problem.empty()) {
    throw fragment.conflict(
        taken.span, fmt::format("varying '{}' {} in the vertex shader", taken.name, problem),
        given.span);
  }
  for (size_t i = 0; i < input.parts.size(); ++i) {
    ioOf(fragment, input, i).location = ioOf(fragment, output, i).location;
    // The fragment stage decides where to sample, and WebGPU wants both stages to say so.
    ioOf(fragment, output, i).sampling = ioOf(fragment, input, i).sampling;
    ioOf(fragment, output, i).interpolation = ioOf(fragment, input, i).interpolation;
  }
}

/// Later versions match by location where both stages give one, and blocks by their own names.
bool feeds(const Context& fragment, const StageVariable& output, const StageVariable& input) {
  if (isBuiltin(fragment, output) || isBuiltin(fragment, input)) return false;
  if (fragment.features.es310 && output.location && input.location)
    return output.location == input.location;
  return output.blockPath == input.blockPath &&
         (!input.blockPath.empty() || output.symbol->name == input.symbol->name);
}

void connectVaryings(const Context& vertex, Context& fragment) {
  std::vector<StageVariable> connected;
  std::unordered_set<const Symbol*> fed;
  for (const StageVariable& input : fragment.inputs) {
    const Symbol& symbol = *input.symbol;
    const auto output = std::ranges::find_if(
        vertex.outputs, [&](const StageVariable& given) { return feeds(fragment, given, input); });
    if (output != vertex.outputs.end()) {
      if (!fed.insert(output->symbol).second) {
        throw fragment.error(symbol.span, "another input already takes '{}'", output->symbol->name);
      }
      connect(fragment, *output, input);
    } else if (!isBuiltin(fragment, input)) {
      if (symbol.uses == 0) continue;
      throw fragment.error(symbol.span, "the vertex shader has no output '{}'", symbol.name);
    }
    connected.push_back(input);
  }
  fragment.inputs = std::move(connected);
}

}  // namespace

void assignLocations(Context* vertex, Context* fragment) {
  if (vertex != nullptr) {
    placeAll(*vertex, vertex->inputs);
    placeAll(*vertex, vertex->outputs);
  }
  if (fragment == nullptr) return;
  checkFragmentOutputs(*fragment);
  placeAll(*fragment, fragment->outputs);
  if (vertex != nullptr) {
    connectVaryings(*vertex, *fragment);
  } else {
    placeAll(*fragment, fragment->inputs);
  }
}

}  // namespace matiz::glsl
