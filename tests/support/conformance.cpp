#include "support/conformance.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/file.hpp"
#include "support/conformance_template.hpp"

namespace matiz::test::conformance {
namespace {

constexpr std::string_view kShaderQuote = "\"\"";

/// A shader starts on the line after its quotes, and is indented as its first line is.
std::string shaderText(std::string_view quoted) {
  if (quoted.find_first_not_of(" \t\r") == quoted.find('\n')) {
    quoted.remove_prefix(quoted.find('\n') + 1);
  }
  const std::string_view indent = quoted.substr(0, quoted.find_first_not_of(" \t"));
  std::string text;
  for (bool startsLine = true; !quoted.empty();) {
    if (startsLine && quoted.starts_with(indent)) quoted.remove_prefix(indent.size());
    if (quoted.empty()) break;
    if (quoted.starts_with("\\\\")) quoted.remove_prefix(1);
    text += quoted.front();
    startsLine = quoted.front() == '\n';
    quoted.remove_prefix(1);
  }
  return text;
}

class Parser {
 public:
  Parser(std::string_view text, std::string name) : text_(text), name_(std::move(name)) {}

  std::vector<Case> run() {
    while (!peek().empty()) parseEntry(name_);
    return std::move(cases_);
  }

 private:
  Error unexpected(std::string_view token) const {
    const auto line = std::count(text_.begin(), text_.begin() + position_, '\n') + 1;
    return inputError("{}:{}: unexpected '{}'", name_, line, token);
  }

  void skipSpace() {
    while (position_ < text_.size()) {
      if (text_[position_] == '#') {
        position_ = std::min(text_.find('\n', position_), text_.size());
      } else if (std::isspace(static_cast<unsigned char>(text_[position_])) != 0) {
        ++position_;
      } else {
        return;
      }
    }
  }

  /// A quoted string with its quotes, one mark, or a word or number. Empty at the end.
  std::string_view peek() {
    skipSpace();
    const std::string_view rest = text_.substr(position_);
    if (rest.starts_with('"')) {
      const std::string_view quote = rest.starts_with(kShaderQuote) ? kShaderQuote : "\"";
      const size_t close = rest.find(quote, quote.size());
      if (close == std::string_view::npos) throw unexpected(quote);
      return rest.substr(0, close + quote.size());
    }
    return rest.substr(0, std::max<size_t>(1, rest.find_first_of(" \t\r\n#\"{}[]()|,;=")));
  }

  std::string_view take() {
    const std::string_view token = peek();
    if (token.empty()) throw unexpected("end of file");
    position_ += token.size();
    return token;
  }

  bool accept(std::string_view token) {
    if (peek() != token) return false;
    take();
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) throw unexpected(peek());
  }

  template <class T>
  T oneOf(const std::map<std::string_view, T>& choices) {
    const auto found = choices.find(peek());
    if (found == choices.end()) throw unexpected(peek());
    take();
    return found->second;
  }

  void parseEntry(const std::string& parent) {
    const bool isGroup = accept("group");
    if (!isGroup) expect("case");
    const std::string name = fmt::format("{}/{}", parent, take());
    if (isGroup) {
      take();  // Its description.
      while (!accept("end")) parseEntry(name);
    } else {
      CaseTemplate original{.name = name};
      while (!accept("end")) parseField(original);
      std::ranges::move(instantiate(original), std::back_inserter(cases_));
    }
  }

  void parseField(CaseTemplate& original) {
    using enum Expectation;
    if (accept("desc")) {
      take();
    } else if (accept("version")) {
      original.version = oneOf<uint32_t>({{"100", 100}, {"300", 300}});
      accept("es");
    } else if (accept("expect")) {
      original.expectation = oneOf<Expectation>({{"pass", Pass},
                                                 {"build_successful", BuildSuccessful},
                                                 {"compile_fail", CompileFail},
                                                 {"link_fail", LinkFail},
                                                 {"compile_or_link_fail", CompileOrLinkFail}});
    } else if (accept("values")) {
      // Of two lists of values, the later holds.
      original.inputs = original.uniforms = original.outputs = {};
      expect("{");
      while (!accept("}")) {
        auto* values = oneOf<std::vector<Value>*>({{"input", &original.inputs},
                                                   {"uniform", &original.uniforms},
                                                   {"output", &original.outputs}});
        values->push_back(parseValue());
      }
    } else {
      auto* source = oneOf<std::string*>({{"both", &original.both},
                                          {"vertex", &original.vertex},
                                          {"fragment", &original.fragment}});
      if (!peek().starts_with(kShaderQuote)) throw unexpected(peek());
      const std::string_view quoted = take().substr(kShaderQuote.size());
      *source = shaderText(quoted.substr(0, quoted.size() - kShaderQuote.size()));
      if (source->starts_with("#version 300 es")) original.version = 300;
    }
  }

  Value parseValue() {
    const std::string_view typeName = take();
    Value value{.name = std::string(take()), .type = typeNamed(typeName)};
    expect("=");
    const bool isList = accept("[");
    do {
      value.draws.push_back(parseComponents(typeName, value.type));
    } while (isList && accept("|"));
    if (isList) expect("]");
    expect(";");
    return value;
  }

  Type typeNamed(std::string_view name) const {
    using enum Type::Scalar;
    const std::map<std::string_view, Type::Scalar> scalars = {
        {"float", Float}, {"int", Int},   {"uint", Uint}, {"bool", Bool}, {"vec", Float},
        {"ivec", Int},    {"uvec", Uint}, {"bvec", Bool}, {"mat", Float}};
    const size_t digit = name.find_first_of("234");
    const auto found = scalars.find(name.substr(0, digit));
    if (found == scalars.end()) throw unexpected(name);
    Type type{found->second};
    if (digit != std::string_view::npos) type.rows = name.back() - '0';
    if (digit != std::string_view::npos && found->first == "mat") type.columns = name[digit] - '0';
    return type;
  }

  std::vector<double> parseComponents(std::string_view typeName, Type type) {
    if (type.rows == 1) return {parseNumber()};
    expect(typeName);
    std::vector<double> components;
    for (uint32_t i = 0; i < type.rows * type.columns; ++i) {
      expect(i == 0 ? "(" : ",");
      components.push_back(parseNumber());
    }
    expect(")");
    return components;
  }

  double parseNumber() {
    if (accept("true")) return 1;
    if (accept("false")) return 0;
    const std::string token(take());
    char* end = nullptr;
    const double number = std::strtod(token.c_str(), &end);
    if (*end != '\0') throw unexpected(token);
    return number;
  }

  std::string_view text_;
  std::string name_;
  size_t position_ = 0;
  std::vector<Case> cases_;
};

}  // namespace

std::vector<Case> parseCases(std::string_view text, const std::string& prefix) {
  return Parser(text, prefix).run();
}

std::vector<Case> loadCases(std::string_view prefix) {
  namespace fs = std::filesystem;
  const char* testData = std::getenv("MATIZ_TESTDATA");
  if (testData == nullptr) return {};
  const fs::path folder = fs::path(testData) / "conformance";
  const std::set<fs::path> files(fs::recursive_directory_iterator(folder), {});

  std::vector<Case> cases;
  for (const fs::path& file : files) {
    const std::string name = file.lexically_relative(folder).replace_extension().generic_string();
    if (file.extension() != ".test" || !name.starts_with(prefix)) continue;
    std::ranges::move(parseCases(readText(file.string()).text, name), std::back_inserter(cases));
  }
  return cases;
}

}  // namespace matiz::test::conformance
