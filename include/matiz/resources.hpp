#pragma once

// What a shader is given: uniforms, overrides, attributes, varyings, built-in values, textures and
// buffers. The host knows each by its name, so two nodes of one name are one resource, and must
// agree. Only those that a program uses are declared.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "matiz/flow.hpp"
#include "matiz/node.hpp"

namespace matiz::tsl {

/// Of any type that has a size, structs and arrays too. Its default is zero.
Node uniform(std::string_view name, Type type, Where where = Where::current());
/// With a default, written with numbers: `uniform("tint", vec3(1, 0.5, 0))`.
Node uniform(std::string_view name, const Operand& value);
Node uniformArray(std::string_view name, Type element, uint32_t count,
                  Where where = Where::current());
Node uniformArray(std::string_view name, const std::vector<Node>& values,
                  Where where = Where::current());

/// A scalar that is set when the pipeline is made: `override` in WGSL, `#define` in GLSL.
Node override(std::string_view name, const Operand& value);

/// A scalar or vector of each vertex. The fragment stage gets it through a varying.
Node attribute(std::string_view name, Type type, Where where = Where::current());

enum class Interpolation : uint8_t { Perspective, Linear, Flat };
enum class Sampling : uint8_t { Center, Centroid, Sample };

struct VaryingOptions {
  std::string name{};
  Interpolation interpolation = Interpolation::Perspective;  ///< Integers are always flat.
  Sampling sampling = Sampling::Center;
};

/// Computes a scalar or vector in the vertex stage, and interpolates it for the fragment stage.
/// In the vertex stage it is `value` itself.
Node varying(const Operand& value, std::string_view name = {});
Node varying(const Operand& value, const VaryingOptions& options);
Node vertexStage(const Operand& value);
/// A varying that the vertex stage assigns to, as to a variable.
Node varyingProperty(Type type, std::string_view name, Where where = Where::current());

enum class Builtin : uint8_t {
  VertexIndex,
  InstanceIndex,
  FragCoord,
  FrontFacing,
  SampleIndex,
  GlobalId,
  LocalId,
  InvocationLocalIndex,
  WorkgroupId,
  NumWorkgroups,
};

Node builtin(Builtin value, Where where = Where::current());

/// A uint. The fragment stage gets it through a flat varying, and `instanceIndex` too.
inline const Node vertexIndex = builtin(Builtin::VertexIndex);
/// A uint. In a compute stage it numbers all invocations of the dispatch.
inline const Node instanceIndex = builtin(Builtin::InstanceIndex);
/// A vec4: pixels from the top left, depth from 0 to 1, and 1 / w.
inline const Node fragCoord = builtin(Builtin::FragCoord);
inline const Node frontFacing = builtin(Builtin::FrontFacing);
inline const Node sampleIndex = builtin(Builtin::SampleIndex);
inline const Node globalId = builtin(Builtin::GlobalId);
inline const Node localId = builtin(Builtin::LocalId);
inline const Node invocationLocalIndex = builtin(Builtin::InvocationLocalIndex);
inline const Node workgroupId = builtin(Builtin::WorkgroupId);
inline const Node numWorkgroups = builtin(Builtin::NumWorkgroups);

enum class Dimension : uint8_t { D2, D2Array, D3, Cube, CubeArray };
enum class Access : uint8_t { ReadOnly, WriteOnly, ReadWrite };

/// Describes a texture: `const Texture sky{.name = "sky", .dimension = Dimension::Cube};`
/// Its sampler is named NAME_sampler, and the one for `compare` NAME_comparison.
struct Texture {
  std::string name;
  Dimension dimension = Dimension::D2;
  Type sampled = float_;  ///< Or int_ or uint_, which can be loaded but not sampled.
  bool depth = false;     ///< It gives a float where others give four components.
  /// A format of WebGPU, such as "rgba8unorm", makes it a storage texture of that format's type.
  std::string storageFormat{};
  Access storageAccess = Access::WriteOnly;
};

/// A read of a texture. Each method gives the same read with one thing changed.
class TextureNode : public Node {
 public:
  TextureNode sample(const Operand& coordinate) const;
  TextureNode load(const Operand& texel) const;
  TextureNode level(const Operand& level) const;
  TextureNode bias(const Operand& bias) const;
  TextureNode grad(const Operand& ddx, const Operand& ddy) const;
  /// Of a depth texture: how much of the footprint passes the sampler's test.
  TextureNode compare(const Operand& reference) const;
  /// The layer of an array, which is otherwise 0.
  TextureNode depth(const Operand& layer) const;
  /// A constant, from -8 to 7 texels.
  TextureNode offset(const Operand& texels) const;
  Node size(const Operand& level = 0) const;

 private:
  friend struct graph::Handles;
  explicit TextureNode(Node node) : Node(std::move(node)) {}
};

/// Samples a texture of any dimension; (0, 0) is the top left. Outside the fragment stage, the
/// level is 0 unless it is given.
TextureNode texture(const Texture& texture, const Operand& coordinate);
// These take the name of a texture of floats, in two dimensions, a cube and three dimensions.
TextureNode texture(std::string_view name, const Operand& uv);
TextureNode cubeTexture(std::string_view name, const Operand& direction);
TextureNode texture3D(std::string_view name, const Operand& coordinate);
/// One texel, by its integer coordinates.
TextureNode textureLoad(const Texture& texture, const Operand& texel, const Operand& level = 0);
/// A uvec2 or uvec3.
Node textureSize(const Texture& texture, const Operand& level = 0);
void textureStore(const Texture& texture, const Operand& texel, const Operand& value);
void textureStore(const Texture& texture, const Operand& texel, const Operand& layer,
                  const Operand& value);

/// An array in a storage buffer, whose elements are variables. With a count of 0, the buffer that
/// is bound decides. A render program that never writes it declares it read-only.
Node storage(std::string_view name, Type element, uint32_t count = 0,
             Access access = Access::ReadWrite, Where where = Where::current());
/// A uint: the elements of an array, as of a storage buffer.
Node arrayLength(const Operand& array);

/// An array that the invocations of a workgroup share. It starts as zeros.
Node workgroupArray(Type element, uint32_t count, Where where = Where::current());
void workgroupBarrier(Where where = Where::current());
void storageBarrier(Where where = Where::current());
void textureBarrier(Where where = Where::current());

// These take an element or member of `atomicOf` type, and give the value that it had.
Node atomicLoad(const Operand& atomic);
void atomicStore(const Operand& atomic, const Operand& value);
Node atomicAdd(const FirstOperand& atomic, const Operand& value);
Node atomicSub(const FirstOperand& atomic, const Operand& value);
Node atomicMin(const FirstOperand& atomic, const Operand& value);
Node atomicMax(const FirstOperand& atomic, const Operand& value);
Node atomicAnd(const FirstOperand& atomic, const Operand& value);
Node atomicOr(const FirstOperand& atomic, const Operand& value);
Node atomicXor(const FirstOperand& atomic, const Operand& value);
Node atomicExchange(const FirstOperand& atomic, const Operand& value);

}  // namespace matiz::tsl
