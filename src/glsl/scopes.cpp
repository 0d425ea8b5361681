#include "glsl/scopes.hpp"

#include <utility>

namespace matiz::glsl {

void Scopes::pop() {
  while (visible_.size() > starts_.back()) {
    positions_[visible_.back()->name] = hidden_.back();
    visible_.pop_back();
    hidden_.pop_back();
  }
  starts_.pop_back();
}

Symbol& Scopes::add(Symbol symbol) {
  Symbol& added = symbols_.emplace_back(std::move(symbol));
  size_t& position = positions_.try_emplace(added.name, kUnbound).first->second;
  hidden_.push_back(std::exchange(position, visible_.size()));
  visible_.push_back(&added);
  return added;
}

size_t Scopes::positionOf(std::string_view name) const {
  const auto found = positions_.find(name);
  return found == positions_.end() ? kUnbound : found->second;
}

Symbol* Scopes::find(std::string_view name) const {
  const size_t position = positionOf(name);
  return position == kUnbound ? nullptr : visible_[position];
}

Symbol* Scopes::findInCurrent(std::string_view name) const {
  const size_t position = positionOf(name);
  return position == kUnbound || position < starts_.back() ? nullptr : visible_[position];
}

}  // namespace matiz::glsl
