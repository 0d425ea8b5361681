#include "wgsl/read/attributes.hpp"

#include <algorithm>

#include "base/suggest.hpp"
#include "wgsl/read/expressions.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl::reading {
namespace {

struct AttributeRule {
  std::string_view name;
  uint8_t sites;
  uint8_t leastArguments = 0;
  uint8_t mostArguments = 0;
  std::optional<uint32_t> Attributes::* number = nullptr;
};

constexpr uint8_t kOnIo = kOnMember | kOnStageValue;

constexpr AttributeRule kAttributeRules[] = {
    {"align", kOnMember, 1, 1, &Attributes::align},
    {"size", kOnMember, 1, 1, &Attributes::size},
    {"group", kOnResource, 1, 1, &Attributes::group},
    {"binding", kOnResource, 1, 1, &Attributes::binding},
    {"id", kOnOverride, 1, 1, &Attributes::id},
    {"location", kOnIo, 1, 1, &Attributes::location},
    {"builtin", kOnIo, 1, 1},
    {"interpolate", kOnIo, 1, 2},
    {"invariant", kOnIo},
    {"vertex", kOnFunction},
    {"fragment", kOnFunction},
    {"compute", kOnFunction},
    {"workgroup_size", kOnFunction, 1, 3},
    {"must_use", kOnFunction},
    {"diagnostic", kOnFunction},
};

constexpr std::string_view kLackedBuiltins[] = {
    "subgroup_size",           "subgroup_invocation_id", "subgroup_id",
    "num_subgroups",           "clip_distances",         "primitive_index",
    "global_invocation_index", "workgroup_index"};

void refuseLacked(const Context& context, const Attribute& attribute) {
  const Attribute* const one = &attribute;
  if (const std::string_view name = lackedBuiltin({&one, 1}); !name.empty())
    throw context.error(attribute.range, "the built-in value '{}' is not supported", name);
  if (attribute.name == "blend_src")
    throw context.error(attribute.range, "'@blend_src' (dual-source blending) is not supported");
  if (attribute.name == "subgroup_size")
    throw context.error(attribute.range, "'@subgroup_size' is not supported");
  if (attribute.name == "builtin" && attribute.arguments.size() == 2 &&
      attribute.arguments[0]->name->text == "frag_depth") {
    throw context.error(attribute.arguments[1]->range, "a mode of 'frag_depth' is not supported");
  }
}

const AttributeRule& ruleOf(const Context& context, const Attribute& attribute) {
  const auto* rule = std::ranges::find(kAttributeRules, attribute.name, &AttributeRule::name);
  if (rule != std::end(kAttributeRules)) return *rule;
  std::vector<std::string_view> names;
  for (const AttributeRule& known : kAttributeRules) names.push_back(known.name);
  throw context.error(attribute.range, "unknown attribute '@{}'{}", attribute.name,
                      didYouMean(attribute.name, names));
}

uint32_t readCount(Context& context, const Attribute& attribute) {
  const Operand value = readConstant(context, *attribute.arguments[0], "an attribute's argument");
  const ir::Type& type = context.module[value.type];
  const int64_t count = context.scalarsOf(value)[0].asInt();
  if (type.kind != TypeKind::Scalar || !ir::isInteger(type.scalar) || count < 0 ||
      count > UINT32_MAX) {
    throw context.error(value.range, "'@{}' takes an integer that is not negative", attribute.name);
  }
  return static_cast<uint32_t>(count);
}

ir::BuiltinValue readBuiltinValue(const Context& context, const Expression& word) {
  using enum ir::BuiltinValue;
  const std::string_view name = word.name->text;
  std::vector<std::string_view> names;
  for (const ir::BuiltinValue value :
       {VertexIndex, InstanceIndex, Position, FrontFacing, FragDepth, SampleIndex, SampleMask,
        LocalInvocationId, LocalInvocationIndex, GlobalInvocationId, WorkgroupId, NumWorkgroups}) {
    if (builtinName(value) == name) return value;
    names.push_back(builtinName(value));
  }
  throw context.error(word.range, "unknown built-in value '{}'{}", name, didYouMean(name, names));
}

void readInterpolation(const Context& context, List<Expression> words, ir::StageIo& io) {
  const std::string_view type = words[0]->name->text;
  if (type == "flat") {
    io.interpolation = ir::Interpolation::Flat;
  } else if (type == "linear") {
    io.interpolation = ir::Interpolation::Linear;
  } else if (type != "perspective") {
    throw context.error(words[0]->range, "expected perspective, linear or flat");
  }
  if (words.size() == 1) return;
  const std::string_view sampling = words[1]->name->text;
  if (type == "flat") {
    if (sampling == "first" || sampling == "either") return;
    throw context.error(words[1]->range, "expected first or either");
  }
  if (sampling == "centroid") {
    io.sampling = ir::Sampling::Centroid;
  } else if (sampling == "sample") {
    io.sampling = ir::Sampling::Sample;
  } else if (sampling != "center") {
    throw context.error(words[1]->range, "expected center, centroid or sample");
  }
}

void applyAttribute(const Context& context, const Attribute& attribute, Attributes& result) {
  const std::string_view name = attribute.name;
  if (name == "builtin") result.io.builtin = readBuiltinValue(context, *attribute.arguments[0]);
  if (name == "invariant") result.io.invariant = true;
  if (name == "must_use") result.mustBeUsed = true;
  if (name == "workgroup_size") result.workgroupSize = &attribute;
  if (name == "interpolate") {
    result.interpolates = true;
    readInterpolation(context, attribute.arguments, result.io);
  }
  for (const ir::Stage stage : {ir::Stage::Vertex, ir::Stage::Fragment, ir::Stage::Compute}) {
    if (name != ir::stageName(stage)) continue;
    if (result.stage) throw context.error(attribute.range, "a function has only one stage");
    result.stage = stage;
  }
}

std::string_view ioFault(const Attributes& given) {
  if (given.location && given.io.builtin != ir::BuiltinValue::None) {
    return "a value has '@location' or '@builtin', not both";
  }
  if (given.interpolates && !given.location) return "'@interpolate' needs '@location'";
  if (given.io.invariant && given.io.builtin != ir::BuiltinValue::Position) {
    return "'@invariant' needs '@builtin(position)'";
  }
  return {};
}

}  // namespace

std::string_view lackedBuiltin(List<Attribute> list) {
  for (const Attribute* attribute : list) {
    if (attribute->name != "builtin" || attribute->arguments.empty()) continue;
    const std::string_view name = attribute->arguments[0]->name->text;
    if (std::ranges::count(kLackedBuiltins, name) != 0) return name;
  }
  return {};
}

Attributes readAttributes(Context& context, List<Attribute> list, AttributeSite site) {
  Attributes result;
  uint32_t seen = 0;
  for (const Attribute* attribute : list) {
    refuseLacked(context, *attribute);
    const AttributeRule& rule = ruleOf(context, *attribute);
    const Range range = attribute->range;
    if ((rule.sites & site) == 0)
      throw context.error(range, "'@{}' does not apply here", rule.name);
    const uint32_t bit = 1U << (&rule - kAttributeRules);
    if ((seen & bit) != 0 && rule.name != "diagnostic") {
      throw context.error(range, "'@{}' is given twice", rule.name);
    }
    seen |= bit;
    const size_t count = attribute->arguments.size();
    if (count < rule.leastArguments || count > rule.mostArguments) {
      throw context.error(range, "'@{}' does not take {} arguments", rule.name, count);
    }
    if (rule.number != nullptr) {
      result.*rule.number = readCount(context, *attribute);
    } else {
      applyAttribute(context, *attribute, result);
    }
  }
  if (const std::string_view fault = ioFault(result); !fault.empty()) {
    throw context.error(list[0]->range, "{}", fault);
  }
  result.io.location = result.location.value_or(0);
  return result;
}

}  // namespace matiz::wgsl::reading
