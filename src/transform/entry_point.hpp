#pragma once

// Steps that the transforms of one entry point share.

#include "ir/builder.hpp"

namespace matiz::transform {

/// Gives `entry` its own copy of every function that it runs, so that rewriting them leaves other
/// entry points alone. Texture and sampler parameters are replaced by the globals passed for them,
/// with one copy for each such choice: every texture operation then names its resource.
void separateCallTree(ir::Module& module, ir::EntryPoint& entry);

/// Points `entry` at a new, empty function, and returns a builder for it. The caller decides what
/// runs before and after its call of the function that `entry` had.
ir::Builder replaceEntryFunction(ir::Module& module, ir::EntryPoint& entry);

/// Makes `root` and its callees use `to`, of the same type in any address space, for `from`.
void replaceGlobal(ir::Module& module, ir::FunctionId root, ir::GlobalId from, ir::GlobalId to);

/// Turns the outputs of `entry` into private variables, so that it can be given others.
void makeOutputsPrivate(ir::Module& module, ir::EntryPoint& entry);

/// Makes `root` and its callees return zero where they would fall off their end without a result.
void restoreReturns(ir::Module& module, ir::FunctionId root);

/// Marks as flat the integers that `entry` hands to the next stage or takes from the last.
void flattenIntegerVaryings(ir::Module& module, const ir::EntryPoint& entry);

/// No language lets a user write this name.
constexpr std::string_view kScratchName = "(scratch)";

/// A storage buffer of one scalar, at a binding that was free. Whoever runs the module binds it.
ir::GlobalId addScratchBuffer(ir::Module& module, ir::TypeId type);

/// The one of `globals` that is the given built-in value, if any.
ir::GlobalId findBuiltin(const ir::Module& module, const std::vector<ir::GlobalId>& globals,
                         ir::BuiltinValue builtin);

}  // namespace matiz::transform
