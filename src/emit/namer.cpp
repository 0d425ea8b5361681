#include "emit/namer.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"

namespace matiz::emit {
namespace {

constexpr size_t kUsualClaims = 16;

/// Bytes outside ASCII pass: only a reader that has checked them lets them in.
bool isIdentifierByte(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x80 || isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

void makeIdentifier(std::string& name) {
  if (name.starts_with("__")) name.erase(0, std::min(name.find_first_not_of('_'), name.size()) - 1);
  for (char& c : name) {
    if (!isIdentifierByte(c)) c = '_';
  }
  if (name.empty() || name == std::string_view("_")) name = "unnamed";
  if (isDigit(name[0]) || name.starts_with("__")) name.insert(0, 1, 'v');
}

}  // namespace

std::string Namer::claim(std::string_view wanted, Position lastUse) {
  std::string name = respell_ != nullptr ? respell_(wanted) : std::string(wanted);
  makeIdentifier(name);
  const bool isReserved = isReserved_(name);
  if (isReserved || !isFree(name)) name = variantOf(name, isReserved);
  const Position start = scopes_.empty() ? 0 : scopes_.back().start;
  const Position hidden = std::exchange(lastUses_[name], std::max(lastUse, start + 1));
  if (scopes_.empty()) return name;
  if (claims_.empty()) claims_.reserve(kUsualClaims);
  claims_.emplace_back(name, hidden);
  return name;
}

std::string Namer::variantOf(const std::string& stem, bool isReserved) {
  const auto isAvailable = [&](const std::string& name) {
    return isFree(name) && !isReserved_(name);
  };
  std::string name = stem;
  name += '_';
  if (isReserved && isAvailable(name)) return name;
  const size_t length = stem.size() + (stem.ends_with('_') ? 0 : 1);
  uint32_t& suffix = lastSuffix_[stem];
  do {
    name.resize(length);
    name += std::to_string(++suffix);
  } while (!isAvailable(name));
  return name;
}

void Namer::closeScope() {
  for (; claims_.size() > scopes_.back().firstClaim; claims_.pop_back()) {
    lastUses_[claims_.back().name] = claims_.back().hiddenLastUse;
  }
  scopes_.pop_back();
}

bool Namer::isFree(const std::string& name) const {
  const Position* lastUse = lastUses_.find(name);
  return lastUse == nullptr || *lastUse <= (scopes_.empty() ? 0 : scopes_.back().start);
}

}  // namespace matiz::emit
