#include "glsl/reader.hpp"

#include <algorithm>
#include <deque>

#include "base/error.hpp"
#include "glsl/bindings.hpp"
#include "glsl/declarations.hpp"
#include "glsl/entry_point.hpp"
#include "glsl/functions.hpp"
#include "glsl/link.hpp"
#include "glsl/shadertoy.hpp"
#include "glsl/three.hpp"
#include "glsl/type_syntax.hpp"
#include "ir/size_limits.hpp"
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
  /// How many of the tokens three.js put in front.
  size_t prefixTokens = 0;
};

bool mentions(const Unit& unit, std::string_view word) {
  return std::ranges::find(unit.source.tokens, word, &Token::text) != unit.source.tokens.end();
}

bool hasFunction(const Unit& unit, std::string_view name) {
  const auto isHead = [&](const Token& first, const Token& second) {
    return first.text == name && second.kind == TokenKind::LeftParen;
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

/// Only a program that has been preprocessed shows whether it is a material of three.js. If it is,
/// this preprocesses it again as one. Gives the dialect to read it in.
Dialect prepareForThree(SourceMap& sources, std::deque<Unit>& units, ReadOptions options) {
  const bool mayBeThree = options.dialect == Dialect::Auto || options.dialect == Dialect::Three;
  if (!mayBeThree || units.back().isMainImage) return options.dialect;
  // A vertex shader tells more: nearly all use `position`.
  Material material = materialOf(units.front().source, units.front().stage, options.dialect);
  if (material == Material::None && units.size() > 1) {
    material = materialOf(units.back().source, units.back().stage, options.dialect);
  }
  if (material == Material::None) return options.dialect;

  options.dialect = material == Material::Raw ? Dialect::Auto : Dialect::Three;
  for (Unit& unit : units) {
    unit.source = preprocess(sources, unit.file, options, threeMacros(material, unit.stage));
    if (material == Material::Raw) continue;
    const Preprocessed prefix =
        preprocess(sources, sources.add(threePrefix(unit.stage)), {.defines = options.defines});
    std::vector<Token>& tokens = unit.source.tokens;
    tokens.insert(tokens.begin(), prefix.tokens.begin(), prefix.tokens.end() - 1);
    unit.prefixTokens = prefix.tokens.size() - 1;
  }
  return options.dialect;
}

std::vector<Define> assumedMacrosOf(const std::deque<Unit>& units) {
  std::vector<Define> macros;
  for (const Unit& unit : units) {
    for (const Define& macro : unit.source.usedPresets) {
      if (countsLights(macro) && std::ranges::count(macros, macro.name, &Define::name) == 0) {
        macros.push_back(macro);
      }
    }
  }
  return macros;
}

ir::FunctionId parseStage(Context& context, const Unit& unit) {
  declareInitialPrecisions(context);
  if (unit.isMainImage) declareShadertoyInputs(context, unit.source.tokens);
  const Token& firstOwn = unit.source.tokens[unit.prefixTokens];
  while (&context.cursor.peek() != &firstOwn) parseGlobalDeclaration(context);
  const std::vector<Symbol*> implicit(context.scopes.visible().begin(),
                                      context.scopes.visible().end());
  context.scopes.push();
  while (!context.cursor.at(TokenKind::End)) parseGlobalDeclaration(context);

  const auto isIdle = [&](const StageVariable& variable) {
    return variable.symbol->uses == 0 && std::ranges::count(implicit, variable.symbol) != 0;
  };
  std::erase_if(context.inputs, isIdle);
  std::erase_if(context.outputs, isIdle);
  checkCalls(context);
  return makeEntryFunction(context, unit.isMainImage, unit.file);
}

}  // namespace

Program read(std::span<const StageSource> stages, const ReadOptions& options) {
  Program program;
  ir::Module& module = program.module;
  module.coordinates = ir::Coordinates::Gl;
  module.definesEdgeCases = false;
  std::deque<Unit> units = prepareAll(module.sources, stages, options);
  const Dialect dialect = prepareForThree(module.sources, units, options);
  program.assumedMacros = assumedMacrosOf(units);
  program.isMainImage = units.back().isMainImage;

  Linkage linkage(module);
  std::deque<Context> contexts;
  std::vector<ir::FunctionId> functions;
  for (const Unit& unit : units) {
    Features features = featuresOf(unit.source, dialect, unit.isMainImage);
    features.keepsAlpha = options.keepsAlpha;
    functions.push_back(
        parseStage(contexts.emplace_back(linkage, unit.source, features, unit.stage), unit));
  }
  assignLocations(contexts.front().isFragment() ? nullptr : &contexts.front(),
                  contexts.back().isFragment() ? &contexts.back() : nullptr);
  assignBindings(linkage);
  for (size_t i = 0; i < contexts.size(); ++i) addEntryPoint(contexts[i], functions[i]);
  for (const ir::FunctionId function : functions) ir::checkNestingThroughCalls(module, function);
  ir::checkBufferFields(module);
  ir::validate(module);
  return program;
}

}  // namespace matiz::glsl
