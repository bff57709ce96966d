#include "compiler_core/session/blame/Probes.h"

#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/engine/Edits.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/records/TensorStatistics.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/session/blame/ModelGraph.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/tensors/TensorFiles.h"

#include <set>

using namespace mlir;

namespace stairwell {
namespace {

/// The nodes whose results get a buffer when nothing is probed. An op that stands for several nodes
/// yields the results of the last of them.
std::set<std::string> materialisedNodes(ModelGraph graph, records::Pipeline pipeline) {
  auto &steps = *pipeline.mutable_steps();
  steps.erase(llvm::find_if(steps, [](auto &step) { return stepName(step).contains("-to-krnl"); }),
              steps.end());
  llvm::StringMap<size_t> order;
  for (auto [position, op] : llvm::enumerate(graph.ops()))
    order[ModelGraph::nodeOf(op)] = position + 1;
  Observer nobody;
  llvm::consumeError(runPipeline(graph.module(), pipeline, nobody));

  std::set<std::string> nodes;
  graph.module()->walk([&](Operation *op) {
    SmallVector<StringRef> names = nodeNames(op->getLoc());
    if (names.empty() || op->getNumOperands() + op->getNumRegions() == 0 ||
        llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
      return;
    StringRef last = *llvm::max_element(names, [&](StringRef first, StringRef second) {
      return order.lookup(first) < order.lookup(second);
    });
    auto isAnotherNode = [&](Operation *user) {
      return user->hasTrait<OpTrait::IsTerminator>() ||
             !llvm::is_contained(nodeNames(user->getLoc()), last);
    };
    if (llvm::any_of(op->getUsers(), isAnotherNode))
      nodes.insert(last.str());
  });
  return nodes;
}

/// The nodes that the request names, and those that its ops came from.
llvm::Expected<std::vector<std::string>>
chosenNodes(Session &session, const records::ProbeRequest &request, const ModelGraph &graph) {
  std::vector<std::string> nodes(request.nodes().begin(), request.nodes().end());
  if (request.ops().empty())
    return nodes;
  auto stages = session.stagesTo(request.stage());
  if (!stages)
    return stages.takeError();
  records::LineageRequest roots;
  roots.set_stage(request.stage());
  *roots.mutable_ops() = request.ops();
  roots.add_targets(stages->front().key());
  llvm::Expected<records::Lineage> lineage = session.trace(roots);
  if (!lineage)
    return lineage.takeError();
  OpIds ids(graph.module());
  for (int32_t id : lineage->stages(0).ops())
    if (llvm::is_contained(graph.ops(), ids.op(id)))
      nodes.push_back(ModelGraph::nodeOf(ids.op(id)));
  return nodes;
}

std::string nonFiniteSymptom(const records::Tensor &tensor) {
  TensorStatistics statistics = statisticsOf(tensor);
  if (statistics.nanCount + statistics.infinityCount == 0)
    return "";
  int64_t first = 0;
  while (std::isfinite(valueAt(tensor, first)))
    ++first;
  return llvm::formatv("'{0}': {1} of {2} values are NaN and {3} infinite, the first at {4}",
                       tensor.name(), statistics.nanCount, statistics.count,
                       statistics.infinityCount, positionText(tensor, first));
}

} // namespace

llvm::Expected<records::Probed> probe(Session &session, const records::ProbeRequest &request) {
  llvm::Expected<ModelGraph> graph = ModelGraph::open(request.recipe(), session.observer());
  if (!graph)
    return graph.takeError();
  auto nodes = chosenNodes(session, request, *graph);
  if (!nodes)
    return nodes.takeError();
  SetVector<Value> values;
  std::vector<Value> results = graph->nodeResults();
  for (const std::string &node : *nodes) {
    auto ofNode = llvm::make_filter_range(results, [&](Value result) {
      return ModelGraph::nodeOf(result.getDefiningOp()) == node || graph->nameOf(result) == node;
    });
    if (ofNode.empty())
      return badInput("no node or tensor named '{0}' is computed", node);
    values.insert_range(ofNode);
  }
  if (values.empty())
    return badInput("nothing that is selected computes a tensor");

  session.observer().begin("running the model with probes");
  records::Pipeline pipeline = stepsOf(request.recipe(), workLeftIn(graph->module()));
  llvm::Expected<Tensors> tensors =
      graph->evaluate(values.getArrayRef(), pipeline, request.inputs());
  if (!tensors)
    return tensors.takeError();
  records::Probed probed;
  std::set<std::string> probedNodes;
  for (auto [tensor, value] : llvm::zip(*tensors, values)) {
    *probed.add_tensors() = std::move(tensor);
    if (!nodeNames(value.getLoc()).empty())
      probedNodes.insert(ModelGraph::nodeOf(value.getDefiningOp()));
  }
  std::set<std::string> materialised = materialisedNodes(std::move(*graph), pipeline);
  for (const std::string &node : probedNodes)
    if (!materialised.contains(node))
      probed.add_unfused_nodes(node);
  return probed;
}

llvm::Expected<records::FirstBadNode>
findFirstBadNode(Session &session, const records::FirstBadNodeRequest &request) {
  llvm::Expected<ModelGraph> graph = ModelGraph::open(request.recipe(), session.observer());
  if (!graph)
    return graph.takeError();
  std::vector<Value> values = graph->nodeResults();
  llvm::StringMap<records::Tensor> references;
  auto referenceOf = [&](Value value) {
    auto named = references.find(graph->nameOf(value));
    if (named == references.end() && cast<OpResult>(value).getResultNumber() == 0)
      named = references.find(ModelGraph::nodeOf(value.getDefiningOp()));
    return named == references.end() ? nullptr : &named->second;
  };
  if (!request.reference_file().empty()) {
    auto tensors = readTensors(request.reference_file());
    if (!tensors)
      return tensors.takeError();
    for (records::Tensor &tensor : *tensors)
      references[tensor.name()] = tensor;
    llvm::erase_if(values, std::not_fn(referenceOf));
    if (values.empty())
      return badInput("{0}: no array is named after a tensor or a node of the model",
                      request.reference_file());
  }

  session.observer().begin("running the model with probes");
  llvm::Expected<Tensors> tensors = graph->evaluate(
      values, stepsOf(request.recipe(), workLeftIn(graph->module())), request.inputs());
  if (!tensors)
    return tensors.takeError();
  double tolerance = request.has_tolerance() ? request.tolerance() : defaultBlameTolerance;
  records::FirstBadNode bad;
  for (auto [tensor, value] : llvm::zip(*tensors, values)) {
    bad.set_symptom(references.empty()
                        ? nonFiniteSymptom(tensor)
                        : deviationOf(tensor, *referenceOf(value), tolerance).symptom);
    if (!bad.symptom().empty()) {
      bad.set_node(ModelGraph::nodeOf(value.getDefiningOp()));
      *bad.mutable_values() = std::move(tensor);
      break;
    }
  }
  return bad;
}

} // namespace stairwell
