#pragma once

// The rewrites, each in the file of its name. table.cpp says in which order they are tried.

#include <vector>

#include "variant/rewrite/draft.hpp"

namespace matiz::variant::rewrite {

using Proposer = std::vector<Proposal>(const Draft& draft, const Settings& settings);

/// A fragment stage's uniform and affine work moves to the vertex stage; see transform/hoist. Each
/// program has one proposal, with bolder and more careful choices of values as rivals.
Proposer proposeHoisting;

// In shader/.

/// The uniforms that the user names become overrides or macros.
Proposer proposeFixedUniforms;
/// A write of the depth that the fragment has anyway goes, and with it the late depth test.
Proposer proposeIdleDepth;
/// A colour output whose target no pass reads is no longer computed.
Proposer proposeUnusedOutputs;
Proposer proposeUnusedVaryings;
/// Heavy work that a select, a mix or a factor of zero throws away goes under an `if`.
Proposer proposeBranches;
/// Small divergent `if`s become selects.
Proposer proposeSelects;
/// Small divergent `if`s on a threshold become a mix by `smoothstep`.
Proposer proposeSoftEdges;
/// In GLSL, the variables that only make colours become `mediump`.
Proposer proposeMediump;
/// In WGSL, whole functions compute in `f16`.
Proposer proposeHalfFloats;

// In passes/.

Proposer proposeVertexCache;
Proposer proposeFrontToBack;
/// Multisampled attachments that nothing reads after their pass are not stored.
Proposer proposeDiscardedSamples;
Proposer proposeNarrowFormats;
/// Meshes whose triangles are smaller than quads lose some of them.
Proposer proposeSimplerMeshes;

}  // namespace matiz::variant::rewrite
