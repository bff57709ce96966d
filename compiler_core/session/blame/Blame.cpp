// Once the step at fault is known, the model is searched for the place.
//
// Making every value an output would undo fusion and pooling, and with them many a fault. So the
// plain model's values are recorded once, and parts of the model are cut out and put through the
// passes: a part *shows* the fault if it then gives other values than were recorded, or fails where
// it does not without the step. The first node that differs ends the shortest prefix that shows the
// fault. Reducing drops ever smaller runs of ops from that prefix for as long as it still does.

#include "compiler_core/session/blame/Blame.h"

#include "compiler_core/records/InputFiles.h"
#include "compiler_core/session/CommandLine.h"
#include "compiler_core/session/Exports.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/session/blame/FaultyStep.h"
#include "compiler_core/session/blame/ModelGraph.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/tensors/OnnxTensor.h"

#include "compiler_core/session/blame/TextReduction.h"
#include "compiler_core/support/errors/ShellCommand.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace stairwell {
namespace {

using Part = ModelGraph::Part;

constexpr int mostReductionTrials = 400;
constexpr const char *reducedName = "/reduced.mlir", *commandName = "/command.txt";

class FaultSearch {
public:
  static Expected<FaultSearch> open(Session &session, const records::BlameRequest &request,
                                    const FaultyStep &fault) {
    if (any_of(fault.pipeline.steps(),
               [](auto &step) { return !step.has_pass() && !step.disabled(); }))
      return badInput("an edit fits only the whole model, so the model cannot be cut down");
    if (fault.isAgainstExpected)
      return badInput("{0} is at fault, but only the whole model's outputs are known to be right, "
                      "so it cannot be cut down",
                      fault.blame.pass());
    Expected<ModelGraph> graph = ModelGraph::open(request.recipe(), session.observer());
    if (!graph)
      return graph.takeError();
    session.observer().begin("recording the plain model's values");
    Error unrecorded = graph->recordValues(request.inputs());
    // A step that fails can be reproduced without values.
    if (unrecorded && !fault.stage.empty())
      return unrecorded;
    consumeError(std::move(unrecorded));
    return FaultSearch(std::move(*graph), fault, session.observer());
  }

  /// Empty if not even the whole model shows the fault.
  Part shortestPrefix() {
    auto prefix = [&](size_t size) { return Part{graph.ops().take_front(size).vec()}; };
    size_t good = 0;
    size_t bad = graph.ops().size() + 1;
    while (bad - good > 1) {
      size_t middle = (good + bad) / 2;
      (shows(prefix(middle)) ? bad : good) = middle;
    }
    return bad > graph.ops().size() ? Part() : prefix(bad);
  }

  Part shrink(Part part) {
    for (size_t run = std::max<size_t>(part.ops.size() / 2, 1); trials < mostReductionTrials;) {
      size_t before = part.ops.size();
      for (size_t begin = 0; begin < part.ops.size() && trials < mostReductionTrials;) {
        Part smaller = part;
        smaller.ops.erase(smaller.ops.begin() + begin,
                          smaller.ops.begin() + std::min(begin + run, part.ops.size()));
        if (!smaller.ops.empty() && shows(smaller))
          part = std::move(smaller);
        else
          begin += run;
      }
      if (run == 1 && part.ops.size() == before)
        break;
      run = std::max<size_t>(std::min(run, part.ops.size()) / 2, 1);
    }
    Part withoutWeights{part.ops, /*weightsAreInputs=*/true};
    return shows(withoutWeights) ? withoutWeights : part;
  }

  /// Adds the part with its inputs and right outputs. Nothing can be tried after this.
  void write(const Part &part, const std::string &folder, FileBatch &files) {
    Tensors outputs = graph.outputsOf(part);
    records::Inputs inputs = graph.cutDownTo(part);
    auto add = [&](StringRef role, size_t index, const records::Tensor &tensor) {
      files.add(formatv("{0}/{1}_{2}.pb", folder, role, index),
                printed([&](raw_ostream &stream) { printOnnxTensor(stream, tensor); }));
    };
    for (auto [index, tensor] : enumerate(inputs.tensors()))
      add("input", index, tensor);
    for (auto [index, tensor] : enumerate(outputs))
      if (tensor.type() != records::UNDEFINED)
        add("output", index, tensor);
    files.add(folder + reducedName, mlirTextOf(graph.module()));
  }

private:
  FaultSearch(ModelGraph graph, const FaultyStep &fault, Observer &observer)
      : graph(std::move(graph)), fault(fault), observer(observer) {}

  Expected<Tensors> attempt(const Part &part, const records::Pipeline &pipeline) {
    auto run = [&](Observer &inChild) -> Expected<Tensors> {
      records::Inputs inputs = graph.cutDownTo(part);
      if (!fault.stage.empty())
        return compileAndRun(graph.takeModule(), pipeline, inputs, inChild);
      if (Error error = runPipeline(graph.module(), pipeline, inChild))
        return error;
      return Tensors();
    };
    return isolate(run, fault.timeLimit);
  }

  bool shows(const Part &part) {
    ++trials;
    observer.begin("trying " + Twine(part.ops.size()) + " of the ops");
    if (std::optional<Tensors> outputs = expectedToOptional(attempt(part, fault.pipeline)))
      return !fault.stage.empty() &&
             !deviationOf(*outputs, graph.outputsOf(part), fault.tolerance).symptom.empty();
    records::Pipeline without = fault.pipeline;
    without.mutable_steps()->RemoveLast();
    return !errorToBool(attempt(part, without).takeError());
  }

  ModelGraph graph;
  const FaultyStep &fault;
  Observer &observer;
  int trials = 0;
};

/// For an edit, or IR that has no nodes to cut out: those whose ops the step altered.
Error addAlteredNodes(Session &session, StringRef stage, records::Blame &blame) {
  Expected<std::vector<bool>> altered = session.alteredOps(stage);
  if (!altered)
    return altered.takeError();
  records::LineageRequest request;
  request.set_stage(stage.str());
  for (auto [id, isAltered] : enumerate(*altered))
    if (isAltered)
      request.add_ops(id);
  Expected<records::Lineage> lineage = session.trace(request);
  if (lineage)
    *blame.mutable_nodes() = lineage->nodes();
  return lineage.takeError();
}

} // namespace

Expected<records::Blame> blame(Session &session, const records::BlameRequest &request,
                               OnStageError onTried) {
  Expected<FaultyStep> fault = findFaultyStep(session, request, onTried);
  if (!fault)
    return fault.takeError();
  records::Blame found = fault->blame;
  if (found.pass().empty())
    return found;
  if (auto search = expectedToOptional(FaultSearch::open(session, request, *fault)))
    if (Part prefix = search->shortestPrefix(); !prefix.ops.empty())
      found.add_nodes(ModelGraph::nodeOf(prefix.ops.back()));
  if (found.nodes().empty())
    found.mutable_nodes()->Add(fault->nodesOfRewrite.begin(), fault->nodesOfRewrite.end());
  if (found.nodes().empty() && !fault->stage.empty() && found.has_step())
    if (Error error = addAlteredNodes(session, fault->stage, found))
      return error;
  return found;
}

Expected<records::Reduced> reduce(Session &session, const records::ReduceRequest &request,
                                  OnStageError onTried) {
  // Tensors that are there already would be lost, or taken for the small model's.
  records::Inputs there;
  there.set_data_folder(request.folder());
  if (!filesOf(there).empty())
    return badInput("{0} already holds test data; choose another folder", request.folder());
  for (const char *name : {reducedName, commandName})
    if (sys::fs::exists(request.folder() + name))
      return badInput("{0}{1} would be replaced; choose another folder", request.folder(), name);
  Expected<FaultyStep> fault = findFaultyStep(session, request.fault(), onTried);
  if (!fault)
    return fault.takeError();
  if (fault->blame.pass().empty())
    return badInput("there is nothing to reduce: the outputs agree with those of -O0");
  FileBatch files;
  auto finish = [&](records::Reduced reduced) -> Expected<records::Reduced> {
    files.add(request.folder() + commandName, [&](auto &sink) { sink(reduced.command() + '\n'); });
    if (Error error = toError(files.commit()))
      return error;
    return reduced;
  };
  files.makeFolder(request.folder());
  if (!fault->tool.program().empty()) {
    auto reduced = reduceToolInput(session, *fault, request.folder() + reducedName, files);
    return reduced ? finish(*reduced) : reduced.takeError();
  }
  Expected<FaultSearch> search = FaultSearch::open(session, request.fault(), *fault);
  if (!search)
    return search.takeError();
  Part prefix = search->shortestPrefix();
  if (prefix.ops.empty())
    return badInput("{0} is at fault, but not on any part of the model", fault->blame.pass());

  records::Reduced reduced;
  *reduced.mutable_blame() = fault->blame;
  reduced.mutable_blame()->add_nodes(ModelGraph::nodeOf(prefix.ops.back()));
  Part part = search->shrink(std::move(prefix));
  reduced.set_ops(part.ops.size());
  reduced.set_file(request.folder() + reducedName);
  search->write(part, request.folder(), files);

  records::Recipe recipe;
  recipe.set_file(reduced.file());
  *recipe.mutable_pipeline() = fault->pipeline;
  std::vector<std::string> words = {"stairwell-cli", fault->stage.empty() ? "passes" : "run"};
  append_range(words, argumentsOf(recipe));
  if (!fault->stage.empty())
    append_values(words, "--data", request.folder());
  reduced.set_command(shellCommand(words));
  return finish(reduced);
}

} // namespace stairwell
