#include "wgsl/reader.hpp"

#include "base/error.hpp"
#include "ir/size_limits.hpp"
#include "ir/validate.hpp"
#include "transform/bind_pointer_arguments.hpp"
#include "wgsl/read/aliasing.hpp"
#include "wgsl/read/declarations.hpp"
#include "wgsl/read/order.hpp"
#include "wgsl/read/parser.hpp"
#include "wgsl/read/uniformity.hpp"

namespace matiz::wgsl {

ir::Module read(std::span<const SourceFile> files) {
  using namespace reading;
  ir::Module module;
  for (const SourceFile& file : files) {
    std::pmr::monotonic_buffer_resource memory;
    const SyntaxTree tree = Parser(module.sources, module.sources.add(file), memory).parse();
    Context context(module, tree);
    for (const Declaration* declaration : dependencyOrder(module.sources, tree)) {
      declare(context, *declaration);
    }
  }
  ir::checkBufferFields(module);
  checkAliasing(module);
  for (const ir::EntryPoint& entry : module.entryPoints) checkBarriers(module, entry);
  transform::bindPointerArguments(module, transform::PointerArguments::IntoSharedMemory);
  ir::validate(module);
  return module;
}

}  // namespace matiz::wgsl
