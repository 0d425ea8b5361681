#include "emit/namer.hpp"

#include <algorithm>
#include <utility>

namespace matiz::emit {
namespace {

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

/// Bytes outside ASCII pass: only a reader that has checked them lets them in.
bool isIdentifierByte(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x80 || isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string identifierFrom(std::string_view wanted) {
  while (wanted.starts_with("__")) wanted.remove_prefix(1);
  std::string name(wanted);
  for (char& c : name) {
    if (!isIdentifierByte(c)) c = '_';
  }
  if (name.empty() || name == "_") return "unnamed";
  return isDigit(name[0]) || name.starts_with("__") ? "v" + name : name;
}

}  // namespace

std::string Namer::claim(std::string_view wanted, Position lastUse) {
  const std::string stem =
      respell_ != nullptr ? identifierFrom(respell_(wanted)) : identifierFrom(wanted);
  std::string name = isReserved_(stem) ? stem + "_" : stem;
  while (!isFree(name) || (name != stem && isReserved_(name))) {
    name = stem + (stem.ends_with('_') ? "" : "_") + std::to_string(++lastSuffix_[stem]);
  }
  const Position start = scopes_.empty() ? 0 : scopes_.back().start;
  const Position hidden = std::exchange(lastUses_[name], std::max(lastUse, start + 1));
  if (!scopes_.empty()) claims_.push_back({name, hidden});
  return name;
}

void Namer::closeScope() {
  for (; claims_.size() > scopes_.back().firstClaim; claims_.pop_back()) {
    lastUses_[claims_.back().name] = claims_.back().hiddenLastUse;
  }
  scopes_.pop_back();
}

bool Namer::isFree(const std::string& name) const {
  const auto found = lastUses_.find(name);
  return found == lastUses_.end() || found->second <= (scopes_.empty() ? 0 : scopes_.back().start);
}

}  // namespace matiz::emit
