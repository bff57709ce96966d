#include "compiler_core/session/Program.h"

#include "compiler_core/backend/jit/KernelFaultWatch.h"
#include "compiler_core/backend/jit/PrintedText.h"
#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/engine/Edits.h"
#include "compiler_core/engine/Opening.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/records/Timing.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/support/ir/Blobs.h"
#include "compiler_core/tensors/RequestedInputs.h"
#include "compiler_core/tensors/TensorFiles.h"

using namespace mlir;

namespace stairwell {

llvm::Error runPipeline(ModuleOp module, const records::Pipeline &pipeline, Observer &observer) {
  BlobSweeper sweeper;
  for (const records::Step &step : pipeline.steps()) {
    if (step.disabled())
      continue;
    if (llvm::Error error =
            step.has_pass() ? runPass(module, step, observer) : applyEditAgain(module, step))
      return error;
    sweeper.sweep(module);
  }
  return llvm::Error::success();
}

llvm::Expected<OwnedModule> runRecipe(const records::Recipe &recipe, Observer &observer) {
  llvm::Expected<Source> source = openSource(recipe, observer);
  if (!source)
    return source.takeError();
  ModuleOp module = source->module.get();
  if (llvm::Error error = runPipeline(module, stepsOf(recipe, workLeftIn(module)), observer))
    return error;
  return std::move(source->module);
}

llvm::Expected<std::vector<std::string>> finishLowering(ModuleOp module, Observer &observer) {
  if (llvm::Error error = checkWeightsPresent(module))
    return error;
  records::Pipeline pipeline = finishingPipeline(workLeftIn(module));
  if (llvm::Error error = runPipeline(module, pipeline, observer))
    return error;
  std::vector<std::string> passes;
  for (const records::Step &step : pipeline.steps())
    passes.push_back(stepName(step).str());
  return passes;
}

llvm::Expected<Program> Program::compile(OwnedModule module, Observer &observer,
                                         const llvm::StringMap<void *> &functions) {
  Program program(std::move(module));
  if (llvm::Error error =
          finishLowering(program.module.get(), observer).moveInto(program.finishingPasses))
    return error;
  observer.begin("generating machine code");
  if (llvm::Error error =
          Executable::compile(program.module.get(), functions).moveInto(program.code))
    return error;
  return program;
}

llvm::Expected<records::RunResult> Program::run(const records::RunRequest &request,
                                                Observer &observer) {
  observer.begin("reading the inputs");
  records::RunResult result;
  auto inputs = resolveInputs(code->signature(), request.inputs());
  if (!inputs && request.has_adaptable() &&
      llvm::expectedToOptional(givenInputs(request.adaptable(), request.inputs()))) {
    llvm::consumeError(inputs.takeError());
    result.set_needs_compiling(true);
    return result;
  }
  if (!inputs)
    return inputs.takeError();
  auto expected =
      readExpectedOutputs(request.expected_files(), request.inputs(), code->signature());
  if (!expected)
    return expected.takeError();
  for (records::Tensor &tensor : *expected)
    *result.add_expected() = std::move(tensor);

  observer.begin("running the model");
  KernelFaultWatch faults(*code, observer);
  PrintedText printed;
  Stopwatch first;
  auto outputs = code->run(*inputs);
  if (!outputs)
    return outputs.takeError();
  if (request.runs() <= 0)
    result.add_run_ms(1000 * first.seconds());
  result.set_printed(printed.soFar());
  for (int run = 0; run < request.runs(); ++run) {
    Stopwatch watch;
    if (llvm::Error error = code->runAgain())
      return error;
    result.add_run_ms(1000 * watch.seconds());
  }

  result.set_median_ms(medianOf({result.run_ms().begin(), result.run_ms().end()}));
  result.mutable_finishing_passes()->Add(finishingPasses.begin(), finishingPasses.end());
  for (records::Tensor &tensor : *inputs)
    *result.add_inputs() = std::move(tensor);
  for (records::Tensor &tensor : *outputs)
    *result.add_outputs() = std::move(tensor);
  return result;
}

} // namespace stairwell
