#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/source.hpp"
#include "glsl/token.hpp"

namespace matiz::glsl {

struct Macro {
  enum class Kind : uint8_t { Object, Function, Line, File };

  struct Piece {
    static constexpr uint32_t kNoParameter = UINT32_MAX;
    Token token;
    uint32_t parameter = kNoParameter;
  };

  Kind kind = Kind::Object;
  std::string_view name;
  /// Empty for a predefined macro.
  Span span;
  std::vector<std::string_view> parameters;
  std::vector<Piece> body;
  bool isExpanding = false;
  bool wasExpanded = false;
};

/// Reads what follows `#define`: `line` starts with the name, and ends with End.
Macro parseMacro(const SourceMap& sources, std::span<const Token> line);

/// Whether one may be defined again as the other: same tokens, with space in the same places.
bool isSameDefinition(const Macro& a, const Macro& b);

class MacroTable {
 public:
  /// A macro stays at its address even once undefined, as it may be in the middle of a call.
  Macro* find(std::string_view name) const {
    return (filter_[filterRow(name)] & filterBit(name)) != 0 ? lookUp(name) : nullptr;
  }

  void define(Macro macro);
  void predefine(std::string_view name, std::string_view number);
  void undefine(std::string_view name) { byName_.erase(name); }

 private:
  static size_t filterRow(std::string_view name) { return name.front() & 63; }
  static uint64_t filterBit(std::string_view name) {
    return uint64_t{1} << ((name.size() * 7 + name.back()) & 63);
  }
  Macro* lookUp(std::string_view name) const;

  /// Turns away nearly every word that is no macro before it is hashed.
  std::array<uint64_t, 64> filter_{};
  std::unordered_map<std::string_view, Macro*> byName_;
  std::deque<Macro> macros_;
};

}  // namespace matiz::glsl
