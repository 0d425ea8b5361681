#include "scene/uniforms.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <set>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/half.hpp"
#include "base/suggest.hpp"
#include "ir/walk.hpp"

namespace matiz::scene {
namespace {

using Meaning = UniformMeaning;

/// `lights[1].colour` becomes `lights[].colour`.
std::string withoutIndices(std::string_view path) {
  std::string result;
  bool inBrackets = false;
  for (const char c : path) {
    inBrackets = inBrackets && c != ']';
    if (!inBrackets) result += c;
    inBrackets = inBrackets || c == '[';
  }
  return result;
}

/// The path of what a pointer into a global points at, without indices.
std::string pathOf(const ir::Module& module, ir::ValueId pointer) {
  std::string path;
  for (; module[pointer].op != ir::Op::Global; pointer = module[pointer].operands[0]) {
    const ir::Instruction& step = module[pointer];
    const ir::Type& whole = module[module.typeOf(step.operands[0]).element];
    if (step.op == ir::Op::Member) path.insert(0, "." + whole.members[step.immediate].name);
    if (step.op == ir::Op::Index) path.insert(0, "[]");
  }
  const std::string& name = module[pointer].name;
  return name.empty() && !path.empty() ? path.substr(1) : name + path;
}

/// The parts of uniforms that one stage reads, member by member.
class Reads {
 public:
  Reads(const ir::Module& module, ir::Stage stage) {
    for (const ir::EntryPoint& entry : module.entryPoints) {
      if (entry.stage != stage) continue;
      ir::walkReachable(module, entry.function, [&](ir::ValueId id) { add(module, id); });
    }
  }

  bool includes(const ir::Field& field) const {
    const std::string path = withoutIndices(field.path);
    return std::any_of(paths_.begin(), paths_.end(), [&](const std::string& read) {
      return isWithin(path, read) || isWithin(read, path);
    });
  }

 private:
  static bool isWithin(std::string_view part, std::string_view whole) {
    if (!part.starts_with(whole)) return false;
    part.remove_prefix(whole.size());
    return whole.empty() || part.empty() || part[0] == '.' || part[0] == '[';
  }

  void add(const ir::Module& module, ir::ValueId id) {
    if (module.typeOf(id).kind == ir::TypeKind::Pointer) return;
    for (const ir::ValueId operand : module[id].operands) {
      const ir::Type& type = module.typeOf(operand);
      if (type.kind == ir::TypeKind::Pointer && type.space == ir::AddressSpace::Uniform &&
          module[ir::rootOf(module, operand)].op == ir::Op::Global) {
        paths_.insert(pathOf(module, operand));
      }
    }
  }

  std::set<std::string> paths_;
};

bool isTime(Meaning meaning) {
  return meaning == Meaning::Time || meaning == Meaning::FrameNumber;
}

bool holds(ir::ScalarKind kind, double value) {
  const bool isWhole = value == std::trunc(value);
  switch (kind) {
    case ir::ScalarKind::Bool: return value == 0 || value == 1;
    case ir::ScalarKind::Int: return isWhole && value >= INT32_MIN && value <= INT32_MAX;
    case ir::ScalarKind::Uint: return isWhole && value >= 0 && value <= UINT32_MAX;
    default: return std::abs(value) <= FLT_MAX;
  }
}

/// Returns the end of what it wrote.
std::byte* writeScalar(ir::ScalarKind kind, double value, std::byte* to) {
  const auto write = [&](auto bits) {
    std::memcpy(to, &bits, sizeof bits);
    return to + sizeof bits;
  };
  if (kind == ir::ScalarKind::Half) return write(toHalf(value));
  if (kind == ir::ScalarKind::Float) return write(static_cast<float>(value));
  return write(static_cast<uint32_t>(std::llround(value)));
}

}  // namespace

Uniforms::Uniforms(std::shared_ptr<const ir::Module> module) : module_(std::move(module)) {
  const Reads vertexReads(*module_, ir::Stage::Vertex);
  const Reads fragmentReads(*module_, ir::Stage::Fragment);
  for (const ir::GlobalId id : module_->globals.ids()) {
    const ir::Global& global = (*module_)[id];
    if (global.space != ir::AddressSpace::Uniform) continue;
    const std::vector<ir::ValueId>& initial = (*module_)[global.value].operands;
    std::span<const ir::Scalar> defaults;
    if (!initial.empty()) defaults = module_->asConstant(initial[0])->scalars;
    for (const ir::Field& field : ir::fieldsOf(*module_, id)) {
      const bool isUsedByVertices = vertexReads.includes(field);
      uniforms_.push_back({field, global.binding, meaningOf(field.path, (*module_)[field.type]),
                           isUsedByVertices || fragmentReads.includes(field), isUsedByVertices});
      takeDefaults(uniforms_.back(), defaults);
    }
  }
}

void Uniforms::takeDefaults(Uniform& uniform, std::span<const ir::Scalar>& defaults) const {
  const bool isFloat = ir::isFloat((*module_)[uniform.field.type].scalar);
  const size_t each = module_->types.scalarCount(uniform.field.type);
  for (uint32_t element = 0; element < uniform.elements() && !defaults.empty(); ++element) {
    for (const ir::Scalar scalar : std::exchange(defaults, defaults.subspan(each)).first(each)) {
      uniform.given[element].push_back(isFloat ? scalar.asFloat()
                                               : static_cast<double>(scalar.asInt()));
    }
  }
}

std::optional<Uniforms::Place> Uniforms::find(const std::string& name) const {
  for (size_t i = 0; i < uniforms_.size(); ++i) {
    const ir::Field& field = uniforms_[i].field;
    if (name == field.path) return Place{i};
    if (!name.starts_with(field.path + '[')) continue;
    for (uint32_t element = 0; element < field.arrayLength; ++element) {
      if (name == fmt::format("{}[{}]", field.path, element)) return Place{i, element};
    }
  }
  return {};
}

Uniforms::Place Uniforms::require(const std::string& name) const {
  if (const std::optional<Place> place = find(name)) return *place;
  std::vector<std::string_view> names;
  for (const Uniform& uniform : uniforms_) {
    const std::string& path = uniform.field.path;
    if (path.ends_with('.' + name) || path.starts_with(name + '.') ||
        path.starts_with(name + '[')) {
      throw inputError("set '{}' by a member's whole path, such as '{}'", name, path);
    }
    names.push_back(path);
  }
  for (const ir::GlobalId id : module_->globals.ids()) {
    if ((*module_)[id].space == ir::AddressSpace::Handle && module_->nameOf(id) == name) {
      throw inputError("'{0}' is a texture; give it with --texture {0}=FILE", name);
    }
  }
  throw inputError("the shader declares no uniform '{}'{}", name, didYouMean(name, names));
}

bool Uniforms::declares(const std::string& name) const {
  return find(name).has_value();
}

void Uniforms::assign(const Place& place, const UniformSetting& setting) {
  Uniform& uniform = uniforms_[place.uniform];
  const std::vector<double>& values = setting.values;
  const ir::Types& types = module_->types;
  const size_t each = types.scalarCount(uniform.field.type);
  const uint32_t first = place.element.value_or(0);
  const size_t most = each * (uniform.elements() - first);
  const std::string typeName = types.name(uniform.field.type);
  if (place.element ? values.size() > most || values.size() % each != 0 : values.size() != most) {
    const std::string shape =
        uniform.field.arrayLength == 0 ? typeName : fmt::format("{} of {}", most / each, typeName);
    throw inputError("'{}' ({}) takes {} value{}, not {}", setting.name, shape, most,
                     most == 1 ? "" : "s", values.size());
  }
  for (const double value : values) {
    if (holds(types[uniform.field.type].scalar, value)) continue;
    throw inputError("'{}' ({}) cannot hold {}", setting.name, typeName, value);
  }
  for (uint32_t i = 0; i < values.size() / each; ++i) {
    const std::span element = std::span(values).subspan(i * each, each);
    uniform.given[first + i].assign(element.begin(), element.end());
  }
}

void Uniforms::set(const UniformSetting& setting) {
  assign(require(setting.name), setting);
}

void Uniforms::setFromFile(const UniformSetting& setting, bool timeIsGiven) {
  Place place = require(setting.name);
  const Meaning meaning = uniforms_[place.uniform].meaning;
  const bool isZero = std::all_of(setting.values.begin(), setting.values.end(),
                                  [](double value) { return value == 0; });
  if (isZero && (meaning == Meaning::Resolution || meaning == Meaning::TexelSize)) return;
  if (timeIsGiven && isTime(meaning)) return;
  place.element = place.element.value_or(0);
  assign(place, setting);
}

std::vector<double> Uniforms::valueOf(const Uniform& uniform, uint32_t element,
                                      const Surroundings& surroundings, ValueGuess guess) const {
  if (const auto given = uniform.given.find(element); given != uniform.given.end()) {
    return given->second;
  }
  const ir::Type& type = (*module_)[uniform.field.type];
  if (uniform.meaning != Meaning::Unknown) {
    return knownValue(uniform.meaning, type, element, surroundings);
  }
  return guessedValue(uniform.field.path, type, element,
                      uniform.isUsedByVertices ? ValueGuess::Still : guess);
}

std::map<ir::BindingPoint, frame::Bytes> Uniforms::buffers(const Surroundings& surroundings,
                                                           ValueGuess guess) const {
  std::map<ir::BindingPoint, frame::Bytes> buffers;
  for (const Uniform& uniform : uniforms_) {
    frame::Bytes& bytes = buffers[uniform.binding];
    if (bytes.empty()) bytes.resize(ir::bufferSize(*module_, uniform.binding));
    const ir::Field& field = uniform.field;
    const ir::Type& type = (*module_)[field.type];
    for (uint32_t element = 0; element < uniform.elements(); ++element) {
      const std::vector<double> values = valueOf(uniform, element, surroundings, guess);
      for (size_t column = 0; column < values.size() / type.width; ++column) {
        std::byte* to =
            &bytes[field.offset + (element * field.arrayStride) + (column * field.matrixStride)];
        for (uint32_t row = 0; row < type.width; ++row) {
          to = writeScalar(type.scalar, values[(column * type.width) + row], to);
        }
      }
    }
  }
  return buffers;
}

bool Uniforms::needsTime() const {
  return std::any_of(uniforms_.begin(), uniforms_.end(), [](const Uniform& uniform) {
    return uniform.isGuessed() && isTime(uniform.meaning);
  });
}

Assumption Uniforms::assumption(const Uniform& uniform, const Surroundings& surroundings) const {
  const ir::Field& field = uniform.field;
  uint32_t element = 0;
  while (uniform.given.contains(element)) ++element;
  const std::vector<double> values = valueOf(uniform, element, surroundings, ValueGuess::First);
  std::string value = fmt::format("{}", fmt::join(values, ", "));
  if (uniform.meaning == Meaning::Matrix) value = "identity";
  if (field.type == ir::kBool) value = values[0] != 0 ? "true" : "false";
  if (field.arrayLength > 0) value = fmt::format("[{}] = {}, and so on", element, value);
  return {withoutIndices(field.path), value,
          fmt::format("--set {}={}", field.path,
                      values.size() * uniform.elements() == 1 ? "V" : "V,...")};
}

/// A member of an array of structs is listed once for all its elements.
template <class Filter>
std::vector<Assumption> Uniforms::assumptionsWhere(const Surroundings& surroundings,
                                                   Filter filter) const {
  std::vector<Assumption> list;
  std::set<std::string> listed;
  for (const Uniform& uniform : uniforms_) {
    if (uniform.isGuessed() && filter(uniform) &&
        listed.insert(withoutIndices(uniform.field.path)).second) {
      list.push_back(assumption(uniform, surroundings));
    }
  }
  return list;
}

std::vector<Assumption> Uniforms::assumptions(const Surroundings& surroundings) const {
  return assumptionsWhere(surroundings, [](const Uniform& uniform) {
    return uniform.meaning == Meaning::Unknown || uniform.meaning == Meaning::Matrix ||
           uniform.meaning == Meaning::Mouse || uniform.meaning == Meaning::Date;
  });
}

std::vector<Assumption> Uniforms::openAssumptions() const {
  return assumptionsWhere({}, [](const Uniform& uniform) {
    return uniform.meaning == Meaning::Unknown && !uniform.isUsedByVertices;
  });
}

}  // namespace matiz::scene
