#include "tsl/graphs.hpp"

#include "matiz/material.hpp"

namespace matiz::test {
namespace {

using namespace tsl;

struct Graph {
  const char* name;
  Node (*color)();
};

const Node p = uv();
const Node x = p.x();
const Node y = p.y();
const Node centred = p.mul(2).sub(1);
const Node cell = ivec2(p.mul(16));

const Graph kOperators[] = {
    {"arithmetic", [] { return rgb(x.add(y).div(2), x.sub(y).mul(3), x.negate().add(1)); }},
    {"widening", [] { return rgb(vec3(0.2, 0.5, 0.9).mul(x).add(y.div(4))); }},
    {"floatRemainder", [] { return rgb(centred.mod(0.3).mul(3), centred.x().mod(-0.4).negate()); }},
    {"integers",
     [] {
       const Node n = cell.x().sub(8);
       return rgb(unit(
           vec3(float_(n.div(3)), float_(n.mod(3)), float_(n.mul(cell.y()))).div(vec3(3, 3, 99))));
     }},
    {"comparisons",
     [] {
       return vec4(float_(x.lessThan(y.mul(0.8))),
                   float_(cell.x().greaterThanEqual(cell.y().mul(2))),
                   float_(cell.x().equal(3)).add(float_(cell.y().lessThanEqual(4))).div(2),
                   float_(cell.y().notEqual(9)));
     }},
    {"logic",
     [] {
       const Node a = x.greaterThan(0.3);
       const Node b = y.greaterThan(0.6);
       return rgb(float_(a.and_(b)), float_(a.or_(b).not_()), float_(a.xor_(b)));
     }},
    {"allAndAny",
     [] {
       const Node inside = p.lessThan(vec2(0.4, 0.7));
       return rgb(float_(inside.all()), float_(inside.any()), x);
     }},
    {"bits",
     [] {
       const Node a = cell.x();
       const Node b = cell.y();
       const Node shifted = a.shiftLeft(2).bitOr(b.shiftRight(1));
       return rgb(
           vec3(float_(a.bitXor(b)), float_(a.bitNot().bitAnd(b)), float_(shifted).div(4)).div(16));
     }},
    {"bitCounts",
     [] {
       const Node n = uint_(cell.x().mul(16).add(cell.y()).add(1));
       const Node leading = float_(countLeadingZeros(n)).sub(23);
       return rgb(vec3(float_(countOneBits(n)), float_(countTrailingZeros(n)), leading).div(8));
     }},
    {"packing",
     [] {
       const Node bits =
           floatBitsToUint(float_(cell.x()).add(16)).shiftRight(uint_(19)).bitAnd(uint_(15));
       return rgb(unpackUnorm2x16(packUnorm2x16(p)).yx(), float_(bits).div(16));
     }},
};

const Graph kMaths[] = {
    {"trigonometry",
     [] { return rgb(unit(x.mul(9).sin()), unit(y.mul(7).cos()), x.mul(y).tan()); }},
    {"inverseTrigonometry",
     [] {
       return vec4(x.asin().div(2), y.acos().div(2), unit(atan(centred.y(), centred.x()).div(PI)),
                   x.atan());
     }},
    {"angles", [] { return rgb(x.mul(60).radians(), y.degrees().div(60), 0.5); }},
    {"exponentials",
     [] { return vec4(x.exp().div(3), y.exp2().div(2), x.add(1).log(), y.add(1).log2()); }},
    {"powers",
     [] {
       return vec4(x.pow(y.mul(3)), y.sqrt(), x.add(1).inverseSqrt(), unit(centred.x().cbrt()));
     }},
    {"conveniences",
     [] {
       return vec4(x.oneMinus().pow2(), y.add(1).reciprocal().pow3(),
                   centred.lengthSq().saturate().pow4(), x.difference(y));
     }},
    {"rounding",
     [] {
       const Node t = centred.x().mul(4);
       return unit(vec4(t.floor(), t.ceil(), t.round(), t.trunc()).div(4));
     }},
    {"signs",
     [] { return rgb(centred.x().abs(), unit(centred.y().sign()), centred.x().mul(3).fract()); }},
    {"limits",
     [] { return vec4(x.min(y), x.max(0.4), y.clamp(0.2, 0.7), centred.x().mul(2).clamp()); }},
    {"mixOrder", [] { return rgb(x.mix(0.2, y), mix(p, vec2(0.9, 0.1), y)); }},
    {"stepOrder", [] { return rgb(x.step(y.mul(0.8)), step(0.3, p)); }},
    {"smoothstepOrder", [] { return rgb(x.smoothstep(0.2, 0.8), smoothstep(0.1, 0.6, p)); }},
    {"remapping",
     [] {
       return rgb(x.remap(0.2, 0.6, 0.1, 0.5), y.remapClamp(0.2, 0.6, 0.3, 0.8), x.remap(0, 2));
     }},
    {"geometry",
     [] {
       const Node v = vec3(centred, 0.5);
       return vec4(v.length().div(2), p.distance(vec2(0.2, 0.7)), v.dot(vec3(0.3, 0.2, 0.9)), 1);
     }},
    {"crossProduct",
     [] { return rgb(unit(vec3(centred, 0.5).cross(vec3(0.2, 0.9, -0.4)).normalize())); }},
    {"optics",
     [] {
       const Node ray = vec3(centred, -1).normalize();
       const Node normal = vec3(0.6, 0, 0.8);
       return unit(vec4(ray.reflect(normal).x(), ray.refract(normal, 0.7).xy(), 1));
     }},
    {"derivatives",
     [] {
       const Node t = x.add(y.mul(2)).mul(10);
       return rgb(unit(t.dFdx()).mul(x), unit(t.dFdy()), t.fwidth());
     }},
};

const Graph kShapes[] = {
    {"conversions",
     [] {
       const Node truncated = float_(int_(centred.x().mul(4)));
       return rgb(unit(truncated.div(4)),
                  vec2(uvec2(p.mul(5))).div(5).mul(cell.y().toBool().toFloat()));
     }},
    {"constructors", [] { return vec4(vec2(x), vec2(vec3(y, 0.25, x))).mul(vec4(vec3(0.9), 1)); }},
    {"swizzles",
     [] {
       const Node v = vec4(p, x.mul(y), 0.75);
       return vec4(v.zx(), v.bgr().y(), v.wzyx().x()).add(v.yyxx().mul(0.1));
     }},
    {"matrices",
     [] {
       const Node m = mat3(vec3(0.5, 0.1, 0), vec3(0.2, 0.6, 0.1), vec3(0, 0.3, x));
       return rgb(m.mul(m.transpose()).mul(vec3(p, 1)).add(vec3(p, 1).mul(m)).div(2));
     }},
    // TSL alone reads plain numbers row by row.
    {"matricesOfNumbers",
     [] {
       const Node m = mat3(0.5, 0.4, 0, 0.1, 0.6, 0.2, 0.3, 0, 0.7).transpose();
       return rgb(m.mul(vec3(p, 0.5)));
     }},
    {"smallMatrices",
     [] {
       const Node m = mat2(vec2(x.add(1), 0.3), vec2(y, 2));
       return rgb(unit(m.mul(vec2(0.3, -0.4))), x);
     }},
    {"directions",
     [] {
       const Node m = mat4(vec4(0, 1, 0, 0), vec4(-1, 0, 0, 0), vec4(0, 0, 2, 0), vec4(5, 6, 7, 1));
       const Node v = vec3(centred, 0.5);
       return unit(vec4(m.transformDirection(v).xy(), v.transformDirection(m).xy()));
     }},
};

const Graph kFlow[] = {
    {"selects",
     [] {
       return rgb(select(x.lessThan(y.mul(0.8)), vec2(y, 0.2), p),
                  y.greaterThan(0.5).select(0.9, x));
     }},
    {"inlineFunction",
     [] {
       const Fn ring(
           [](const Node& at, const Node& radius) { return at.length().sub(radius).abs().mul(4); });
       return rgb(ring(centred, 0.5), ring(p, 0.8), 0);
     }},
    {"functionWithLayout",
     [] {
       const Fn wave([](const Node& t, const Node& rate) { return unit(t.mul(rate).sin()); },
                     {"wave", float_, {{"t", float_}, {"rate", float_}}});
       return rgb(wave(x, 5), wave(y, 11), wave(wave(x, 3), 7));
     }},
    {"ifChain",
     [] {
       const Node color = vec3(0).toVar();
       If(x.lessThan(0.3), [&] {
         color.assign(vec3(1, y, 0));
       }).ElseIf(y.lessThan(0.5), [&] {
           color.assign(vec3(0, x, 1));
         }).Else([&] { color.assign(vec3(p, 0.5)); });
       return rgb(color);
     }},
    {"switchCases",
     [] {
       const Node color = vec3(0).toVar();
       Switch(cell.x().div(3))
           .Case(0, [&] { color.assign(vec3(1, y, 0)); })
           .Case({2, 3}, [&] { color.assign(vec3(0, x, 1)); })
           .Default([&] { color.assign(vec3(y)); });
       return rgb(color);
     }},
    {"countedLoop",
     [] {
       const Node sum = float_(0).toVar();
       Loop(5, [&](const Node& i) { sum.addAssign(x.mul(float_(i)).add(y).mul(3).sin()); });
       return rgb(unit(sum.div(5)), p);
     }},
    {"nestedLoops",
     [] {
       const Node count = float_(0).toVar();
       Loop(LoopRange{.start = 2, .end = cell.x()}, [&](const Node& i) {
         Loop(LoopRange{.start = i, .end = cell.y(), .name = "j"}, [&] { count.addAssign(1); });
       });
       return rgb(count.div(90), count.div(8).fract(), 0);
     }},
    {"breakAndContinue",
     [] {
       const Node sum = int_(0).toVar();
       Loop(16, [&](const Node& i) {
         If(i.equal(cell.y()), [&] { Continue(); });
         If(i.greaterThan(cell.x()), [&] { Break(); });
         sum.addAssign(i);
       });
       return rgb(float_(sum).div(120), float_(sum.mod(5)).div(4), 0);
     }},
    {"discard",
     [] {
       Discard(centred.length().greaterThan(0.9));
       If(x.greaterThan(0.7), [&] { Discard(); });
       return rgb(p, 1);
     }},
    {"variables",
     [] {
       const Node v = vec3(p, 0.5).toVar();
       const Node before = v.x().toVar();
       v.mulAssign(0.8);
       v.x().assign(v.y().oneMinus());
       v.yz().subAssign(vec2(0.1, before.div(3)));
       v.divAssign(1.1);
       return vec4(v, before);
     }},
    {"structs",
     [] {
       const Type hitType = struct_({{"tint", vec3}, {"depth", float_}}, "Hit");
       const Node hit = hitType(vec3(p, 0.3), x.mul(y)).toVar();
       hit.get("depth").addAssign(0.25);
       return rgb(hit.get("tint").mul(hit.get("depth")));
     }},
    {"arrays",
     [] {
       const Node colors = array({vec3(1, 0, 0), vec3(0, 1, 0), vec3(p, 1), vec3(0.5)}).toVar();
       colors.element(cell.y().div(4)).mulAssign(0.5);
       return rgb(colors.element(cell.x().div(4)));
     }},
};

const Graph kResources[] = {
    {"uniforms",
     [] {
       const Node tint = uniform("tint", vec3(0.9, 0.5, 0.2));
       return rgb(tint.mul(x.mul(uniform("stripes", 7)).fract())
                      .add(float_(cell.y().mod(uniform("rows", int_(3)))).div(8)));
     }},
    {"varyings", [] { return rgb(varying(x.mul(x)), x.mul(x), p.mul(p).toVarying().y()); }},
    {"screen",
     [] { return rgb(screenUV, screenCoordinate.y().div(screenSize.x()).mul(4).fract()); }},
    {"textureSample", [] { return Node(texture("map", p.mul(1.5))); }},
    {"textureLoad",
     [] {
       return textureLoad({"map"}, cell.div(2)).mul(float_(textureSize({"map"}, 0).x()).div(10));
     }},
    {"colorSpaces",
     [] { return rgb(sRGBTransferOETF(vec3(p.pow2(), 0)).xy(), sRGBTransferEOTF(vec3(x)).x()); }},
    {"toneMapping",
     [] {
       const Node color = vec3(p.mul(3), 0.4);
       const Node exposure = float_(1.2);
       const Node left = select(y.lessThan(0.5), toneMapping(ToneMapping::Linear, exposure, color),
                                toneMapping(ToneMapping::Reinhard, exposure, color));
       return rgb(select(cell.x().mod(2).equal(0), left,
                         toneMapping(ToneMapping::Neutral, exposure, color)));
     }},
    {"filmicToneMapping",
     [] { return rgb(toneMapping(ToneMapping::AcesFilmic, 1.2, vec3(p.mul(3), 0.4))); }},
};

}  // namespace

std::vector<Twin> flatTwins() {
  std::vector<Twin> twins;
  for (const auto group : std::initializer_list<std::span<const Graph>>{kOperators, kMaths, kShapes,
                                                                        kFlow, kResources}) {
    for (const Graph& graph : group) {
      twins.push_back({graph.name, "plane", [&graph] {
                         return RenderProgram{vec4(positionGeometry.xy(), 0.5, 1),
                                              {Fn(graph.color)()}};
                       }});
    }
  }
  return twins;
}

}  // namespace matiz::test
