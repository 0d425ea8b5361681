#pragma once

// Rewrites without the optimiser: nothing is timed, and the simulator judges the image.

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "scene/options.hpp"
#include "sim/counts.hpp"
#include "variant/rewrite/table.hpp"

namespace matiz::test {

using variant::rewrite::Change;
using variant::rewrite::Draft;
using variant::rewrite::Proposal;
using variant::rewrite::Settings;

/// 32x32, unless `options` says otherwise.
scene::Scene sceneOfFiles(std::vector<SourceFile> files, scene::Options options = {});
Draft draftOf(std::vector<SourceFile> files, scene::Options options = {});
Draft draftOfMainImage(const std::string& body, const std::string& before = "");

std::vector<Proposal> propose(std::string_view kind, const Draft& draft,
                              const Settings& settings = {});
/// With the first change of each proposal. It is a failure if there is none.
Draft rewritten(std::string_view kind, const Draft& draft, const Settings& settings = {});
/// Why nothing is proposed: "" where not even that is said. It is a failure if something is.
std::string refusalOf(std::string_view kind, const Draft& draft, const Settings& settings = {});

/// That of the file with this extension, or else of the last.
std::string textOf(const Draft& draft, std::string_view extension = "");
double matchingShare(const frame::Frame& before, const frame::Frame& after);
testing::AssertionResult haveSameImage(const Draft& before, const Draft& after);
sim::PassCounts countsOf(const Draft& draft, size_t pass = 0);
/// What the waves spend, on lanes that are masked too.
double workOf(const Draft& draft);

}  // namespace matiz::test
