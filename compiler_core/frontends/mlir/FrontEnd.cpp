#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Blobs.h"

#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Another name would make it another function.
bool isRepeatedDeclaration(Operation *op, const SymbolTable &taken) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  auto first = function ? taken.lookup<FunctionOpInterface>(function.getName()) : nullptr;
  return first && first.isExternal() && function.isExternal() &&
         first.getFunctionType() == function.getFunctionType();
}

/// One module with the ops of every part. A lit file has parts that are meant to be wrong.
OwningOpRef<ModuleOp> parseAllParts(const MlirFile &file, MLIRContext &context) {
  OwningOpRef<ModuleOp> whole;
  for (auto [index, part] : llvm::enumerate(file.parts())) {
    OwningOpRef<ModuleOp> module;
    std::string reason;
    if (DiagnosticCollector diagnostics(context); !(module = file.parse(context, index)))
      reason = toText(toDiagnostics(diagnostics.takeError("it cannot be parsed")).front());
    if (!module) {
      emitWarning(UnknownLoc::get(&context)) << "part " << index << " is left out: " << reason;
    } else if (!whole) {
      whole = std::move(module);
    } else {
      SymbolTable taken(*whole), own(*module);
      for (auto symbol : llvm::to_vector(module->getOps<SymbolOpInterface>()))
        if (taken.lookup(symbol.getNameAttr()) && !isRepeatedDeclaration(symbol, taken))
          (void)own.renameToUnique(symbol, {&taken});
      for (Operation &op : llvm::make_early_inc_range(module->getOps()))
        if (!isRepeatedDeclaration(&op, taken))
          op.moveBefore(whole->getBody(), whole->getBody()->end());
    }
  }
  return whole;
}

bool hasScript(ModuleOp module) {
  return module
      .walk([](transform::NamedSequenceOp sequence) {
        return WalkResult(failure(sequence.getName() ==
                                  transform::TransformDialect::kTransformEntryPointSymbolName));
      })
      .wasInterrupted();
}

/// Text and bytecode in any dialect. Other front ends lower what it holds.
struct MlirFrontEnd : FrontEnd {
  MlirFrontEnd() : FrontEnd("mlir", 0) {}

  Claim claim(StringRef) const override { return ForWantOfAnother; }

  llvm::Error read(const records::Recipe &recipe, Source &source,
                   DiagnosticCollector &diagnostics) const override {
    llvm::Expected<MlirFile> file = MlirFile::read(recipe.file());
    if (!file)
      return file.takeError();
    const bool isWhole = recipe.function() == wholeFile;
    llvm::Expected<size_t> part = file->choosePart(recipe);
    if (!part)
      return part.takeError();

    std::string savedPipeline;
    source.module.reset(isWhole && file->parts().size() > 1
                            ? parseAllParts(*file, source.module.context())
                            : file->parse(source.module.context(), *part, &savedPipeline));
    if (!source.module.get())
      return diagnostics.takeError(recipe.file() + " cannot be parsed");
    outlineLargeConstants(source.module.get());

    file->describe(*part, source.opened,
                   isWhole && file->parts().size() > 1
                       ? std::nullopt
                       : std::optional(entryFunctions(source.module.get())));
    source.opened.set_is_reproducer(!savedPipeline.empty());
    source.offeredPipeline = savedPipeline.empty() ? file->runLinePipeline() : savedPipeline;
    source.opened.set_is_script(source.offeredPipeline.empty() && hasScript(source.module.get()));
    if (source.opened.is_script())
      source.offeredPipeline = "transform-interpreter";
    return llvm::Error::success();
  }
};

} // namespace

const FrontEnd &mlirFrontEnd() {
  static const MlirFrontEnd frontEnd;
  return frontEnd;
}

} // namespace stairwell
