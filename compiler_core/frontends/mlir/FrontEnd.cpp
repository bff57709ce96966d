#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Blobs.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Text and bytecode in any dialect. Other front ends lower what it holds.
struct MlirFrontEnd : FrontEnd {
  MlirFrontEnd() : FrontEnd("mlir", 0) {}

  Claim claim(StringRef) const override { return ForWantOfAnother; }

  llvm::Error read(const records::Recipe &recipe, Source &source,
                   DiagnosticCollector &diagnostics) const override {
    llvm::Expected<MlirFile> file = MlirFile::read(recipe.file());
    if (!file)
      return file.takeError();
    llvm::Expected<size_t> part =
        recipe.has_part() ? llvm::Expected<size_t>(recipe.part()) : file->partOf(recipe.function());
    if (!part)
      return part.takeError();
    if (*part >= file->parts().size())
      return badInput("{0} has {1} parts, numbered from 0, so there is no part {2}", recipe.file(),
                      file->parts().size(), recipe.part());

    std::string savedPipeline;
    source.module.reset(file->parse(source.module.context(), *part, &savedPipeline));
    if (!source.module.get())
      return diagnostics.takeError(recipe.file() + " cannot be parsed");
    outlineLargeConstants(source.module.get());

    source.opened.set_format(records::Opened::MLIR);
    source.opened.set_part(*part);
    for (auto [index, other] : llvm::enumerate(file->parts())) {
      for (const std::string &function :
           index == *part ? entryFunctions(source.module.get()) : other.functions) {
        records::Opened::Entry &entry = *source.opened.add_entries();
        entry.set_part(index);
        entry.set_function(function);
      }
    }
    source.opened.set_is_reproducer(!savedPipeline.empty());
    source.offeredPipeline = savedPipeline.empty() ? file->runLinePipeline() : savedPipeline;
    return llvm::Error::success();
  }
};

} // namespace

const FrontEnd &mlirFrontEnd() {
  static const MlirFrontEnd frontEnd;
  return frontEnd;
}

} // namespace stairwell
