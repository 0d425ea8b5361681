#include "glsl/scopes.hpp"

#include <utility>

namespace matiz::glsl {

void Scopes::pop() {
  while (visible_.size() > starts_.back()) {
    bindings_[visible_.back()->name] = hidden_.back();
    visible_.pop_back();
    hidden_.pop_back();
  }
  starts_.pop_back();
}

Symbol& Scopes::add(Symbol symbol) {
  Symbol& added = symbols_[symbols_.add(std::move(symbol))];
  hidden_.push_back(std::exchange(bindings_[added.name], {&added, visible_.size()}));
  visible_.push_back(&added);
  if (added.kind == Symbol::Kind::Struct) mayHaveStructs_ = true;
  return added;
}

Symbol* Scopes::find(std::string_view name) const {
  const Binding* binding = bindings_.find(name);
  return binding == nullptr ? nullptr : binding->symbol;
}

Symbol* Scopes::findInCurrent(std::string_view name) const {
  const Binding* binding = bindings_.find(name);
  return binding == nullptr || binding->position < starts_.back() ? nullptr : binding->symbol;
}

}  // namespace matiz::glsl
