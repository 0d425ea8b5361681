#include "glsl/entry_point.hpp"

#include <algorithm>

#include "glsl/builtin_variables.hpp"
#include "glsl/shadertoy.hpp"
#include "glsl/stage_interface.hpp"

namespace matiz::glsl {
namespace {

std::string entryName(const Context& context) {
  return context.isFragment() ? "fragmentMain" : "vertexMain";
}

bool isMain(const Signature& signature) {
  return signature.isDefined && signature.result.name == "main";
}

bool isImageFunction(const Signature& signature) {
  const std::vector<Parameter>& parameters = signature.parameters;
  return signature.isDefined && signature.result.name == "mainImage" && parameters.size() == 2 &&
         parameters[0].type == ir::kVec4 && parameters[0].direction != Direction::In &&
         parameters[1].type == ir::kVec2 && parameters[1].direction == Direction::In;
}

const Signature& findStart(const Context& context, bool isMainImage, Range file) {
  const auto found =
      std::ranges::find_if(context.signatures, isMainImage ? isImageFunction : isMain);
  if (found != context.signatures.end()) return *found;
  const Symbol* misfit = context.scopes.find(isMainImage ? "mainImage" : "main");
  throw context.error(
      misfit != nullptr ? misfit->span : Span::of({file.begin, file.begin}),
      "the shader must define '{}'",
      isMainImage ? "void mainImage(out vec4 fragColor, in vec2 fragCoord)" : "void main()");
}

std::vector<ir::GlobalId> globalsOf(const std::vector<StageVariable>& variables) {
  std::vector<ir::GlobalId> globals;
  for (const StageVariable& variable : variables) {
    globals.insert(globals.end(), variable.parts.begin(), variable.parts.end());
  }
  return globals;
}

}  // namespace

ir::FunctionId makeEntryFunction(Context& context, bool isMainImage, Range file) {
  ir::Module& module = context.module;
  const Signature& start = findStart(context, isMainImage, file);
  const Span& span = start.result.span;
  ir::FunctionId function = isMainImage ? wrapMainImage(context, start) : start.function;
  if (!context.isFragment()) findBuiltinVariable(context, {.text = "gl_Position", .span = span});
  copySplitVariables(context);

  // A `return` in main must not skip the epilogue, and an initialiser may call main.
  if (!module[context.epilogue].instructions.empty() ||
      (!isMainImage && !context.startupCalls.empty())) {
    const ir::FunctionId main = std::exchange(function, module.addFunction("", ir::kVoid, span));
    ir::Builder(module, module[function].body, span).call(main);
    context.splice(context.epilogue, module[function].body);
  }
  context.splice(module[function].body, context.prologue);
  module[function].body = context.prologue;
  module[function].name = entryName(context);
  return function;
}

void addEntryPoint(const Context& context, ir::FunctionId function) {
  context.module.entryPoints.push_back({entryName(context), context.stage, function,
                                        globalsOf(context.inputs), globalsOf(context.outputs)});
}

}  // namespace matiz::glsl
