#include "compiler_core/pipeline/Source.h"

#include "compiler_core/dialects/krnl/Target.h"
#include "compiler_core/import/Files.h"
#include "compiler_core/import/mlir/MlirFile.h"
#include "compiler_core/import/onnx/OnnxImport.h"
#include "compiler_core/passes/build_entry_point/EntrySignature.h"
#include "compiler_core/pipeline/Blobs.h"
#include "compiler_core/pipeline/Diagnostics.h"
#include "compiler_core/pipeline/FixedSizes.h"
#include "compiler_core/pipeline/GivenInputs.h"
#include "compiler_core/pipeline/Specialization.h"
#include "compiler_core/pipeline/Steps.h"
#include "compiler_core/support/ProtectedInputs.h"

using namespace mlir;

namespace stairwell {
namespace {

llvm::Error readOnnx(const records::Recipe &recipe, Source &source) {
  llvm::Expected<ImportedModel> model = importOnnx(recipe.file(), source.module.context());
  if (!model)
    return model.takeError();
  source.module.reset(std::move(model->module));
  source.nodeOutputs = std::move(model->nodeOutputs);
  source.defaultedInputs = std::move(model->defaultedInputs);
  source.opened.mutable_data_files()->Add(model->dataFiles.begin(), model->dataFiles.end());
  protectInputs("external data", model->dataFiles);
  for (const MappedWeight &mapped : model->mappedWeights) {
    records::StoredWeight &weight = source.weightsInFiles.emplace_back();
    weight.set_key(mapped.key);
    weight.set_file(mapped.path);
    weight.set_offset(mapped.offset);
    weight.set_size(mapped.size);
  }
  source.opened.set_format(records::Opened::ONNX);
  return llvm::Error::success();
}

llvm::Error readMlir(const records::Recipe &recipe, Source &source,
                     DiagnosticCollector &diagnostics) {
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
  for (const std::string &pass :
       splitPipeline(savedPipeline.empty() ? file->runLinePipeline() : savedPipeline)) {
    if (auto known = llvm::expectedToOptional(parsePipeline(pass)))
      source.opened.mutable_run_line()->MergeFrom(*known);
    else
      source.opened.add_unknown_passes(pass);
  }
  return llvm::Error::success();
}

/// The one function that is left public. Null if there is none, or the module is lowered already.
llvm::Expected<func::FuncOp> chooseEntry(const records::Recipe &recipe, ModuleOp module) {
  std::vector<std::string> functions = entryFunctions(module);
  if (attachedSignature(module) || (recipe.function().empty() && functions.empty()))
    return func::FuncOp();
  std::string name = recipe.function().empty() ? functions.front() : recipe.function();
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
  if (llvm::Error error = adaptToGivenInputs(*entry, source.defaultedInputs, recipe, source.opened))
    return error;
  if (llvm::Error error = fixSizes(*entry, recipe))
    return error;
  llvm::Expected<std::vector<std::string>> deciding = bindDecidingInputs(*entry, recipe);
  if (!deciding)
    return deciding.takeError();
  source.opened.mutable_deciding_inputs()->Add(deciding->begin(), deciding->end());
  // A function that cannot be called can still be explored; running it says what is wrong.
  if (auto signature =
          *entry ? llvm::expectedToOptional(entrySignatureOf(*entry)) : attachedSignature(module))
    *source.opened.mutable_signature() = std::move(*signature);
  int64_t weightBytes = 0;
  for (const Blob *blob : blobsOf(source.module.context()))
    weightBytes += blob->getBlob() ? blob->getBlob()->getData().size() : 0;
  source.opened.set_weight_bytes(weightBytes);
  return attachTarget(recipe, module);
}

} // namespace

bool isMlirFile(StringRef path) {
  std::string extension = extensionOf(path);
  if (extension == ".onnx")
    return false;
  if (extension == ".mlir" || extension == ".mlirbc")
    return true;
  // A model starts with the tag of its IR version, 8, which no text does.
  auto start = llvm::MemoryBuffer::getFileSlice(path, /*MapSize=*/1, /*Offset=*/0);
  return !start || (*start)->getBuffer() != "\x08";
}

llvm::Expected<Source> openSource(const records::Recipe &recipe, Observer &observer) {
  observer.onActivity("reading the file");
  Source source;
  {
    DiagnosticCollector diagnostics(source.module.context());
    if (llvm::Error error = isMlirFile(recipe.file()) ? readMlir(recipe, source, diagnostics)
                                                      : readOnnx(recipe, source))
      return error;
    if (llvm::Error error = prepare(recipe, source))
      return error;
    for (const records::Diagnostic &diagnostic : diagnostics.take())
      observer.onDiagnostic(diagnostic);
  }
  return source;
}

void inferOutputShapes(Source &source) {
  if (!source.entry ||
      llvm::none_of(source.entry.getResultTypes(), llvm::IsaPred<UnrankedTensorType>))
    return;
  OwningOpRef<ModuleOp> copy = source.module.get().clone();
  Observer nobody;
  for (const char *pass : {"shape-inference", "tosa-infer-shapes", "settle-signatures"}) {
    records::Step inference;
    inference.set_pass(pass);
    // Whatever is wrong will be said when the pipeline gets there.
    if (llvm::errorToBool(runPass(*copy, inference, nobody)))
      return;
  }
  if (auto signature = llvm::expectedToOptional(
          entrySignatureOf(copy->lookupSymbol<func::FuncOp>(source.entry.getName()))))
    *source.opened.mutable_signature() = std::move(*signature);
}

llvm::Expected<OwnedModule> parseText(StringRef text) {
  llvm::Expected<MlirFile> file = MlirFile::fromContents(text, "");
  if (!file)
    return file.takeError();
  if (file->parts().size() > 1)
    return badInput("a stage is one module, but this text has {0} parts", file->parts().size());
  OwnedModule module;
  DiagnosticCollector diagnostics(module.context());
  module.reset(file->parse(module.context()));
  if (!module.get())
    return diagnostics.takeError("the text cannot be parsed");
  return module;
}

} // namespace stairwell
