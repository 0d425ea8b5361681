#include <map>

#include <fmt/format.h>

#include "frame/formats.hpp"
#include "frame/passes.hpp"
#include "scene/file/project.hpp"

namespace matiz::scene::file {
namespace {

using frame::LoadOp;
using frame::StoreOp;

bool wantsSamples(const Pass& pass, const BindSpec& bind) {
  const ir::Module& module = *pass.module;
  return module[module[pass.findResource(bind.name.text)].type].texture.multisampled;
}

class Linker {
 public:
  explicit Linker(Project& project) : project_(project), passes_(project.passes) {
    for (Pass& pass : passes_) {
      for (const std::string& texture : pass.written()) writers_[texture].push_back(&pass);
    }
  }

  void link() {
    for (Pass& pass : passes_) chooseLoads(pass);
    while (spreadSamples()) {
    }
    for (Pass& pass : passes_) pass.samples = pass.samples.value_or(1);
    for (Pass& pass : passes_) {
      checkSamples(pass);
      for (AttachmentSpec* attachment : pass.attachments()) linkLoad(pass, *attachment);
      for (BindSpec& bind : pass.binds) linkRead(pass, bind);
    }
    if (const std::optional<Name>& output = project_.scene.output) {
      keep(*lastWriter(output->text), *output, false);
    }
    for (Pass& pass : passes_) {
      for (AttachmentSpec* attachment : pass.attachments()) {
        if (!attachment->store)
          attachment->store = pass.samples == 1 ? StoreOp::Store : StoreOp::Discard;
      }
    }
  }

 private:
  /// Among the passes before `end`, or among all.
  Pass* lastWriter(const std::string& texture, const Pass* end = nullptr) const {
    const auto found = writers_.find(texture);
    if (found == writers_.end()) return nullptr;
    const std::vector<Pass*>& all = found->second;
    const auto later = end == nullptr ? all.end() : std::lower_bound(all.begin(), all.end(), end);
    return later == all.begin() ? nullptr : *std::prev(later);
  }

  void chooseLoads(Pass& pass) const {
    for (AttachmentSpec* attachment : pass.attachments()) {
      const bool isWritten = lastWriter(attachment->name.text, &pass) != nullptr;
      if (!attachment->load) attachment->load = isWritten ? LoadOp::Load : LoadOp::Clear;
    }
  }

  /// Passes that go on with each other's samples must agree. One that only fills the screen can go
  /// on with the resolved colours.
  bool spreadSamples() {
    for (Pass& pass : passes_) {
      for (const AttachmentSpec* attachment : pass.attachments()) {
        Pass* writer = lastWriter(attachment->name.text, &pass);
        if (attachment->load != LoadOp::Load || writer == nullptr || writer->isCompute()) continue;
        if (pass.samples > 1 && !writer->samples) {
          writer->samples = pass.samples;
          return true;
        }
        if (writer->samples > 1 && !pass.samples && (pass.depth || pass.drawsGeometry())) {
          pass.samples = writer->samples;
          return true;
        }
      }
    }
    return false;
  }

  const ir::FormatInfo& formatOf(const Name& target) const {
    return ir::info(*findNamed(project_.scene.textures, target.text)->format);
  }

  void checkSamples(Pass& pass) const {
    if (pass.samples == 1) return;
    for (const AttachmentSpec* attachment : pass.attachments()) {
      const Name& name = attachment->name;
      if (frame::isDepth(formatOf(name).format) || frame::canResolve(formatOf(name))) continue;
      throw name.place.error(
          "'{}' is {}, which cannot be multisampled and resolved; give it a format "
          "such as rgba16float, or its pass 1 sample",
          name.text, formatOf(name).name);
    }
  }

  /// Has `writer` keep what `use` reads: its samples, or the resolved texels.
  void keep(Pass& writer, const Name& use, bool needsSamples) const {
    if (needsSamples && writer.samples == 1) {
      throw use.place.error("this needs the samples of '{}', but pass '{}' writes it with 1 sample",
                            use.text, writer.name.text);
    }
    if (!needsSamples && writer.samples > 1) {
      if (!frame::isDepth(formatOf(use).format)) return;
      throw use.place.error(
          "pass '{}' writes '{}' with 4 samples, and depth cannot be resolved; write "
          "the depth to a colour target too, or read it as a multisampled texture",
          writer.name.text, use.text);
    }
    for (AttachmentSpec* attachment : writer.attachments()) {
      if (attachment->name.text != use.text) continue;
      if (attachment->store == StoreOp::Discard) {
        throw use.place.error("pass '{}' discards '{}', which is needed here", writer.name.text,
                              use.text);
      }
      attachment->store = StoreOp::Store;
    }
  }

  void keepForNextFrame(const Name& use, bool needsSamples) {
    if (needsSamples) {
      throw use.place.error(
          "the samples of '{}' cannot be kept from the previous frame; use 1 sample", use.text);
    }
    keep(*lastWriter(use.text), use, false);
    project_.hasFeedback = true;
  }

  void linkLoad(const Pass& pass, const AttachmentSpec& attachment) {
    if (attachment.load != LoadOp::Load) return;
    if (Pass* writer = lastWriter(attachment.name.text, &pass)) {
      keep(*writer, attachment.name, pass.samples > 1);
    } else {
      keepForNextFrame(attachment.name, pass.samples > 1);
    }
  }

  void linkRead(const Pass& pass, BindSpec& bind) {
    const Name& name = bind.resource;
    const ir::Module& module = *pass.module;
    const ir::Type& type = module[module[pass.findResource(bind.name.text)].type];
    if (type.kind != ir::TypeKind::Texture) return;
    if (findNamed(project_.scene.textures, name.text)->source) {
      if (bind.previous == true)
        throw name.place.error("no pass writes '{}', so it has no previous frame", name.text);
      return;
    }
    if (lastWriter(name.text) == nullptr) {
      throw name.place.error("no pass writes '{}', and it has no 'file' or 'pattern'", name.text);
    }
    if (type.texture.storageFormat && type.texture.access != ir::Access::Read) {
      if (bind.previous == true) throw name.place.error("the previous frame cannot be written");
      return;
    }
    Pass* writer = pass.writes(name.text) ? nullptr : lastWriter(name.text, &pass);
    if (!bind.previous) bind.previous = writer == nullptr && pass.isMainImage;
    if (*bind.previous) return keepForNextFrame(name, wantsSamples(pass, bind));
    if (writer == nullptr) throw orderError(pass, bind);
    keep(*writer, name, wantsSamples(pass, bind));
  }

  /// The passes from `from` to `to` of which each reads the next, or none.
  std::vector<std::string_view> chainOfReads(const Pass& from, const Pass& to) const {
    std::map<const Pass*, std::vector<std::string_view>> chains{{&from, {from.name.text}}};
    for (std::vector<const Pass*> open{&from}; !open.empty() && !chains.contains(&to);) {
      const Pass* reader = open.back();
      open.pop_back();
      for (const BindSpec& bind : reader->binds) {
        const Pass* writer = lastWriter(bind.resource.text, reader);
        if (writer == nullptr) writer = lastWriter(bind.resource.text);
        if (writer == nullptr || bind.previous == true || chains.contains(writer)) continue;
        (chains[writer] = chains[reader]).push_back(writer->name.text);
        open.push_back(writer);
      }
    }
    return chains[&to];
  }

  Error orderError(const Pass& pass, const BindSpec& bind) const {
    const Name& name = bind.resource;
    const std::string advice =
        fmt::format("read the previous frame with bind.{} = {{ from = \"{}\", previous = true }}",
                    bind.name.text, name.text);
    if (pass.writes(name.text)) {
      return name.place.error("pass '{}' both reads and writes '{}'; {}", pass.name.text, name.text,
                              advice);
    }
    const Pass& writer = *lastWriter(name.text);
    if (const auto chain = chainOfReads(writer, pass); !chain.empty()) {
      return name.place.error("the passes form a cycle: '{}' reads '{}'; {}", pass.name.text,
                              fmt::join(chain, "', which reads '"), advice);
    }
    return name.place.error("'{}' is written by pass '{}', which comes later; move that up, or {}",
                            name.text, writer.name.text, advice);
  }

  Project& project_;
  std::vector<Pass>& passes_;
  std::map<std::string, std::vector<Pass*>> writers_;  ///< By texture, in the order of the passes.
};

}  // namespace

void linkPasses(Project& project) {
  Linker(project).link();
}

}  // namespace matiz::scene::file
