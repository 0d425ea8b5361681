#include "glsl/reader.hpp"

#include <algorithm>
#include <deque>

#include "base/error.hpp"
#include "glsl/declarations.hpp"
#include "glsl/entry_point.hpp"
#include "glsl/functions.hpp"
#include "glsl/link.hpp"
#include "glsl/shadertoy.hpp"
#include "glsl/type_syntax.hpp"
#include "ir/validate.hpp"

namespace matiz::glsl {
namespace {

using ir::Stage;

/// One stage's text, ready to parse.
struct Unit {
  Range file;
  Preprocessed source;
  Stage stage = Stage::Fragment;
  bool isMainImage = false;
};

bool mentions(const Unit& unit, std::string_view word) {
  return std::ranges::find(unit.source.tokens, word, &Token::text) != unit.source.tokens.end();
}

bool hasFunction(const Unit& unit, std::string_view name) {
  const auto isHead = [&](const Token& first, const Token& second) {
    return second.kind == TokenKind::LeftParen && first.text == name;
  };
  return std::ranges::adjacent_find(unit.source.tokens, isHead) != unit.source.tokens.end();
}

Unit prepare(SourceMap& sources, const StageSource& given, const ReadOptions& options) {
  Unit unit{.file = sources.add(given.file)};
  unit.source = preprocess(sources, unit.file, options);
  if (given.stage == Stage::Compute) {
    throw inputError("{}: GLSL compute shaders are not supported", given.file.name);
  }
  const bool isVertex = given.stage ? given.stage == Stage::Vertex : mentions(unit, "gl_Position");
  if (isVertex) {
    unit.stage = Stage::Vertex;
  } else if (options.dialect == Dialect::Auto) {
    unit.isMainImage = hasFunction(unit, "mainImage") && !hasFunction(unit, "main");
  } else {
    unit.isMainImage = options.dialect == Dialect::Shadertoy;
  }
  return unit;
}

/// The vertex stage first.
std::deque<Unit> prepareAll(SourceMap& sources, std::span<const StageSource> stages,
                            const ReadOptions& options) {
  if (stages.empty() || stages.size() > 2) {
    throw inputError("a GLSL program has one or two stages, not {}", stages.size());
  }
  std::deque<Unit> units;
  for (const StageSource& given : stages) {
    Unit unit = prepare(sources, given, options);
    if (!units.empty() && units[0].stage == unit.stage) {
      throw inputError("{} and {} are both {} shaders", stages[0].file.name, given.file.name,
                       unit.stage == Stage::Vertex ? "vertex" : "fragment");
    }
    units.insert(unit.stage == Stage::Vertex ? units.begin() : units.end(), std::move(unit));
  }
  return units;
}

ir::FunctionId parseStage(Context& context, const Unit& unit) {
  declareInitialPrecisions(context);
  if (unit.isMainImage) declareShadertoyInputs(context, unit.source.tokens);
  context.scopes.push();
  while (!context.cursor.at(TokenKind::End)) parseGlobalDeclaration(context);
  checkCalls(context);
  return makeEntryFunction(context, unit.isMainImage, unit.file);
}

}  // namespace

Program read(std::span<const StageSource> stages, const ReadOptions& options) {
  Program program;
  ir::Module& module = program.module;
  module.coordinates = ir::Coordinates::Gl;
  module.definesEdgeCases = false;
  const std::deque<Unit> units = prepareAll(module.sources, stages, options);
  program.isMainImage = units.back().isMainImage;

  Linkage linkage(module);
  std::deque<Context> contexts;
  std::vector<ir::FunctionId> functions;
  for (const Unit& unit : units) {
    Features features = featuresOf(module.sources, unit.source, options.dialect, unit.isMainImage);
    features.keepsAlpha = options.keepsAlpha;
    functions.push_back(
        parseStage(contexts.emplace_back(linkage, unit.source, features, unit.stage), unit));
  }
  assignLocations(contexts.front().isFragment() ? nullptr : &contexts.front(),
                  contexts.back().isFragment() ? &contexts.back() : nullptr);
  for (size_t i = 0; i < contexts.size(); ++i) addEntryPoint(contexts[i], functions[i]);
  ir::validate(module);
  return program;
}

}  // namespace matiz::glsl
