#include "support/conformance_template.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <utility>

#include "base/error.hpp"

namespace matiz::test::conformance {
namespace {

using Placeholders = std::map<std::string_view, std::string>;

/// dEQP's own bound on the error of a float, both relative and absolute.
constexpr std::string_view kTolerance = "0.05";

bool isFloat(Type type) {
  return type.scalar == Type::Scalar::Float;
}

Type asFloats(Type type) {
  return {Type::Scalar::Float, type.rows, type.columns};
}

std::string nameOf(Type type) {
  constexpr std::array kScalars = {"float", "int", "uint", "bool"};
  constexpr std::array kVectors = {"vec", "ivec", "uvec", "bvec"};
  const auto scalar = static_cast<size_t>(type.scalar);
  if (type.rows == 1) return kScalars[scalar];
  if (type.columns == 1) return fmt::format("{}{}", kVectors[scalar], type.rows);
  if (type.columns == type.rows) return fmt::format("mat{}", type.rows);
  return fmt::format("mat{}x{}", type.columns, type.rows);
}

/// Always with a precision, since a case need not set a default.
std::string declare(Type type, std::string_view name) {
  const bool isBool = type.scalar == Type::Scalar::Bool;
  return fmt::format("{}{} {}", isBool ? "" : "highp ", nameOf(type), name);
}

/// Only floats enter a stage, so any other value travels under a name with a prefix.
std::string carrierOf(const Value& value, std::string_view prefix) {
  return isFloat(value.type) ? value.name : std::string(prefix) + value.name;
}

std::string carrierDeclarations(const std::vector<Value>& values, std::string_view qualifier,
                                std::string_view prefix) {
  std::string text;
  for (const Value& value : values) {
    text +=
        fmt::format("{} {};\n", qualifier, declare(asFloats(value.type), carrierOf(value, prefix)));
  }
  return text;
}

/// Rounds, as interpolation may leave a whole number slightly off.
std::string unpacking(const std::vector<Value>& values, std::string_view prefix) {
  std::string text;
  for (const Value& value : values) {
    if (isFloat(value.type)) continue;
    text += fmt::format("{} = {}(floor({} + 0.5));\n", declare(value.type, value.name),
                        nameOf(value.type), carrierOf(value, prefix));
  }
  return text;
}

std::string comparison(const Value& output) {
  if (!isFloat(output.type)) return fmt::format("{0} == ref_{0}", output.name);
  const bool isScalar = output.type.rows == 1;
  std::string text;
  for (uint32_t column = 0; column < output.type.columns; ++column) {
    const std::string part =
        output.name + (output.type.columns > 1 ? fmt::format("[{}]", column) : "");
    const std::string error = fmt::format("abs({0} - ref_{0})", part);
    const std::string bound = fmt::format("{1} * abs(ref_{0}) + {1}", part, kTolerance);
    if (column > 0) text += " && ";
    text += isScalar ? fmt::format("{} <= {}", error, bound)
                     : fmt::format("all(lessThanEqual({}, {}))", error, bound);
  }
  return text;
}

/// Inputs always arrive as attributes, and outputs are always compared in the fragment stage. What
/// the stage under test does not do itself, a written one does.
class Instantiator {
 public:
  explicit Instantiator(const CaseTemplate& original)
      : original_(original), isEs300_(original.version == 300) {}

  Case program() const {
    return finish(
        "",
        fill(original_.vertex, {{"VERTEX_DECLARATIONS", attributeDeclarations(attributes(false)) +
                                                            uniformDeclarations(original_.vertex)},
                                {"VERTEX_SETUP", unpacking(original_.inputs, "a_")},
                                {"VERTEX_OUTPUT", positionOutput()}}),
        fill(original_.fragment,
             {{"FRAGMENT_DECLARATIONS", verdictDeclarations() + outputVariables(true) +
                                            uniformDeclarations(original_.fragment)},
              {"FRAGMENT_OUTPUT", verdict()},
              {"FRAG_COLOR", colorName()}}),
        false);
  }

  Case inVertexStage() const {
    std::string output = positionOutput();
    for (const Value& value : original_.outputs) {
      if (isFloat(value.type)) continue;
      output += fmt::format("v_{0} = {1}({0});\n", value.name, nameOf(asFloats(value.type)));
    }
    const std::string declarations = attributeDeclarations(attributes(false)) +
                                     carrierDeclarations(original_.outputs, varyingOut(), "v_") +
                                     outputVariables(false) + uniformDeclarations(original_.both);
    return finish(
        ".vertex",
        fill(original_.both, {{"DECLARATIONS", declarations},
                              {"SETUP", unpacking(original_.inputs, "a_")},
                              {"OUTPUT", output},
                              {"POSITION_FRAG_COLOR", "gl_Position"}}),
        stage(carrierDeclarations(original_.outputs, varyingIn(), "v_") + verdictDeclarations(),
              unpacking(original_.outputs, "v_") + verdict()),
        false);
  }

  Case inFragmentStage() const {
    std::string passOn = positionOutput();
    for (const Value& value : original_.inputs) {
      passOn += fmt::format("{} = a_{};\n", carrierOf(value, "v_"), value.name);
    }
    const std::string declarations = carrierDeclarations(original_.inputs, varyingIn(), "v_") +
                                     verdictDeclarations() + outputVariables(true) +
                                     uniformDeclarations(original_.both);
    return finish(".fragment",
                  stage(attributeDeclarations(attributes(true)) +
                            carrierDeclarations(original_.inputs, varyingOut(), "v_"),
                        passOn),
                  fill(original_.both, {{"DECLARATIONS", declarations},
                                        {"SETUP", unpacking(original_.inputs, "v_")},
                                        {"OUTPUT", verdict()},
                                        {"POSITION_FRAG_COLOR", colorName()}}),
                  true);
  }

 private:
  std::string_view varyingIn() const { return isEs300_ ? "in" : "varying"; }
  std::string_view varyingOut() const { return isEs300_ ? "out" : "varying"; }
  std::string colorName() const { return isEs300_ ? "dEQP_FragColor" : "gl_FragColor"; }

  static std::string positionOutput() {
    return fmt::format("gl_Position = {};\n", kPositionAttribute);
  }

  std::string attributeDeclarations(const std::vector<Value>& attributes) const {
    const std::string_view qualifier = isEs300_ ? "in" : "attribute";
    return fmt::format("{} highp vec4 {};\n", qualifier, kPositionAttribute) +
           carrierDeclarations(attributes, qualifier, "");
  }

  /// A source declares its own structs, and at times another uniform.
  std::string uniformDeclarations(const std::string& source) const {
    std::string text;
    for (const Value& value : original_.uniforms) {
      const std::string own = fmt::format("uniform {} {};", nameOf(value.type), value.name);
      if (value.name.find('.') != std::string::npos || source.find(own) != std::string::npos)
        continue;
      text += fmt::format("uniform {};\n", declare(value.type, value.name));
    }
    return text;
  }

  std::string outputVariables(bool withFloats) const {
    std::string text;
    for (const Value& value : original_.outputs) {
      if (withFloats || !isFloat(value.type)) text += declare(value.type, value.name) + ";\n";
    }
    return text;
  }

  std::string verdictDeclarations() const {
    std::string text;
    if (isEs300_) text = fmt::format("layout(location = 0) out mediump vec4 {};\n", colorName());
    for (const Value& value : original_.outputs) {
      text += fmt::format("uniform {};\n", declare(value.type, "ref_" + value.name));
    }
    return text;
  }

  std::string verdict() const {
    std::string allRight;
    for (const Value& value : original_.outputs) {
      allRight += (allRight.empty() ? "" : " && ") + comparison(value);
    }
    return fmt::format("{} = vec4(vec3({}), 1.0);\n", colorName(),
                       allRight.empty() ? "1.0" : allRight);
  }

  std::string stage(const std::string& declarations, const std::string& body) const {
    return fmt::format("{}precision highp float;\n{}void main() {{\n{}}}\n",
                       isEs300_ ? "#version 300 es\n" : "", declarations, body);
  }

  std::string fill(std::string text, const Placeholders& placeholders) const {
    for (size_t at = text.find("${"); at != std::string::npos; at = text.find("${", at)) {
      const std::string placeholder = text.substr(at, text.find('}', at) + 1 - at);
      const auto found =
          placeholders.find(placeholder.substr(2, placeholder.find_first_of(":}") - 2));
      if (found == placeholders.end()) {
        throw inputError("{}: unknown placeholder {}", original_.name, placeholder);
      }
      std::string replacement = found->second;
      if (placeholder.ends_with(":single-line}")) std::ranges::replace(replacement, '\n', ' ');
      text.replace(at, placeholder.size(), replacement);
    }
    return text;
  }

  /// Where the vertex stage only passes its inputs on, floats too need a second name.
  std::vector<Value> attributes(bool arePassedOn) const {
    std::vector<Value> values = original_.inputs;
    for (Value& value : values) {
      value.name = arePassedOn ? "a_" + value.name : carrierOf(value, "a_");
      value.type = asFloats(value.type);
    }
    return values;
  }

  Case finish(const std::string& suffix, std::string vertex, std::string fragment,
              bool arePassedOn) const {
    Case result{.name = original_.name + suffix,
                .version = original_.version,
                .expectation = original_.expectation,
                .vertex = std::move(vertex),
                .fragment = std::move(fragment),
                .attributes = attributes(arePassedOn),
                .uniforms = original_.uniforms,
                .checksOutputs = !original_.outputs.empty()};
    for (const Value& output : original_.outputs) {
      result.uniforms.push_back({"ref_" + output.name, output.type, output.draws});
    }

    // A value that is given once holds for every draw.
    const std::array lists = {&result.attributes, &result.uniforms};
    for (const std::vector<Value>* list : lists) {
      for (const Value& value : *list)
        result.drawCount = std::max(result.drawCount, value.draws.size());
    }
    for (std::vector<Value>* list : lists) {
      for (Value& value : *list) value.draws.resize(result.drawCount, value.draws.back());
    }
    return result;
  }

  const CaseTemplate& original_;
  bool isEs300_;
};

}  // namespace

std::vector<Case> instantiate(const CaseTemplate& original) {
  const Instantiator instantiator(original);
  if (original.both.empty()) return {instantiator.program()};
  return {instantiator.inVertexStage(), instantiator.inFragmentStage()};
}

}  // namespace matiz::test::conformance
