#include "compiler_core/engine/Opening.h"

#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/engine/ConstantInputs.h"
#include "compiler_core/engine/GivenSchedules.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/frontends/FixedSizes.h"
#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/frontends/stablehlo/Converter.h"
#include "compiler_core/loops/ir/KrnlDialect.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Blobs.h"

using namespace mlir;

namespace stairwell {
namespace {

void offerPipeline(Source &source) {
  for (const std::string &pass : splitPipeline(source.offeredPipeline)) {
    if (auto known = llvm::expectedToOptional(parsePipeline(pass)))
      source.opened.mutable_run_line()->MergeFrom(*known);
    else
      source.opened.add_unknown_passes(pass);
  }
}

/// The one function that is left public, or the first of a whole file.
/// Null if there is none, or the module is lowered already.
llvm::Expected<func::FuncOp> chooseEntry(const records::Recipe &recipe, ModuleOp module) {
  std::vector<std::string> functions = entryFunctions(module);
  if (attachedSignature(module) || (recipe.function().empty() && functions.empty()))
    return func::FuncOp();
  if (recipe.function() == wholeFile)
    return functions.empty() ? func::FuncOp()
                             : module.lookupSymbol<func::FuncOp>(functions.front());
  std::string name = recipe.function().empty() ? functions.front() : recipe.function();
  // JAX may leave a comparator public, and put it first.
  if (recipe.function().empty() && llvm::is_contained(functions, "main") &&
      llvm::is_contained(dialectsIn(module), "stablehlo"))
    name = "main";
  if (functions.size() != 1 || name != functions.front())
    if (llvm::Error error = keepOnlyFunction(module, name))
      return error;
  return module.lookupSymbol<func::FuncOp>(name);
}

/// An exported stage keeps the target that it was compiled for, except where the recipe names one.
llvm::Error attachTarget(const records::Recipe &recipe, ModuleOp module) {
  bool namesMachine = !recipe.triple().empty() || !recipe.cpu().empty();
  krnl::Target own = krnl::Target::of(module);
  auto target = krnl::Target::create(recipe.triple(), recipe.cpu(), recipe.threads());
  if (!target)
    return target.takeError();
  if (recipe.threads() == 0)
    target->threads = own.threads;
  own.threads = target->threads;
  (namesMachine ? *target : own).attachTo(module);
  return llvm::Error::success();
}

llvm::Error prepare(const records::Recipe &recipe, Source &source) {
  ModuleOp module = source.module.get();
  llvm::Expected<func::FuncOp> entry = chooseEntry(recipe, module);
  if (!entry)
    return entry.takeError();
  source.entry = *entry;
  if (llvm::Error error = bindConstants(recipe, source))
    return error;
  for (const FrontEnd *frontEnd : frontEnds())
    if (llvm::Error error = frontEnd->adaptToInputs(recipe, source))
      return error;
  if (llvm::Error error = fixSizes(*entry, recipe))
    return error;
  for (const FrontEnd *frontEnd : frontEnds())
    if (llvm::Error error = frontEnd->bindInputs(recipe, source))
      return error;

  // A function that cannot be called can still be explored; running it says what is wrong.
  if (auto signature =
          *entry ? llvm::expectedToOptional(entrySignatureOf(*entry)) : attachedSignature(module))
    *source.opened.mutable_signature() = std::move(*signature);
  int64_t weightBytes = 0;
  for (const Blob *blob : blobsOf(source.module.context()))
    weightBytes += blob->getBlob() ? blob->getBlob()->getData().size() : 0;
  source.opened.set_weight_bytes(weightBytes);
  if (llvm::Error error = attachTarget(recipe, module))
    return error;
  if (recipe.has_memory_budget())
    module->setAttr(krnl::memoryBudgetAttrName, Builder(module).getI64IntegerAttr(
                                                    std::max<int64_t>(recipe.memory_budget(), 0)));
  return attachSteering(recipe.steering(), module);
}

} // namespace

llvm::Expected<Source> openSource(const records::Recipe &recipe, Observer &observer) {
  observer.begin("reading the file");
  Source source;
  {
    DiagnosticCollector diagnostics(source.module.context());
    if (llvm::Error error = frontEndFor(recipe.file()).read(recipe, source, diagnostics))
      return error;
    offerPipeline(source);
    if (llvm::Error error = prepare(recipe, source))
      return error;
    for (const records::Diagnostic &diagnostic : diagnostics.take())
      observer.onDiagnostic(diagnostic);
  }
  return source;
}

llvm::Error takeOver(const records::Recipe &recipe, Source &source, Observer &observer) {
  Operation *unknown = nullptr;
  source.module.get()->walk(
      [&](Operation *op) { unknown = op->isRegistered() || isStablehlo(op) ? unknown : op; });
  if (unknown)
    return badInput("Stairwell has no op '{0}'", unknown->getName().getStringRef());
  if (entryFunctions(source.module.get()).empty())
    return badInput("there is no function in it");
  outlineLargeConstants(source.module.get());
  DiagnosticCollector diagnostics(source.module.context());
  if (llvm::Error error = prepare(recipe, source))
    return error;
  for (const records::Diagnostic &diagnostic : diagnostics.take())
    observer.onDiagnostic(diagnostic);
  return llvm::Error::success();
}

void inferOutputShapes(Source &source) {
  if (!source.entry ||
      llvm::none_of(source.entry.getResultTypes(), llvm::IsaPred<UnrankedTensorType>))
    return;
  OwningOpRef<ModuleOp> copy = source.module.get().clone();
  Observer nobody;
  for (const FrontEnd *frontEnd : frontEnds()) {
    records::Step inference;
    inference.set_pass(frontEnd->shapePass().str());
    // Whatever is wrong will be said when the pipeline gets there.
    if (!inference.pass().empty() && llvm::errorToBool(runPass(*copy, inference, nobody)))
      return;
  }
  if (auto signature = llvm::expectedToOptional(
          entrySignatureOf(copy->lookupSymbol<func::FuncOp>(source.entry.getName()))))
    *source.opened.mutable_signature() = std::move(*signature);
}

} // namespace stairwell
