// The stages of a store form a tree, in which each op knows its parents in the stage above. A query
// first walks from the chosen ops up to the input. A target on that path has its answer; any other
// is reached downwards from the nearest stage that has one, so that a selection widens no more than
// it must.
//
// Identical kernels are compiled once. So where a function is outlined, a call stands for the
// function's ops too, unless those are related in their own right; and those ops come from every
// use of the function, unless some of its calls are chosen with them.

#include "compiler_core/stages/LineageQuery.h"

#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "compiler_core/stages/DumpLineage.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace stairwell {
namespace {

using Ops = std::vector<int32_t>;
using OpSet = llvm::DenseSet<int32_t>;

constexpr size_t mostKeptTables = 200;

Ops sorted(Ops ops) {
  llvm::sort(ops);
  ops.erase(llvm::unique(ops), ops.end());
  return ops;
}

bool hasAnyIn(const Ops &ops, const records::Origins::Outlined &function) {
  auto first = llvm::lower_bound(ops, function.begin());
  return first != ops.end() && *first < function.end();
}

Ops stepForward(const records::Origins &origins, const Ops &before) {
  OpSet chosen(before.begin(), before.end());
  Ops after;
  for (int32_t op = 0; !chosen.empty() && op < origins.ends_size(); ++op)
    if (llvm::any_of(parentsOf(origins, op), [&](int32_t from) { return chosen.contains(from); }))
      after.push_back(op);
  Ops called;
  OpSet functions;
  for (const records::Origins::Outlined &function : origins.outlined())
    if (llvm::binary_search(after, function.call()) && !hasAnyIn(after, function) &&
        functions.insert(function.begin()).second)
      llvm::append_range(called, llvm::seq(function.begin(), function.end()));
  llvm::append_range(after, called);
  return sorted(std::move(after));
}

Ops stepBack(const records::Origins &origins, const Ops &after) {
  // By the function's first op.
  struct Calls {
    int32_t end = 0;
    size_t count = 0;
    SmallVector<size_t> chosen;
  };
  std::map<int32_t, Calls> functions;
  for (const records::Origins::Outlined &function : origins.outlined()) {
    Calls &calls = functions[function.begin()];
    if (llvm::binary_search(after, function.call()))
      calls.chosen.push_back(calls.count);
    calls.end = function.end();
    ++calls.count;
  }
  Ops before;
  for (int32_t op : after) {
    ArrayRef<int32_t> parents = parentsOf(origins, op);
    auto next = functions.upper_bound(op);
    const Calls *calls = next == functions.begin() ? nullptr : &std::prev(next)->second;
    // A shared op has a parent for each call, in their order.
    if (calls && op < calls->end && !calls->chosen.empty() && parents.size() == calls->count)
      for (size_t call : calls->chosen)
        before.push_back(parents[call]);
    else
      llvm::append_range(before, parents);
  }
  DenseMap<int32_t, OpSet> firstUses;
  for (const records::Origins::Outlined &function : origins.outlined()) {
    if (!hasAnyIn(after, function) || !functions[function.begin()].chosen.empty())
      continue;
    auto [firstUse, isNew] = firstUses.try_emplace(function.begin());
    if (isNew)
      for (int32_t op = function.begin() + 1; op < function.end(); ++op)
        firstUse->second.insert_range(parentsOf(origins, op));
    ArrayRef<int32_t> ofCall = parentsOf(origins, function.call());
    if (llvm::none_of(ofCall, [&](int32_t op) { return firstUse->second.contains(op); }))
      llvm::append_range(before, ofCall);
  }
  return sorted(std::move(before));
}

records::RelatedOps describeStep(const records::Origins &origins, const Ops &before,
                                 const Ops &after) {
  records::RelatedOps record;
  record.mutable_ops()->Add(after.begin(), after.end());
  if (origins.ends().empty())
    return record;
  OpSet survivors;
  for (int32_t op : after)
    survivors.insert_range(parentsOf(origins, op));
  record.set_touched(
      llvm::any_of(
          after, [&](int32_t op) { return op < origins.altered_size() && origins.altered(op); }) ||
      llvm::any_of(before, [&](int32_t op) { return !survivors.contains(op); }));
  return record;
}

Ops opsOf(const records::RelatedOps &record) { return {record.ops().begin(), record.ops().end()}; }

Ops opsOfNode(const OpIds &ids, StringRef node) {
  Ops ops;
  for (auto [id, op] : llvm::enumerate(ids.ops()))
    if (llvm::is_contained(nodeNames(op->getLoc()), node))
      ops.push_back(id);
  return ops;
}

} // namespace

const records::Origins &LineageQuery::originsOf(const records::StoredStage &stage) {
  const std::string &key = stage.stage().key();
  auto [table, isNew] = tables.try_emplace(key);
  if (!isNew || !stage.stage().changed() || store.read(key, table->second) ||
      stage.origin().empty())
    return table->second;
  auto left = llvm::expectedToOptional(reader.print(stage.origin()));
  auto right = llvm::expectedToOptional(reader.print(key));
  if (!left || !right)
    return table->second;
  records::ToolTrace trace;
  table->second = store.read(key, trace) ? originsByTrace(**left, **right, trace)
                                         : guessOrigins(**left, **right);
  // It can be found again.
  llvm::consumeError(store.write(key, table->second));
  return table->second;
}

void LineageQuery::walkBack(const records::StoredStage &stage, Ops ops) {
  for (root = &stage;; root = store.find(root->origin())) {
    const records::Origins &origins = originsOf(*root);
    Ops before = origins.ends().empty() ? ops : stepBack(origins, ops);
    related[root->stage().key()] = describeStep(origins, before, ops);
    if (root->origin().empty())
      return;
    ops = std::move(before);
  }
}

const records::RelatedOps &LineageQuery::relate(const records::StoredStage &stage) {
  if (auto known = related.find(stage.stage().key()); known != related.end())
    return known->second;
  records::RelatedOps record;
  if (!stage.origin().empty()) {
    const records::Origins &origins = originsOf(stage);
    Ops before = opsOf(relate(*store.find(stage.origin())));
    record = describeStep(origins, before,
                          origins.ends().empty() ? before : stepForward(origins, before));
  } else if (root->stage().kind() == records::Stage::TEXT ||
             stage.stage().kind() == records::Stage::TEXT) {
    // The same file, as it is written or as another tool prints it.
    auto left = llvm::expectedToOptional(reader.print(root->stage().key()));
    auto right = llvm::expectedToOptional(reader.print(stage.stage().key()));
    if (left && right) {
      Ops ops = stepForward(originsByDiff(**left, **right), opsOf(related[root->stage().key()]));
      record.mutable_ops()->Add(ops.begin(), ops.end());
    }
  } else if (stage.stage().ops() == root->stage().ops() &&
             stage.opened().signature().function() == root->opened().signature().function()) {
    // The same function, read with other sizes or for another target.
    record = related[root->stage().key()];
  }
  return related[stage.stage().key()] = std::move(record);
}

llvm::Expected<records::Lineage> LineageQuery::answer(const records::LineageRequest &request) {
  auto chosen = store.get(request.stage());
  if (!chosen)
    return chosen.takeError();
  const records::StoredStage *first = &*chosen;
  while (!first->origin().empty())
    first = store.find(first->origin());
  if (first->has_dump())
    return traceInDumps(request, store, reader);
  std::shared_ptr<const LoadedStage> input;
  if (llvm::Error error = reader.load(first->stage().key()).moveInto(input))
    return error;

  if (tables.size() > mostKeptTables)
    tables.clear();
  related.clear();

  if (request.node().empty()) {
    walkBack(*chosen, sorted({request.ops().begin(), request.ops().end()}));
  } else {
    Ops ops = opsOfNode(input->ids, request.node());
    if (ops.empty())
      return badInput("there is no node named '{0}'", request.node());
    walkBack(*first, std::move(ops));
  }

  records::Lineage lineage;
  lineage.set_is_guess(chosen->has_dump());
  for (const std::string &key : request.targets()) {
    auto target = store.get(key);
    if (!target)
      return target.takeError();
    *lineage.add_stages() = relate(*target);
    lineage.mutable_stages()->rbegin()->set_stage(key);
  }
  llvm::SetVector<StringRef> nodes;
  for (int32_t id : related[root->stage().key()].ops())
    if (Operation *op = input->ids.op(id))
      nodes.insert_range(nodeNames(op->getLoc()));
  for (StringRef node : nodes)
    lineage.add_nodes(node.str());
  return lineage;
}

} // namespace stairwell
