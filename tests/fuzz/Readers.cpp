// libFuzzer targets for the compiler's readers; `--reader=NAME` chooses one. A reader may refuse
// anything, but what it accepts must hold together. fuzz.py runs them.

#include "compiler_core/engine/Steps.h"
#include "compiler_core/frontends/Source.h"
#include "compiler_core/frontends/foreign/dumps/DumpLog.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/memory/buffers/BufferCsv.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/session/Registry.h"
#include "compiler_core/tensors/Numpy.h"
#include "compiler_core/tensors/OnnxTensor.h"
#include "compiler_core/tensors/TensorText.h"
#include "tests/fuzz/FuzzedFile.h"

#include "compiler_core/frontends/foreign/text/Locations.h"
#include "compiler_core/stages/TextModule.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include <google/protobuf/stubs/logging.h>

using namespace stairwell;
using llvm::expectedToOptional;
using llvm::StringRef;

namespace {

void require(bool holds, const char *claim) {
  if (!holds)
    llvm::reportFatalInternalError(claim);
}

void checkTensor(const std::optional<records::Tensor> &tensor) {
  require(!tensor ||
              std::ssize(tensor->data()) == elementCount(*tensor) * elementSize(tensor->type()),
          "a tensor must have the bytes of its shape");
}

/// Goes on to loops, since much of what is senseless in a model shows only in its shape rules.
void readOnnx(StringRef bytes) {
  static const records::Pipeline toLoops =
      llvm::cantFail(parsePipeline("onnx-specialize,shape-inference,onnx-decompose,"
                                   "onnx-fold-constants,canonicalize,convert-onnx-to-krnl"));
  FuzzedFile file("model.onnx", bytes);
  records::Recipe recipe;
  recipe.set_file(file.path());
  *recipe.mutable_pipeline() = toLoops;
  Observer nobody;
  llvm::consumeError(runRecipe(recipe, nobody).takeError());
}

void readMlirText(StringRef bytes) {
  // Bytecode is read by MLIR alone.
  if (mlir::isBytecode(llvm::MemoryBufferRef(bytes, "")))
    return;
  std::optional<MlirFile> file = expectedToOptional(MlirFile::fromContents(bytes, "fuzzed.mlir"));
  if (!file)
    return;
  require(!file->parts().empty(), "a file must have a part");
  (void)file->runLinePipeline();
  OwnedModule module;
  mlir::ScopedDiagnosticHandler silence(&module.context(), [](mlir::Diagnostic &) {});
  module.reset(file->parse(module.context(), file->parts().size() - 1));
}

void readDumps(StringRef bytes) {
  FuzzedFile file("dumps.log", bytes);
  llvm::consumeError(
      listDumpLog(file.path(), [](llvm::ArrayRef<records::StoredStage> stages) {
        for (const records::StoredStage &stage : stages)
          llvm::cantFail(textOfDump(stage.dump(), [](const records::Dump &) { return nullptr; }));
        return true;
      }).takeError());
  // Whatever a dump holds is read as foreign text.
  const TextModule sketched = readStageText(bytes, {}, [] { return std::string(); });
  require(sketched.module.get() && !sketched.lines.empty(), "any text must give a module");
  require(StringRef(withoutLocations(bytes, Sketch::of(bytes))).count('\n') == bytes.count('\n'),
          "lines must keep their numbers");
}

void readTensorFile(StringRef bytes) {
  checkTensor(expectedToOptional(parseNpy(bytes)));
  checkTensor(expectedToOptional(parseOnnxTensor(bytes)));
  if (auto arrays = expectedToOptional(parseNpz(bytes)))
    llvm::for_each(*arrays, checkTensor);
}

void readCsv(StringRef bytes) {
  checkTensor(expectedToOptional(parseTensorText(bytes)));
  for (records::ElementType type :
       {records::FLOAT16, records::INT8, records::UINT64, records::BOOL}) {
    records::TensorSpec spec;
    spec.set_type(type);
    spec.add_shape(type == records::FLOAT16 ? -1 : 2);
    spec.add_shape(3);
    checkTensor(expectedToOptional(parseTensorText(bytes, spec)));
  }
  if (auto plan = expectedToOptional(parseBufferCsv(bytes))) {
    std::string printed;
    llvm::raw_string_ostream stream(printed);
    printBufferCsv(stream, *plan);
    auto again = expectedToOptional(parseBufferCsv(printed));
    require(again && again->buffers_size() == plan->buffers_size(), "saved buffers must read back");
  }
}

void (*reader)(StringRef) = nullptr;

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int *count, char ***arguments) {
  const llvm::StringMap<void (*)(StringRef)> readers{{"onnx", readOnnx},
                                                     {"mlir", readMlirText},
                                                     {"dumps", readDumps},
                                                     {"tensors", readTensorFile},
                                                     {"csv", readCsv}};
  for (StringRef argument : llvm::ArrayRef(*arguments, *count))
    if (argument.consume_front("--reader="))
      reader = readers.lookup(argument);
  require(reader, "--reader must be onnx, mlir, dumps, tensors or csv");
  google::protobuf::SetLogHandler(nullptr);
  registerCompiler();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  // With the null after it that every file's buffer has.
  reader(std::string(data, size));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
