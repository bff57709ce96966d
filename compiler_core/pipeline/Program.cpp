#include "compiler_core/pipeline/Program.h"

#include "compiler_core/execution/PrintedText.h"
#include "compiler_core/import/Files.h"
#include "compiler_core/import/mlir/MlirFile.h"
#include "compiler_core/import/tensors/Inputs.h"
#include "compiler_core/import/tensors/TensorFiles.h"
#include "compiler_core/pipeline/Blobs.h"
#include "compiler_core/pipeline/DefaultPipelines.h"
#include "compiler_core/pipeline/Edits.h"
#include "compiler_core/pipeline/KernelFaultWatch.h"
#include "compiler_core/pipeline/Source.h"
#include "compiler_core/pipeline/Steps.h"
#include "compiler_core/pipeline/Stopwatch.h"

using namespace mlir;

namespace stairwell {
namespace {

llvm::Error readExpected(const records::RunRequest &request, const records::Signature &signature,
                         records::RunResult &result) {
  if (request.expected_files_size() > signature.outputs_size())
    return badInput("{0} expected outputs were given, but the model has {1}",
                    request.expected_files_size(), signature.outputs_size());
  for (auto [file, spec] : llvm::zip(request.expected_files(), signature.outputs()))
    if (llvm::Error error = readTensor(file, spec).moveInto(*result.add_expected()))
      return error;
  if (!request.expected_files().empty() || request.inputs().data_folder().empty())
    return llvm::Error::success();
  llvm::Expected<TestData> data = readTestData(request.inputs().data_folder());
  if (!data)
    return data.takeError();
  for (records::Tensor &tensor : data->outputs)
    *result.add_expected() = std::move(tensor);
  return llvm::Error::success();
}

double medianOf(std::vector<double> values) {
  llvm::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

} // namespace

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
  if (llvm::Error error = runPipeline(module, stepsOf(recipe, dialectsIn(module)), observer))
    return error;
  return std::move(source->module);
}

llvm::Expected<std::vector<std::string>> finishLowering(ModuleOp module, Observer &observer) {
  if (llvm::Error error = checkWeightsPresent(module))
    return error;
  records::Pipeline pipeline = finishingPipeline(dialectsIn(module));
  if (llvm::Error error = runPipeline(module, pipeline, observer))
    return error;
  std::vector<std::string> passes;
  for (const records::Step &step : pipeline.steps())
    passes.push_back(stepName(step).str());
  return passes;
}

static llvm::Expected<InputSources> sourcesOf(const records::Signature &signature,
                                              const records::Inputs &inputs) {
  InputSources sources{.files = {inputs.files().begin(), inputs.files().end()},
                       .values = {inputs.values().begin(), inputs.values().end()},
                       .tensors = {inputs.tensors().begin(), inputs.tensors().end()},
                       .seed = inputs.seed(),
                       .image = inputs.image()};
  if (inputs.has_range())
    sources.range = {inputs.range().lowest(), inputs.range().highest()};
  if (!inputs.data_folder().empty()) {
    llvm::Expected<TestData> data = readTestData(inputs.data_folder());
    if (!data)
      return data.takeError();
    // The folder fills in what the given tensors leave.
    for (auto [index, tensor] : llvm::enumerate(data->inputs)) {
      if (!inputs.tensors().empty() && std::cmp_less(index, signature.inputs_size()))
        tensor.set_name(signature.inputs(index).name());
      if (llvm::none_of(inputs.tensors(),
                        [&](const auto &given) { return given.name() == tensor.name(); }))
        sources.tensors.push_back(std::move(tensor));
    }
  }
  return sources;
}

llvm::Expected<std::vector<records::Tensor>> resolveInputs(records::Signature signature,
                                                           const records::Inputs &inputs) {
  for (records::TensorSpec &spec : *signature.mutable_inputs())
    for (auto [size, name] : llvm::zip(*spec.mutable_shape(), spec.size_names()))
      if (size < 0 && inputs.dims().contains(name))
        size = inputs.dims().at(name);
  llvm::Expected<InputSources> sources = sourcesOf(signature, inputs);
  return sources ? gatherInputs(signature, *sources) : sources.takeError();
}

llvm::Expected<std::vector<records::Tensor>> givenInputs(const records::Signature &signature,
                                                         const records::Inputs &inputs) {
  llvm::Expected<InputSources> sources = sourcesOf(signature, inputs);
  if (!sources)
    return sources.takeError();
  sources->onlyGiven = true;
  return gatherInputs(signature, *sources);
}

llvm::Expected<Program> Program::compile(OwnedModule module, Observer &observer,
                                         const llvm::StringMap<void *> &functions) {
  Program program(std::move(module));
  if (llvm::Error error =
          finishLowering(program.module.get(), observer).moveInto(program.finishingPasses))
    return error;
  observer.onActivity("generating machine code");
  if (llvm::Error error =
          Executable::compile(program.module.get(), functions).moveInto(program.code))
    return error;
  return program;
}

llvm::Expected<records::RunResult> Program::run(const records::RunRequest &request,
                                                Observer &observer) {
  observer.onActivity("reading the inputs");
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
  if (llvm::Error error = readExpected(request, code->signature(), result))
    return error;

  observer.onActivity("running the model");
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
