#pragma once

// What turns lowered Code into the Code that runs, in the order of its use.

#include "sim/shader/code.hpp"

namespace matiz::sim {

/// Sets HazardSite::canEscape.
void traceEscapes(Code& code);

/// Also forgets the results and inputs that nothing needs.
void removeDeadCode(Code& code);

/// Makes wide the registers in which lanes can differ, and no others. An Assign that all lanes of
/// its variable's scope run becomes a Copy.
void findWideRegisters(Code& code);

/// Folds each product into the one sum that uses it, as GPUs do.
void fuseProducts(Code& code);

/// Lets operations read the source of a Copy, wherever that still has the value.
void forwardCopies(Code& code);

/// Lets an operation write straight to the home or output that its result is copied to.
void computeInPlace(Code& code);

/// Gives each register its place, reusing the latest that became free, which is still in the cache.
void allocateRegisters(Code& code);

}  // namespace matiz::sim
