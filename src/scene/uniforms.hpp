#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ir/layout.hpp"
#include "scene/options.hpp"
#include "scene/scene.hpp"
#include "scene/uniform_guess.hpp"

namespace matiz::scene {

/// A module's uniforms, with the values that have been given for them.
class Uniforms {
 public:
  explicit Uniforms(std::shared_ptr<const ir::Module> module);

  /// A member may go by the end of its path, where no other has the same.
  bool declares(const std::string& name) const;
  /// An array takes all its values, or from `name[i]` on as many elements as there are.
  void set(const UniformSetting& setting);
  /// Files record an application's state, in which arrays may be partly filled, a resolution is
  /// zero until the first frame, and the time is stale if `timeIsGiven`.
  void setFromFile(const UniformSetting& setting, bool timeIsGiven);

  /// Each uniform buffer, with guesses for all that was not set.
  std::map<ir::BindingPoint, frame::Bytes> buffers(const Surroundings& surroundings,
                                                   ValueGuess guess) const;

  // Of those that the shader uses and that were not set:
  bool needsTime() const;
  /// All that do not follow from the time and the sizes.
  std::vector<Assumption> assumptions(const Surroundings& surroundings) const;
  /// Those that ValueGuess::Second changes.
  std::vector<Assumption> openAssumptions(const Surroundings& surroundings) const;

 private:
  struct Uniform {
    ir::Field field;
    ir::BindingPoint binding;
    UniformMeaning meaning = UniformMeaning::Unknown;
    bool isUsed = false;
    bool isUsedByVertices = false;
    std::map<uint32_t, std::vector<double>> given;  ///< By element.

    uint32_t elements() const { return std::max(field.arrayLength, 1U); }
    bool isGuessed() const { return isUsed && given.size() < elements(); }
  };

  struct Place {
    size_t uniform = 0;
    std::optional<uint32_t> element;
  };

  /// Consumes the front of a declaration's initial value.
  void takeDefaults(Uniform& uniform, std::span<const ir::Scalar>& defaults) const;
  std::optional<Place> findPath(const std::string& path) const;
  std::optional<Place> find(const std::string& name) const;
  Place require(const std::string& name) const;
  void assign(const Place& place, const UniformSetting& setting);
  std::vector<double> valueOf(const Uniform& uniform, uint32_t element,
                              const Surroundings& surroundings, ValueGuess guess) const;
  Assumption assumption(const Uniform& uniform, const Surroundings& surroundings) const;
  template <class Filter>
  std::vector<Assumption> assumptionsWhere(const Surroundings& surroundings, Filter filter) const;

  std::shared_ptr<const ir::Module> module_;
  std::vector<Uniform> uniforms_;
  /// A vertex and a fragment module may each declare one.
  std::map<std::string, std::vector<size_t>> byPath_;
};

}  // namespace matiz::scene
