#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "scene/options.hpp"
#include "scene/scene.hpp"
#include "scene/uniform_guess.hpp"

namespace matiz::scene {

/// A module's `override` constants, with the values that have been given for them.
class Overrides {
 public:
  explicit Overrides(std::shared_ptr<const ir::Module> module) : module_(std::move(module)) {}

  bool declares(const std::string& name) const;
  void set(const UniformSetting& setting);

  /// Those that were set, and a guess for each other that has no default.
  std::map<std::string, double> values(ValueGuess guess) const;
  std::vector<Assumption> assumptions() const;

  /// Gives those values to each shader of `frame` that is of this module.
  void applyTo(frame::Frame& frame, ValueGuess guess) const;

 private:
  std::vector<const ir::Instruction*> declarations() const;

  std::shared_ptr<const ir::Module> module_;
  std::map<std::string, double> given_;
};

}  // namespace matiz::scene
