#pragma once

// The codes, and the rules that find them. Each family has a file of its own.

#include <array>

#include "study/check/inspection.hpp"

namespace matiz::study::check {

inline constexpr Code kPositionUnwritten{
    "position-unwritten", Severity::Error,
    "A way through the vertex stage does not write the position"};
inline constexpr Code kUnfilterableFormat{
    "unfilterable-format", Severity::Error,
    "A texture is filtered, and some or all devices cannot filter its format"};
inline constexpr Code kNanThroughMix{
    "nan-through-mix", Severity::Warning,
    "A weight of 0 is meant to drop an undefined value, and lets its NaN through"};
inline constexpr Code kUndefinedResult{"undefined-result", Severity::Warning,
                                       "An operation gets an argument outside its domain"};
inline constexpr Code kDerivativeInBranch{
    "derivative-in-branch", Severity::Warning,
    "A derivative, or a texture read that needs one, is under a varying condition"};
inline constexpr Code kHoistableWork{
    "hoistable-work", Severity::Warning,
    "Each fragment repeats work that is uniform, or affine in the varyings"};
inline constexpr Code kVertexLighting{"vertex-lighting", Severity::Warning,
                                      "Non-linear lighting is interpolated across large triangles"};
inline constexpr Code kDivergentBranch{"divergent-branch", Severity::Warning,
                                       "The lanes of a wave disagree at a branch or a loop"};
inline constexpr Code kLateDepthTest{
    "late-depth-test", Severity::Warning,
    "A depth write, a storage write or a discard costs the early depth test"};
inline constexpr Code kTinyTriangles{
    "tiny-triangles", Severity::Warning,
    "Triangles are so small that helper lanes do much of the work"};
inline constexpr Code kOverdraw{"overdraw", Severity::Warning, "Pixels are shaded several times"};
inline constexpr Code kScatteredReads{"scattered-reads", Severity::Warning,
                                      "Reads move far more bytes than they ask for"};
inline constexpr Code kMultisampledGBuffer{"multisampled-gbuffer", Severity::Warning,
                                           "Several wide attachments are multisampled"};
inline constexpr Code kUnreadChannels{"unread-channels", Severity::Warning,
                                      "A pass writes channels that nothing reads"};

/// Those that are about time alone, and so matter little in a pass that takes little.
inline constexpr std::array kWasteCodes{kHoistableWork, kDivergentBranch, kLateDepthTest,
                                        kTinyTriangles, kOverdraw,        kScatteredReads,
                                        kUnreadChannels};

void checkPosition(Inspection& inspection, Pass& pass);
void checkFilters(Inspection& inspection, Pass& pass);
void checkHazards(Inspection& inspection, Pass& pass);
void checkDerivatives(Inspection& inspection, Pass& pass);
void checkHoisting(Inspection& inspection, Pass& pass);
void checkVertexLighting(Inspection& inspection, Pass& pass);
void checkBranches(Inspection& inspection, Pass& pass);
void checkEarlyDepth(Inspection& inspection, Pass& pass);
void checkTriangleSizes(Inspection& inspection, Pass& pass);
void checkOverdraw(Inspection& inspection, Pass& pass);
void checkScatteredReads(Inspection& inspection, Pass& pass);
void checkMultisampling(Inspection& inspection, Pass& pass);
/// This one looks at all passes at once.
void checkChannels(Inspection& inspection);

}  // namespace matiz::study::check
