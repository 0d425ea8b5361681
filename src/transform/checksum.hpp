#pragma once

#include "analysis/slice.hpp"
#include "ir/builder.hpp"

namespace matiz::transform {

/// A private running sum. A value added to it stays alive in the driver's optimiser for as long as
/// the sum reaches an output, at the price of one addition for each component.
class Checksum {
 public:
  explicit Checksum(ir::Module& module);

  void add(const ir::Builder& builder, ir::ValueId value,
           analysis::Parts parts = analysis::kAllParts) const;

  /// Adds the parts of `entry`'s inputs that `live` reads.
  void addInputs(const ir::Builder& builder, const ir::EntryPoint& entry,
                 const analysis::Slice& live) const;

  ir::ValueId load(const ir::Builder& builder) const { return builder.load(sum_); }

  /// A value of any type made from the sum, wrapped so that a change shows in any format.
  ir::ValueId as(const ir::Builder& builder, ir::TypeId type) const;

  /// Writes the sum to every channel of every colour output.
  void writeColors(const ir::Builder& builder, const ir::EntryPoint& entry) const;

  /// Writes it only if it has a value that it never has, which the driver cannot know: to the
  /// colours, or for a compute stage to a new storage buffer of one float.
  void keepAlive(const ir::Builder& builder, const ir::EntryPoint& entry) const;

 private:
  ir::GlobalId sum_;
};

}  // namespace matiz::transform
