#include "compiler_core/engine/rewrites/Replay.h"

#include "compiler_core/engine/OriginTags.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/engine/rewrites/RemarkCollector.h"
#include "compiler_core/engine/rewrites/SnapshotWatch.h"
#include "compiler_core/engine/rewrites/Structure.h"
#include "compiler_core/records/RewriteStages.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/support/ir/OriginTag.h"

using namespace mlir;

namespace stairwell {
namespace {

/// A replay also keeps the stages around the one that is wanted, up to this many ops or stages on
/// each side.
constexpr int64_t opsOfNeighbours = 12'000, mostNeighbours = 16;

class Recorder : public SnapshotWatch {
public:
  Recorder(Operation *top, records::Rewrites &all) : SnapshotWatch(top), all(all) {}

  void onRewrite(const Rewrite &rewrite) override {
    SnapshotWatch::onRewrite(rewrite);
    records::Rewrites::Rewrite &record = add(rewrite.shortName(), rewrite.root);
    record.set_serial(rewrite.serial);
    llvm::SmallSetVector<int32_t, 8> nodes, ops;
    for (Location location : rewrite.locations) {
      for (StringRef node : nodeNames(location))
        nodes.insert(numberOf(node));
      ops.insert_range(OriginTag::allIn(location));
    }
    record.mutable_nodes()->Add(nodes.begin(), nodes.end());
    record.mutable_ops()->Add(ops.begin(), ops.end());
  }

  void onUndo(int64_t serial) override {
    SnapshotWatch::onUndo(serial);
    while (!all.rewrites().empty() && all.rewrites().rbegin()->serial() >= serial)
      all.mutable_rewrites()->RemoveLast();
  }

  records::Rewrites::Rewrite &add(StringRef pattern, OperationName root) {
    records::Rewrites::Rewrite &record = *all.add_rewrites();
    record.set_pattern(numberOf(pattern));
    record.set_root(numberOf(root.getStringRef()));
    return record;
  }

private:
  int32_t numberOf(StringRef name) {
    auto [entry, isNew] = numbers.try_emplace(name, all.names_size());
    if (isNew)
      all.add_names(name.str());
    return entry->second;
  }

  records::Rewrites &all;
  llvm::StringMap<int32_t> numbers;
};

/// Takes a snapshot after each of some rewrites.
class Visitor : public SnapshotWatch {
public:
  using Take = function_ref<void(size_t position, OwningOpRef<ModuleOp>)>;

  /// `serials` ascend. Unless the pass `mustFinish`, it gets no patterns after the last.
  Visitor(Operation *top, ArrayRef<int64_t> serials, bool mustFinish, Take take)
      : SnapshotWatch(top), serials(serials), mustFinish(mustFinish), take(take) {}

  bool allows(const Pattern &pattern) override {
    return (mustFinish || taken < serials.size()) && SnapshotWatch::allows(pattern);
  }

  void onRewrite(const Rewrite &rewrite) override {
    SnapshotWatch::onRewrite(rewrite);
    if (taken < serials.size() && rewrite.serial == serials[taken])
      take(taken++, snapshot());
  }

  llvm::Error run(const records::Step &step, Observer &observer) {
    observer.begin(stepName(step), records::Activity::PASS);
    Observer nobody;
    // A pass that is denied its patterns may well fail.
    llvm::consumeError(runPass(cast<ModuleOp>(top), step, nobody, *this));
    if (taken < serials.size())
      return badInput("{0} does not make the same rewrites each time that it runs", stepName(step));
    return llvm::Error::success();
  }

private:
  ArrayRef<int64_t> serials;
  bool mustFinish;
  Take take;
  size_t taken = 0;
};

} // namespace

llvm::Expected<bool> Replay::endsWith(const records::StoredStage &stage, int64_t serial) {
  llvm::Expected<OwnedModule> module = store.readModule(stage.origin());
  if (!module)
    return module.takeError();
  size_t structure = 0;
  auto take = [&](size_t, OwningOpRef<ModuleOp> copy) {
    structure = hashOfStructure(*copy, PureOps::InPlace);
  };
  if (llvm::Error error =
          Visitor(module->get(), serial, /*mustFinish=*/true, take).run(stage.step(), observer))
    return error;
  return structure == hashOfStructure(module->get(), PureOps::InPlace);
}

llvm::Error Replay::record(const records::StoredStage &stage, records::Rewrites &rewrites,
                           records::Remarks &remarks) {
  llvm::Expected<OwnedModule> module = store.readModule(stage.origin());
  if (!module)
    return module.takeError();
  OriginTags tags(module->get());
  RemarkCollector collector(module->context(), observer);
  Recorder recorder(module->get(), rewrites);
  if (llvm::Error error = runPass(module->get(), stage.step(), collector, recorder))
    return error;
  rewrites.set_cycle(recorder.cycle());
  remarks = std::move(collector.remarks);
  return llvm::Error::success();
}

llvm::Expected<records::Remarks> Replay::remarksOf(StringRef key) {
  auto stage = store.get(key);
  if (!stage)
    return stage.takeError();
  records::Remarks remarks;
  if (records::Rewrites unused; !store.read(key, remarks) && stage->has_step()) {
    if (llvm::Error error = record(*stage, unused, remarks))
      return error;
    if (llvm::Error error = store.write(key, remarks))
      return error;
  }
  for (records::Remark &remark : *remarks.mutable_remarks()) {
    remark.set_stage(key.str());
    remark.set_pass(stage->stage().pass());
  }
  return remarks;
}

llvm::Expected<records::Rewrites> Replay::rewritesOf(StringRef key) {
  auto stage = store.get(key);
  if (!stage)
    return stage.takeError();
  records::Rewrites rewrites;
  if (!stage->has_step() || store.read(key, rewrites))
    return rewrites;
  records::Remarks remarks;
  if (llvm::Error error = record(*stage, rewrites, remarks))
    return error;

  // What a pass does besides its rewrites is one more, so that the last gives the stage itself.
  bool isComplete = !stage->stage().changed();
  if (!rewrites.rewrites().empty())
    if (llvm::Error error =
            endsWith(*stage, rewrites.rewrites().rbegin()->serial()).moveInto(isComplete))
      return error;
  if (!isComplete) {
    records::Rewrites::Rewrite &rest = *rewrites.add_rewrites();
    rest.set_pattern(rewrites.names_size());
    rewrites.add_names(rewrites.rewrites_size() == 1 ? "the whole pass" : "the rest of the pass");
    rest.set_root(rewrites.names_size());
    rewrites.add_names(ModuleOp::getOperationName().str());
  }
  if (llvm::Error error = llvm::joinErrors(store.write(key, remarks), store.write(key, rewrites)))
    return error;
  return rewrites;
}

llvm::Error Replay::addStage(StringRef key) {
  auto [wholeKey, number] = key.split(rewriteSeparator);
  llvm::Expected<records::Rewrites> all = rewritesOf(wholeKey);
  if (!all)
    return all.takeError();
  int64_t wanted = 0, count = all->rewrites_size();
  if (number.getAsInteger(10, wanted) || wanted < 1 || wanted >= count)
    return badInput("there is no stage with the key '{0}'", key);
  const records::StoredStage &whole = *store.find(wholeKey);

  int64_t reach =
      std::min(opsOfNeighbours / std::max<int64_t>(whole.stage().ops(), 1), mostNeighbours);
  std::vector<records::Stage> stages;
  SmallVector<int64_t> serials;
  // A rewrite is always shown beside the one before it.
  for (int64_t index = std::max<int64_t>(wanted - 1 - reach, 1);
       index <= std::min(wanted + reach, count - 1); ++index) {
    if (records::Stage stage = stageAtRewrite(whole.stage(), index, count);
        !store.find(stage.key())) {
      stages.push_back(std::move(stage));
      serials.push_back(all->rewrites(index - 1).serial());
    }
  }

  llvm::Expected<OwnedModule> module = store.readModule(whole.origin());
  if (!module)
    return module.takeError();
  OriginTags tags(module->get());
  llvm::Error errors = llvm::Error::success();
  auto keep = [&](size_t position, OwningOpRef<ModuleOp> copy) -> llvm::Error {
    records::StoredStage made;
    *made.mutable_stage() = stages[position];
    made.mutable_stage()->set_previous(whole.origin());
    made.set_origin(whole.origin());
    if (llvm::Error error = store.write(made.stage().key(), tags.collectFrom(*copy)))
      return error;
    if (llvm::Error error = store.writeWithoutNewWeights(made, *copy))
      return error;
    return store.add(made);
  };
  auto take = [&](size_t position, OwningOpRef<ModuleOp> copy) {
    errors = llvm::joinErrors(std::move(errors), keep(position, std::move(copy)));
  };
  llvm::Error unfinished =
      Visitor(module->get(), serials, /*mustFinish=*/false, take).run(whole.step(), observer);
  return llvm::joinErrors(std::move(errors), std::move(unfinished));
}

llvm::Expected<OwnedModule> Replay::moduleAfter(StringRef key, int rewrite) {
  llvm::Expected<records::Rewrites> all = rewritesOf(key);
  if (!all)
    return all.takeError();
  const records::StoredStage &whole = *store.find(key);
  llvm::Expected<OwnedModule> module = store.readModule(whole.origin());
  if (!module)
    return module;
  OwningOpRef<ModuleOp> wanted;
  auto take = [&](size_t, OwningOpRef<ModuleOp> copy) { wanted = std::move(copy); };
  int64_t serial = all->rewrites(rewrite - 1).serial();
  if (llvm::Error error =
          Visitor(module->get(), serial, /*mustFinish=*/false, take).run(whole.step(), observer))
    return error;
  module->reset(std::move(wanted));
  return module;
}

} // namespace stairwell
