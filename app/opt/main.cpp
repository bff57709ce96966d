#include "compiler_core/frontends/legacy/ForeignIr.h"
#include "compiler_core/frontends/legacy/OldSyntax.h"
#include "compiler_core/frontends/legacy/released/Migration.h"
#include "compiler_core/kernel/ir/KernelOps.h"
#include "compiler_core/session/Registry.h"
#include "compiler_core/support/ProtectedInputs.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/OwnedModule.h"
#include "compiler_core/support/ir/Tokens.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Process.h"

using namespace mlir;

namespace stairwell {
namespace {

/// A pass is the only place that MlirOptMain offers between parsing and verifying.
struct AdoptForeignIr : PassWrapper<AdoptForeignIr, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AdoptForeignIr)

  StringRef getName() const override { return "AdoptForeignIr"; }
  StringRef getArgument() const override { return "adopt-foreign-ir"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<kernel::KernelDialect>();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(adoptForeignIr(module)) || failed(verify(module)) ||
        failed(migrateReleasedKernels(module)))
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

void adoptBeforePasses(MlirOptMainConfig &config) {
  config
      .setPassPipelineSetupFn([given = config](PassManager &passes) {
        return failed(given.setupPassPipeline(passes)) ? failure() : adoptFirst(passes);
      })
      .verifyOnParsing(false)
      .verifyPasses(true);
}

/// Replaces text by what MLIR 22 can parse. Its ops may still be foreign.
llvm::Error prepareText(std::unique_ptr<llvm::MemoryBuffer> &input, bool &isForeign) {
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
  isForeign = respelled.isForeign && input->getBuffer().contains("onnx.");
  return llvm::Error::success();
}

/// Plugins and dialect definitions, which MLIR loads as it reads the options.
std::vector<std::string> filesOfOptions(ArrayRef<char *> words) {
  std::vector<std::string> files;
  for (auto [index, word] : llvm::enumerate(words)) {
    auto [flag, value] = StringRef(word).ltrim('-').split('=');
    if (llvm::is_contained({"load-pass-plugin", "load-dialect-plugin", "irdl-file"}, flag))
      files.emplace_back(value.empty() && index + 1 < words.size() ? words[index + 1] : value);
  }
  return files;
}

LogicalResult run(int argc, char **argv) {
  DialectRegistry registry;
  registerCompiler();
  allDialects().appendTo(registry);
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
  bool isForeign = false;
  if (input && !isBytecode(*input))
    message = toString(prepareText(input, isForeign));
  if (!message.empty()) {
    llvm::errs() << message << '\n';
    return failure();
  }
  if (isForeign || mayHoldReleasedKernels(input->getBuffer()))
    adoptBeforePasses(config);
  surviveFileSizeLimit();
  if (outputPath == "-")
    return MlirOptMain(llvm::outs(), std::move(input), registry, config);
  std::string result;
  llvm::raw_string_ostream stream(result);
  if (failed(MlirOptMain(stream, std::move(input), registry, config)))
    return failure();
  protectInputs("file", {inputPath == "-" ? "/dev/stdin" : inputPath});
  protectInputs("options", filesOfOptions(ArrayRef(argv, argc)));
  llvm::Error error = writeFile(outputPath, [&](raw_ostream &file) { file << result; });
  bool isWritten = !error;
  llvm::logAllUnhandledErrors(std::move(error), llvm::errs());
  return success(isWritten);
}

} // namespace
} // namespace stairwell

int main(int argc, char **argv) { return asMainReturnCode(stairwell::run(argc, argv)); }
