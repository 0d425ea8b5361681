#include "graph/library/lighting.hpp"

namespace matiz::tsl::lighting {
namespace {

/// A perfect mirror would show a light of no size as nothing, or as infinity.
constexpr double kLeastRoughness = 0.05;
constexpr double kDielectricReflectance = 0.04;
/// The square of the distance within which a light grows no brighter.
constexpr double kNearestSquared = 0.01;

/// Trowbridge and Reitz's (GGX) density of the facets that mirror the light to the camera.
Node distribution(const Node& alphaSquared, const Node& cosHalf) {
  return alphaSquared / (PI * pow2((cosHalf.pow2() * (alphaSquared - 1)) + 1));
}

/// Smith's height-correlated masking and shadowing, over 4 cosLight cosCamera.
Node visibility(const Node& alphaSquared, const Node& cosLight, const Node& cosCamera) {
  const auto slope = [&](const Node& cosine) { return sqrt(mix(cosine.pow2(), 1, alphaSquared)); };
  return 0.5 / max((cosLight * slope(cosCamera)) + (cosCamera * slope(cosLight)), EPSILON);
}

void accumulate(Node& sum, const Node& term) {
  sum = sum.empty() ? term : sum + term;
}

class Shading {
 public:
  explicit Shading(const Surface& surface)
      : surface_(surface),
        alphaSquared_(clamp(surface.roughness, kLeastRoughness, 1).pow4()),
        cosCamera_(saturate(dot(surface.normal, surface.toCamera))),
        diffuse_(surface.color / PI) {}

  void operator()(const AmbientLight& light) {
    accumulate(surroundings_, light.color * light.intensity);
  }

  void operator()(const HemisphereLight& light) {
    const Node sky = (dot(surface_.normal, normalize(light.up)) * 0.5) + 0.5;
    accumulate(surroundings_, mix(light.groundColor, light.color, sky) * light.intensity);
  }

  void operator()(const DirectionalLight& light) {
    addDirect(normalize(-light.direction), light.color * light.intensity);
  }

  void operator()(const PointLight& light) {
    const Node offset = light.position - surface_.position;
    addDirect(normalize(offset), light.color * (light.intensity * falloff(offset, light.distance)));
  }

  void operator()(const SpotLight& light) {
    const Node offset = light.position - surface_.position;
    const Node toLight = normalize(offset);
    const Node edge = cos(light.angle);
    const Node core = max(cos(light.angle * light.penumbra.oneMinus()), edge + EPSILON);
    const Node cone = smoothstep(edge, core, dot(toLight, normalize(-light.direction)));
    addDirect(toLight, light.color * (light.intensity * cone * falloff(offset, light.distance)));
  }

  Node total() const {
    Node sum = direct_;
    if (!surroundings_.empty()) {
      const Node indirect = surroundings_ * diffuse_;
      accumulate(sum, surface_.occlusion.empty() ? indirect : indirect * surface_.occlusion);
    }
    return sum.empty() ? vec3(0) : sum;
  }

 private:
  static Node falloff(const Node& offset, const Node& range) {
    const Node squared = offset.lengthSq();
    Node inverseSquare = reciprocal(max(squared, kNearestSquared));
    if (range.empty()) return inverseSquare;
    return inverseSquare * saturate(1 - pow2(squared / range.pow2())).pow2();
  }

  void addDirect(const Node& toLight, const Node& irradiance) {
    // Not normalize: the light may be exactly behind the surface.
    const Node between = toLight + surface_.toCamera;
    const Node half = between * inverseSqrt(max(between.lengthSq(), EPSILON));
    const Node cosLight = saturate(dot(surface_.normal, toLight));
    const Node specular = distribution(alphaSquared_, saturate(dot(surface_.normal, half))) *
                          visibility(alphaSquared_, cosLight, cosCamera_);
    const Node glancing = saturate(dot(surface_.toCamera, half)).oneMinus();
    const Node schlick = glancing.pow4() * glancing;
    const Node dielectric = mix(diffuse_, specular, mix(kDielectricReflectance, 1, schlick));
    const Node metal = mix(surface_.color, 1, schlick) * specular;
    accumulate(direct_, mix(dielectric, metal, surface_.metalness) * (irradiance * cosLight));
  }

  const Surface& surface_;
  Node alphaSquared_;
  Node cosCamera_;
  Node diffuse_;
  Node direct_;
  Node surroundings_;
};

}  // namespace

Node shade(const Surface& surface, std::span<const Light> lights) {
  Shading shading(surface);
  for (const Light& light : lights) std::visit(shading, light);
  return shading.total();
}

}  // namespace matiz::tsl::lighting
