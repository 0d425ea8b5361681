#include "support/graphs/random_values.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <string>

#include "matiz/resources.hpp"

namespace matiz::test {

using namespace tsl;

namespace {

constexpr std::array<std::array<Type, 4>, 4> kTypes{{{float_, vec2, vec3, vec4},
                                                     {int_, ivec2, ivec3, ivec4},
                                                     {uint_, uvec2, uvec3, uvec4},
                                                     {bool_, bvec2, bvec3, bvec4}}};

constexpr std::array<int32_t, 12> kIntEdges{0,  1,  -1,  2,   -7,        31,
                                            32, 33, 768, -99, INT32_MAX, INT32_MIN};

Type vectorOf(Type scalar, uint32_t width) {
  return (*std::find_if(kTypes.begin(), kTypes.end(),
                        [&](const auto& row) { return row[0] == scalar; }))[width - 1];
}

template <class Make>
Node joined(Type type, const Make& makePart) {
  std::vector<Node> parts(type.size());
  std::generate(parts.begin(), parts.end(), makePart);
  return type.from(parts);
}

}  // namespace

RandomValues::RandomValues(Dice& dice) : dice_(dice), pixel_(ivec2(fragCoord.xy())) {
  for (const double slope : {-0.856137, -0.541137, -0.115137, 0.155863, 0.430863, 0.948863})
    varyings_.push_back(varying(float_(vertexIndex) * slope));
}

Type RandomValues::type() {
  const auto& row = kTypes[dice_.oneIn(3) ? 0 : dice_.below(kTypes.size())];
  return dice_.oneIn(2) ? row[0] : dice_.among(row);
}

Node RandomValues::make(Type type, uint32_t depth) {
  if (depth == 0 || dice_.oneIn(6)) return leaf(type);
  const bool siblingUsedScoped = std::exchange(usedScoped_, false);
  Node node = operation(type, depth - 1);
  (usedScoped_ ? scoped : free_).push_back(node);
  usedScoped_ = usedScoped_ || siblingUsedScoped;
  return node;
}

Node RandomValues::leaf(Type type) {
  const bool wantsScoped = dice_.oneIn(2);
  const std::vector<Node>& pool = wantsScoped ? scoped : free_;
  std::vector<Node> fitting;
  std::copy_if(pool.begin(), pool.end(), std::back_inserter(fitting),
               [&](const Node& node) { return node.type() == type; });
  if (fitting.empty() || dice_.oneIn(3)) return dice_.oneIn(4) ? constant(type) : input(type);
  usedScoped_ = usedScoped_ || wantsScoped;
  return dice_.among(fitting);
}

Node RandomValues::constant(Type type) {
  if (type.size() > 1) return joined(type, [&] { return constant(type.element()); });
  if (type == float_) return float_(dice_.fraction());
  if (type == bool_) return bool_(dice_.oneIn(2));
  const int32_t edge = dice_.among(kIntEdges);
  return type == int_ ? int_(edge) : uint_(static_cast<uint32_t>(edge));
}

/// A value that no compiler can know.
Node RandomValues::input(Type type) {
  if (dice_.oneIn(5)) {
    const std::string name = "u" + std::to_string(dice_.below(1U << 30));
    return uniform(name, constant(type));
  }
  if (type.size() > 1) return joined(type, [&] { return input(type.element()); });
  const Node along = pixel_[dice_.below(2)];
  if (type == bool_) return (along & (1 << dice_.below(4))) == 0;
  if (type != float_) return type(along - dice_.below(12));
  if (dice_.oneIn(8)) return sin(dice_.among(varyings_) * 9);
  return sin((float_(along) * (dice_.fraction() / 3)) + 1);
}

Node RandomValues::operation(Type type, uint32_t depth) {
  if (dice_.oneIn(4)) return reshaped(type, depth);
  if (type.element() == float_) return dice_.oneIn(4) ? geometric(type, depth) : real(type, depth);
  return type.element() == bool_ ? boolean(type, depth) : integer(type, depth);
}

/// What all types can do: be picked, joined, swizzled and indexed.
Node RandomValues::reshaped(Type type, uint32_t depth) {
  const uint32_t choice = dice_.below(4);
  if (choice == 0) return joined(type, [&] { return make(type.element(), depth / 2); });
  if (choice == 1) {
    const uint32_t width = 2 + dice_.below(3);
    const Node vector = make(vectorOf(type.element(), width), depth);
    if (type.size() == 1 && dice_.oneIn(2)) return vector[make(uint_, depth) % width];
    std::string letters(type.size(), 'x');
    for (char& letter : letters) letter = "xyzw"[dice_.below(width)];
    return vector.swizzle(letters);
  }
  const Node a = make(type, depth);
  const Node b = make(type, depth);
  if (choice == 2) return array({a, b, constant(type)})[make(uint_, depth) % 3];
  return select(make(dice_.oneIn(2) ? bool_ : vectorOf(bool_, type.size()), depth), a, b);
}

/// Each takes values within 1 of zero to another, with a slope of 3 at most.
Node RandomValues::real(Type type, uint32_t depth) {
  const Node a = make(type, depth);
  const Node b = make(dice_.oneIn(3) ? float_ : type, depth);
  switch (dice_.below(22)) {
    case 0: return (a + b) * 0.5;
    case 1: return (a - b) / 2;
    case 2: return a * b;
    case 3: return a / (abs(b) + 1);
    case 4: return min(a, b);
    case 5: return max(a, -b);
    case 6: return sin((a * 2) + b);
    case 7: return cos(a - (b * 2));
    case 8: return atan(a, b + 2);
    case 9: return mix(a, b, abs(make(float_, depth)));
    case 10: return clamp(a + b, -0.8, 0.9);
    case 11: return smoothstep(1, -1, a) * b;
    case 12: return exp2(a) - 1 - (abs(b) / 4);
    case 13: return log(a + 1.6) * b;
    case 14: return sqrt(a + 1.5) - 1.2 + (b / 2);
    case 15: return pow((a + 3) / 4, b + 2);
    case 16: return tanh(a + b);
    case 17: return oneMinus(a.pow2()) * reciprocal(b + 2);
    case 18: return step(dice_.fraction(), a) * b;
    case 19: return mod(a + dice_.fraction(), 0.7) * b;
    case 20: return rem(a + dice_.fraction(), 0.7) * b;
    default: return (a + (type(make(vectorOf(int_, type.size()), depth) % 5) / 4)) / 2;
  }
}

Node RandomValues::geometric(Type type, uint32_t depth) {
  const uint32_t width = type == float_ ? 2 + dice_.below(3) : type.size();
  const Type vector = vectorOf(float_, width);
  const Node a = make(vector, depth);
  const Node b = make(vector, depth);
  if (type == float_) return dice_.oneIn(2) ? dot(a, b) / width : distance(a, b) / 4;
  const Type matrix = std::array{mat2, mat3, mat4}[width - 2];
  const Node m = joined(matrix, [&] { return make(vector, depth / 2); });
  switch (dice_.below(5)) {
    case 0: return (m * a) / width;
    case 1: return (b * transpose(m)) / width;
    case 2: return normalize(a + 1.5) * b;
    case 3: return reflect(a, normalize(b + 2)) / 2;
    default: return width == 3 ? cross(a, b) / 2 : a * (determinant(m) / 16);
  }
}

Node RandomValues::integer(Type type, uint32_t depth) {
  const Node a = make(type, depth);
  const Node b = make(dice_.oneIn(3) ? type.element() : type, depth);
  const auto other = [&](Type scalar) { return make(vectorOf(scalar, type.size()), depth); };
  // A constant of 32 or more would be a mistake; at run time only five bits count.
  const Node places = vectorOf(uint_, type.size())(b + type(pixel_.x()));
  switch (dice_.below(19)) {
    case 0: return a + b;
    case 1: return a - b;
    case 2: return a * b;
    case 3: return a / b;
    case 4: return a % b;
    case 5: return a & b;
    case 6: return a | b;
    case 7: return a ^ ~b;
    case 8: return a << places;
    case 9: return a >> places;
    case 10: return min(a, b);
    case 11: return max(a, b);
    case 12: return type.element() == int_ ? abs(a) - sign(-b) : clamp(a, 3, 700);
    case 13: return countOneBits(a) + b;
    case 14: return countLeadingZeros(a) - countTrailingZeros(b);
    case 15: return a + type(other(bool_));
    case 16: return a ^ type(other(type.element() == int_ ? uint_ : int_));
    case 17: return a + type(floor((other(float_) * 3.1) + 4.137));
    default: return a + type(vectorOf(int_, type.size())((other(float_) * 5.3) + 0.137));
  }
}

Node RandomValues::boolean(Type type, uint32_t depth) {
  const uint32_t choice = dice_.below(11);
  if (choice == 0) {
    const Node real = make(vectorOf(float_, type.size()), depth);
    return real < dice_.fraction();
  }
  if (choice == 1) {
    const Node several = make(vectorOf(bool_, 2 + dice_.below(3)), depth);
    return type(dice_.oneIn(2) ? all(several) : any(several));
  }
  const Type operand = choice < 5 ? type : vectorOf(dice_.oneIn(2) ? int_ : uint_, type.size());
  const Node a = make(operand, depth);
  const Node b = make(operand, depth);
  switch (choice) {
    case 2: return a && !b;
    case 3: return a || b;
    case 4: return xor_(a, b);
    case 5: return a < b;
    case 6: return a <= b;
    case 7: return a > b;
    case 8: return a >= b;
    case 9: return (a & 1) == (b & 1);
    default: return (a & 3) != (b & 3);
  }
}

}  // namespace matiz::test
