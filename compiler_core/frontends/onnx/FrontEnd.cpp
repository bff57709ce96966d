#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/onnx/GivenInputs.h"
#include "compiler_core/frontends/onnx/Specialization.h"
#include "compiler_core/frontends/onnx/import/OnnxImport.h"
#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/support/ProtectedInputs.h"
#include "compiler_core/support/errors/Files.h"

using namespace mlir;

namespace stairwell {
namespace {

using enum PipelineBuilder::Level;

void reduceToPrimitives(PipelineBuilder &passes) {
  passes.add("onnx-specialize");
  passes.add("shape-inference");
  passes.add("onnx-keep-integers", O3);
  passes.add("onnx-decompose");
  passes.add("onnx-fold-constants");
  passes.add("canonicalize");
}

void prepareForFusion(PipelineBuilder &passes) {
  for (StringRef pass :
       {"cse", "onnx-round-activations", "onnx-split-reductions", "onnx-channels-last",
        "onnx-sink-reshapes", "onnx-fold-constants", "canonicalize", "cse"})
    passes.add(pass, O3);
}

void planKernels(PipelineBuilder &passes) {
  passes.beginPhase("kernels");
  for (StringRef pass :
       {"onnx-fuse", "choose-schedules", "onnx-pack-weights", "merge-kernels", "order-kernels",
        "onnx-concat-in-place", "band-kernels", "onnx-pad-in-place"})
    passes.add(pass, O3);
}

void lowerToLoops(PipelineBuilder &passes) {
  passes.beginPhase("loops");
  passes.add("convert-onnx-to-krnl");
  passes.add("canonicalize", O0);
}

struct OnnxFrontEnd : FrontEnd {
  OnnxFrontEnd() : FrontEnd("onnx", 0) {}

  void addDialects(DialectRegistry &registry) const override {
    registry.insert<onnx::OnnxDialect>();
  }

  Claim claim(StringRef path) const override {
    std::string extension = extensionOf(path);
    if (extension == ".onnx")
      return ByName;
    // A model starts with the tag of its IR version, 8, which no text does.
    auto start = llvm::MemoryBuffer::getFileSlice(path, /*MapSize=*/1, /*Offset=*/0);
    return start && (*start)->getBuffer() == "\x08" && !StringRef(extension).starts_with(".mlir")
               ? BySignature
               : None;
  }

  llvm::Error read(const records::Recipe &recipe, Source &source,
                   DiagnosticCollector &) const override {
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

  llvm::Error adaptToInputs(const records::Recipe &recipe, Source &source) const override {
    return adaptToGivenInputs(source.entry, source.defaultedInputs, recipe, source.opened);
  }

  llvm::Error bindInputs(const records::Recipe &recipe, Source &source) const override {
    llvm::Expected<std::vector<std::string>> deciding = bindDecidingInputs(source.entry, recipe);
    if (!deciding)
      return deciding.takeError();
    source.opened.mutable_deciding_inputs()->Add(deciding->begin(), deciding->end());
    return llvm::Error::success();
  }

  bool hasWorkIn(const Survey &survey) const override {
    auto functions = ModuleOp(survey.module).getOps<FunctionOpInterface>();
    return survey.hasAnyOf({"onnx"}) ||
           (llvm::hasSingleElement(functions) && onnx::holdsOnlyKernels(*functions.begin()));
  }

  void addPasses(PipelineBuilder &passes) const override {
    reduceToPrimitives(passes);
    prepareForFusion(passes);
    planKernels(passes);
    lowerToLoops(passes);
  }

  StringRef shapePass() const override { return "shape-inference"; }

  ConstantOp constantOp() const override { return {"onnx.Constant", "value"}; }
};

} // namespace

const FrontEnd &onnxFrontEnd() {
  static const OnnxFrontEnd frontEnd;
  return frontEnd;
}

} // namespace stairwell
