#include "report/page/recorder.hpp"

#include "base/parallel.hpp"
#include "frame/passes.hpp"
#include "report/page/contents.hpp"
#include "report/page/terms.hpp"

namespace matiz::report::page {
namespace {

using frame::Frame;

Json emptyJob() {
  return {{"setup", Json::array()}, {"restore", Json::array()}, {"steps", Json::array()}};
}

/// How often variant::shrinkTexture halved `from`.
uint32_t shiftBetween(frame::Extent from, frame::Extent to) {
  uint32_t shift = 0;
  const auto isLarger = [&](uint32_t side, uint32_t goal) { return (side - 1) >> shift >= goal; };
  while (isLarger(from.width, to.width) || isLarger(from.height, to.height) ||
         isLarger(from.depth, to.depth)) {
    ++shift;
  }
  return shift;
}

}  // namespace

Json Recorder::describeShape(const frame::Texture& texture) const {
  return {{"name", texture.name},
          {"format", info(texture.format).name},
          {"dimension", term(texture.dimension)},
          {"size", {texture.size.width, texture.size.height, texture.size.depth}},
          {"levels", texture.levels},
          {"samples", texture.samples},
          {"followsScreen", scaling_.follows(texture)}};
}

Places Recorder::place(const Frame& frame) {
  Places places;
  // Each keeps its own number, since two that are alike must not become one.
  const auto placeTexture = [&](frame::TextureId id) {
    if (places.textures.contains(id)) return;
    const frame::Texture& texture = frame.textures[id];
    const auto [contents, isNew] = describedContents_.try_emplace(texture.contents);
    if (isNew) contents->second = describeContents(library_, texture);
    Json json = describeShape(texture);
    json.update({{"number", id.index}, {"contents", contents->second}});
    places.textures[id] = library_.textures.add(std::move(json));
  };
  for (const frame::Step& step : frame.steps) {
    const frame::Usage usage = usageOf(frame, step);
    for (const auto& use : usage.textures) placeTexture(use.id);
    for (const auto& use : usage.buffers) {
      if (places.buffers.contains(use.id)) continue;
      const frame::Buffer& buffer = frame.buffers[use.id];
      places.buffers[use.id] =
          library_.buffers.add({{"name", buffer.name},
                                {"number", use.id.index},
                                {"size", buffer.size},
                                {"powers", scaling_.of(buffer, use.id)},
                                {"contents", describeContents(library_, frame, use.id)}});
    }
  }
  if (frame.output) placeTexture(frame.output);
  return places;
}

void Recorder::addSteps(const Frame& frame, const Places& places, Json& steps) {
  for (const frame::Step& step : frame.steps) steps.push_back(steps_.add(frame, step, places));
}

/// Gives a twin to each resource through which one run could change the next. Without `save`, the
/// twin keeps the initial contents.
void Recorder::addCopies(const Frame& frame, const Places& places, Json* save, Json& restore) {
  const auto addTwin = [&](Pool& pool, size_t place, std::string_view kind) {
    Json twin = pool[place];
    twin.erase("usage");
    twin.update({{"twinOf", place}, {"isSaved", save != nullptr}});
    if (save != nullptr) twin["contents"] = nullptr;
    const size_t other = pool.add(std::move(twin));
    const auto clone = [&](size_t from, size_t to) {
      return library_.steps.add({{"kind", kind}, {"from", from}, {"to", to}});
    };
    if (save != nullptr) save->push_back(clone(place, other));
    restore.push_back(clone(other, place));
  };
  const frame::ResourceSet carried = frame::carriedResources(frame);
  for (const frame::TextureId id : carried.textures) {
    addTwin(library_.textures, places.textures.at(id), "cloneTexture");
  }
  for (const frame::BufferId id : carried.buffers) {
    addTwin(library_.buffers, places.buffers.at(id), "cloneBuffer");
  }
}

Json Recorder::recordPicture(const Frame& frame, const Places& places,
                             const frame::TextureView& view) {
  const frame::Texture& texture = frame.textures[view.texture];
  if (!canPick(texture)) return {};
  const size_t from = places.textures.at(view.texture);
  const Frame show = picks_.show(texture, view);
  Json shape = describeShape(show.textures[PickPasses::kTo]);
  shape["followsScreen"] = library_.textures[from]["followsScreen"];
  const size_t to = library_.textures.add(std::move(shape));
  Json picture{{"texture", to}, {"steps", Json::array()}};
  addSteps(show, {{{PickPasses::kFrom, from}, {PickPasses::kTo, to}}}, picture["steps"]);
  return picture;
}

/// Places a texture that an experiment gave another size or format.
size_t Recorder::derive(const Alone& alone, Frame& varied, const frame::Use<frame::Texture>& use,
                        Json& setup) {
  const frame::Texture& original = alone.frame.textures[use.id];
  const frame::Texture& texture = varied.textures[use.id];
  const size_t from = alone.places.textures.at(use.id);
  const uint32_t shift = shiftBetween(original.size, texture.size);
  const bool isDrawn = alone.writtenBefore.textures.contains(use.id);

  Json json = describeShape(texture);
  json.update({{"followsScreen", scaling_.follows(original)}, {"derivedFrom", from}});
  if (!isDrawn && !library_.textures[from]["contents"].is_null()) {
    json["contents"] = {{"derived", {{"from", from}, {"shift", shift}}}};
  }
  const size_t to = library_.textures.add(std::move(json));
  if (!isDrawn || !use.reads) return to;

  auto* pass = std::get_if<frame::RenderPass>(&varied.steps.front());
  if (canPick(original) && canPick(texture)) {
    addSteps(picks_.copy(original, texture, shift),
             {{{PickPasses::kFrom, from}, {PickPasses::kTo, to}}}, setup);
  } else if (pass != nullptr && pass->depth && pass->depth->view.texture == use.id) {
    // Against a depth buffer of zeros every fragment would fail.
    pass->depth->load = frame::LoadOp::Clear;
  }
  return to;
}

/// `restore` puts back what another variant of the pass may have changed.
Json Recorder::recordVariant(const Alone& alone, Frame varied, const Json& restore) {
  Json job = emptyJob();
  job["setup"] = restore;
  Places places = alone.places;
  const frame::Usage usage = usageOf(varied, varied.steps.front());
  for (const frame::Use<frame::Texture>& use : usage.textures) {
    const frame::Texture& was = alone.frame.textures[use.id];
    const frame::Texture& is = varied.textures[use.id];
    if (is.size == was.size && is.format == was.format) continue;
    places.textures[use.id] = derive(alone, varied, use, job["setup"]);
  }
  for (const frame::Use<frame::Buffer>& use : usage.buffers) {
    if (alone.frame.buffers.contains(use.id)) continue;
    const frame::Buffer& added = varied.buffers[use.id];
    places.buffers[use.id] =
        library_.buffers.add({{"name", added.name},
                              {"size", added.size},
                              {"contents", describeContents(library_, varied, use.id)}});
  }
  addCopies(varied, places, &job["setup"], job["restore"]);
  addSteps(varied, places, job["steps"]);
  if (const auto result = resultOf(varied, varied.steps.front())) {
    job["picture"] = recordPicture(varied, places, *result);
  }
  return job;
}

Json Recorder::recordPass(const Alone& alone, const PassPlan& plan) {
  std::vector<variant::Variant> variants(plan.experiments.size());
  parallelFor(variants.size(),
              [&](size_t i) { variants[i] = plan.experiments[i].make(alone.frame); });

  Json pass{{"save", Json::array()}, {"experiments", Json::object()}};
  Json restore = Json::array();
  addCopies(alone.frame, alone.places, &pass["save"], restore);
  pass["normal"] = recordVariant(alone, alone.frame, restore);
  for (size_t i = 0; i < variants.size(); ++i) {
    Json entry;
    if (const auto* no = std::get_if<variant::NotApplicable>(&variants[i])) {
      entry = {{"reason", no->reason}, {"isUnknown", false}};
    } else if (const auto unsafe = plan.unsafe.find(plan.experiments[i].experiment);
               unsafe != plan.unsafe.end()) {
      entry = {{"reason", unsafe->second}, {"isUnknown", true}};
    } else {
      entry = recordVariant(alone, std::get<Frame>(std::move(variants[i])), restore);
    }
    pass["experiments"][std::string(plan.experiments[i].key)] = std::move(entry);
  }
  return pass;
}

Json Recorder::record(const Frame& frame, const Places& places,
                      const std::function<PassPlan(size_t)>& planFor) {
  Json whole = emptyJob();
  addCopies(frame, places, nullptr, whole["restore"]);
  addSteps(frame, places, whole["steps"]);
  if (frame.output) whole["picture"] = recordPicture(frame, places, {frame.output});

  Alone alone{frame, places};
  for (frame::Texture& texture : alone.frame.textures) texture.contents.clear();
  Json passes = Json::array();
  for (size_t step = 0; step < frame.steps.size(); ++step) {
    alone.frame.steps = {frame.steps[step]};
    if (frame::isPass(frame.steps[step])) {
      Json pass{{"name", frame::passName(frame, step)}, {"step", step}};
      pass.update(recordPass(alone, planFor(step)));
      passes.push_back(std::move(pass));
    }
    alone.writtenBefore.textures.merge(frame::writtenResources(alone.frame).textures);
  }
  return {{"whole", std::move(whole)}, {"passes", std::move(passes)}};
}

}  // namespace matiz::report::page
