#include "compiler_core/import/Files.h"
#include "compiler_core/import/mlir/ForeignIr.h"
#include "compiler_core/import/mlir/OldSyntax.h"
#include "compiler_core/import/mlir/Tokens.h"
#include "compiler_core/pipeline/Registry.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ToolOutputFile.h"

using namespace mlir;

namespace stairwell {
namespace {

/// A pass is the only place that MlirOptMain offers between parsing and verifying.
struct AdoptForeignIr : PassWrapper<AdoptForeignIr, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AdoptForeignIr)

  StringRef getName() const override { return "AdoptForeignIr"; }
  StringRef getArgument() const override { return "adopt-foreign-ir"; }

  void runOnOperation() override {
    if (failed(adoptForeignIr(getOperation())))
      signalPassFailure();
  }
};

/// A pass manager can only append, so its passes are taken out as text and put back.
LogicalResult adoptFirst(PassManager &passes) {
  std::string given;
  llvm::raw_string_ostream stream(given);
  llvm::interleave(
      passes.getPasses(), stream, [&](Pass &pass) { pass.printAsTextualPipeline(stream); }, ",");
  passes.clear();
  passes.addPass(std::make_unique<AdoptForeignIr>());
  return given.empty() ? success() : parsePassPipeline(given, passes);
}

/// Replaces text by what MLIR 22 can parse, and arranges for the rest of the upgrade.
llvm::Error prepareText(std::unique_ptr<llvm::MemoryBuffer> &input, MlirOptMainConfig &config) {
  StringRef name = input->getBufferIdentifier();
  llvm::Expected<StringRef> text = asText(input->getBuffer());
  if (!text)
    return withPlace(name, text.takeError());
  if (const char *bracket = findTooDeepNesting(*text)) {
    auto [line, column] = lineAndColumn(*text, bracket);
    return badInput("{0}:{1}:{2}: error: brackets are nested deeper than the limit of {3}", name,
                    line, column, deepestNesting);
  }
  RespelledText respelled = respellOldSyntax(*text);
  input = llvm::MemoryBuffer::getMemBufferCopy(respelled.text, name);
  if (respelled.isForeign && input->getBuffer().contains("onnx."))
    config
        .setPassPipelineSetupFn([given = config](PassManager &passes) {
          return failed(given.setupPassPipeline(passes)) ? failure() : adoptFirst(passes);
        })
        .verifyOnParsing(false)
        .verifyPasses(true);
  return llvm::Error::success();
}

LogicalResult run(int argc, char **argv) {
  DialectRegistry registry;
  registerDialects(registry);
  registerPasses();
  auto [inputPath, outputPath] =
      registerAndParseCLIOptions(argc, argv, "Stairwell's mlir-opt", registry);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return MlirOptMain(argc, argv, inputPath, outputPath, registry);

  llvm::InitLLVM stackTraces(argc, argv);
  if (inputPath == "-" && llvm::sys::Process::StandardInIsUserInput())
    llvm::errs() << "(reading MLIR from standard input; Ctrl+D ends it)\n";
  std::string message;
  // Bytecode asks for a buffer that is aligned like its blobs.
  std::unique_ptr<llvm::MemoryBuffer> input = openInputFile(inputPath, llvm::Align(64), &message);
  if (input && !isBytecode(*input))
    message = toString(prepareText(input, config));
  std::unique_ptr<llvm::ToolOutputFile> output;
  if (message.empty())
    output = openOutputFile(outputPath, &message);
  if (!output) {
    llvm::errs() << message << '\n';
    return failure();
  }
  if (failed(MlirOptMain(output->os(), std::move(input), registry, config)))
    return failure();
  output->keep();
  return success();
}

} // namespace
} // namespace stairwell

int main(int argc, char **argv) { return asMainReturnCode(stairwell::run(argc, argv)); }
