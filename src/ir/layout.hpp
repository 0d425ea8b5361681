#pragma once

#include <map>
#include <string>
#include <vector>

#include "ir/module.hpp"

namespace matiz::ir {

/// In bytes. A bool is a 32-bit 0 or 1, and an array sized at run time counts one element.
struct Layout {
  uint32_t size = 0;
  uint32_t align = 1;
};

Layout layoutOf(const Types& types, TypeId type, Packing packing);
/// From one element of an array, column of a matrix or component of a vector to the next.
uint32_t strideOf(const Types& types, TypeId type, Packing packing);
std::vector<uint32_t> memberOffsets(const Types& types, TypeId structure, Packing packing);

/// A scalar, vector or matrix in a buffer, or an array of them.
struct Field {
  /// As GL would name it: `lights[1].colour`. It starts with the global's name, if that has one.
  std::string path;
  TypeId type;
  uint32_t offset = 0;
  uint32_t arrayLength = 0;  ///< 0 where it is no array, or one sized at run time.
  uint32_t arrayStride = 0;  ///< 0 where it is no array.
  uint32_t matrixStride = 0;
};

/// The fields of a Uniform or Storage global, with offsets from the start of its binding.
std::vector<Field> fieldsOf(const Module& module, GlobalId global);

/// The fields that a layout lists. Of an outermost array of more than 1024 structs or arrays in a
/// storage buffer, those are the first element's, as for an array sized at run time.
std::vector<Field> listedFieldsOf(const Module& module, GlobalId global);
uint64_t listedFieldCount(const Module& module, GlobalId global);

/// The least size of a buffer that holds `global`; 0 for one that is in no buffer.
uint32_t bufferEnd(const Types& types, const Global& global);
/// The least size of the buffer at `binding`, over all the globals that share it.
uint32_t bufferSize(const Module& module, BindingPoint binding);
/// The same for every buffer.
std::map<BindingPoint, uint32_t> bufferSizes(const Module& module);

/// A binding of group 0 that no global has.
BindingPoint freeBinding(const Module& module);

}  // namespace matiz::ir
