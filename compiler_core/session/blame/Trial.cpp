#include "compiler_core/session/blame/Trial.h"

#include "compiler_core/records/Store.pb.h"
#include "compiler_core/records/TensorComparison.h"
#include "compiler_core/records/TensorStatistics.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/support/System.h"
#include "compiler_core/support/errors/ChildProcess.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"

#include "llvm/ADT/ScopeExit.h"

#include <unistd.h>

using namespace llvm;

namespace stairwell {

Expected<Tensors> isolate(function_ref<Expected<Tensors>(Observer &)> work, unsigned timeLimit) {
  int channel = os::openAnonymousFile();
  scope_exit closeChannel([&] { close(channel); });
  records::TrialResult result;
  auto inChild = [&](Observer &observer) {
    if (Expected<Tensors> outputs = work(observer))
      for (records::Tensor &output : *outputs)
        *result.add_outputs() = std::move(output);
    else
      result.set_failure(toDiagnostics(outputs.takeError()).front().message());
    return result.SerializeToFileDescriptor(channel) ? 0 : 1;
  };
  Expected<ChildExit> child = runInChild(inChild, timeLimit);
  if (!child)
    return child.takeError();
  if (!child->fault.empty())
    return createStringError(child->fault);
  if (child->status != 0 || lseek(channel, 0, SEEK_SET) != 0 ||
      !result.ParseFromFileDescriptor(channel))
    return badInput("a trial run was stopped, or its values take more than 2 GB");
  if (!result.failure().empty())
    return createStringError(result.failure());
  return Tensors(std::make_move_iterator(result.mutable_outputs()->begin()),
                 std::make_move_iterator(result.mutable_outputs()->end()));
}

Expected<Tensors> compileAndRun(OwnedModule module, const records::Pipeline &pipeline,
                                const records::Inputs &inputs, Observer &observer) {
  if (Error error = runPipeline(module.get(), pipeline, observer))
    return error;
  Expected<Program> program = Program::compile(std::move(module), observer);
  if (!program)
    return program.takeError();
  records::RunRequest request;
  *request.mutable_inputs() = inputs;
  Expected<records::RunResult> result = program->run(request, observer);
  if (!result)
    return result.takeError();
  return Tensors(std::make_move_iterator(result->mutable_outputs()->begin()),
                 std::make_move_iterator(result->mutable_outputs()->end()));
}

Deviation deviationOf(ArrayRef<records::Tensor> actual, ArrayRef<records::Tensor> expected,
                      double tolerance) {
  if (actual.size() != expected.size())
    return {formatv("there are {0} outputs, not {1}", actual.size(), expected.size())};
  Deviation deviation;
  for (auto [got, wanted] : zip(actual, expected)) {
    TensorStatistics statistics = statisticsOf(wanted);
    double largest = std::max(std::abs(statistics.minimum), std::abs(statistics.maximum));
    TensorComparison comparison =
        compareTensors(got, wanted, {.relative = 0, .absolute = tolerance * largest});
    deviation.largestError = std::max(deviation.largestError, comparison.largestAbsoluteError);
    if (!comparison.agrees() && deviation.symptom.empty())
      deviation.symptom = formatv("'{0}': {1}", wanted.name(), describe(comparison, got, wanted));
  }
  return deviation;
}

} // namespace stairwell
