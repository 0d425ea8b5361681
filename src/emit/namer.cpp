#include "emit/namer.hpp"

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

std::string Namer::claim(std::string_view wanted) {
  const std::string stem = identifierFrom(wanted);
  std::string name = isReserved_(stem) ? stem + "_" : stem;
  while (taken_.contains(name) || (name != stem && isReserved_(name))) {
    name = stem + (stem.ends_with('_') ? "" : "_") + std::to_string(++lastSuffix_[stem]);
  }
  taken_.insert(name);
  if (!scopeStarts_.empty()) claimed_.push_back(name);
  return name;
}

void Namer::closeScope() {
  for (; claimed_.size() > scopeStarts_.back(); claimed_.pop_back()) taken_.erase(claimed_.back());
  scopeStarts_.pop_back();
}

}  // namespace matiz::emit
