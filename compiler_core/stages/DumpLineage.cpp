#include "compiler_core/stages/DumpLineage.h"

#include "compiler_core/stages/TextOrigins.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/xxhash.h>
#include <map>

using namespace mlir;

namespace stairwell {

namespace {

using Ops = std::vector<int32_t>;

/// Each stage that changed has to be read, so a request reaches only this many on each side.
constexpr int nearStages = 12;

/// The same for ops of two modules that came from one place in the source.
SmallVector<std::string, 1> placeKeysOf(Operation *op) {
  SmallVector<std::string, 1> keys;
  auto fused = dyn_cast<FusedLoc>(op->getLoc());
  for (Location part :
       fused ? SmallVector<Location>(fused.getLocations()) : SmallVector<Location>{op->getLoc()})
    if (!isa<UnknownLoc>(part))
      llvm::raw_string_ostream(keys.emplace_back()) << part;
  return keys;
}

class DumpTracer {
public:
  DumpTracer(const records::LineageRequest &request, Store &store, StageReader &reader)
      : request(request), store(store), reader(reader) {}

  llvm::Expected<records::Lineage> run() {
    if (llvm::Error error = choose())
      return error;
    std::map<int, const records::StoredStage *> targets;
    for (const std::string &key : request.targets()) {
      auto target = store.get(key);
      if (!target)
        return target.takeError();
      targets[target->stage().index()] = &*target;
    }
    if (!targets.empty()) {
      follow(stagesBetween(targets.begin()->second, chosen), /*isForward=*/false, targets);
      follow(stagesBetween(chosen, targets.rbegin()->second), /*isForward=*/true, targets);
    }
    for (const std::string &key : request.targets()) {
      records::RelatedOps &related = *lineage.add_stages();
      const records::Stage &stage = store.find(key)->stage();
      related.set_stage(key);
      related.set_is_unknown(!found.contains(stage.content()));
      if (related.is_unknown())
        continue;
      const Ops &ops = found[stage.content()];
      related.mutable_ops()->Add(ops.begin(), ops.end());
      const records::StoredStage *before = store.find(stage.previous());
      related.set_touched(stage.changed() && before && hashes.contains(before->stage().content()) &&
                          hashes[before->stage().content()] != hashes[stage.content()]);
    }
    lineage.set_is_guess(places.empty());
    return lineage;
  }

private:
  using Chain = std::vector<const records::StoredStage *>;

  llvm::Error choose() {
    chosen = store.find(request.stage());
    Ops ops(request.ops().begin(), request.ops().end());
    llvm::SetVector<StringRef> nodes;
    auto loaded = llvm::expectedToOptional(reader.load(request.stage()));
    for (auto [id, op] : llvm::enumerate(loaded ? (*loaded)->ids.ops() : ArrayRef<Operation *>()))
      if (is_contained(nodeNames(op->getLoc()), request.node()))
        ops.push_back(id);
    if (ops.empty() && !request.node().empty())
      return badInput("there is no node named '{0}'", request.node());
    for (int32_t id : ops)
      if (Operation *op = loaded ? (*loaded)->ids.op(id) : nullptr) {
        nodes.insert_range(nodeNames(op->getLoc()));
        if ((*loaded)->hasOwnLocations)
          places.insert_range(placeKeysOf(op));
      }
    for (StringRef node : nodes)
      lineage.add_nodes(node.str());
    keep(*chosen, std::move(ops));
    return llvm::Error::success();
  }

  /// The stages that changed something, in order, and before them the one to start from.
  Chain stagesBetween(const records::StoredStage *first, const records::StoredStage *last) {
    Chain chain;
    for (; last && last->stage().index() > first->stage().index();
         last = store.find(last->stage().previous()))
      if (last->stage().changed())
        chain.push_back(last);
    chain.push_back(first);
    std::ranges::reverse(chain);
    return chain;
  }

  void follow(Chain chain, bool isForward,
              const std::map<int, const records::StoredStage *> &targets) {
    if (!isForward)
      std::ranges::reverse(chain);
    // One stage, as when stepping, is reached in one leap.
    if (targets.size() == 1 && chain.size() > 2 && (!places.empty() || chain.size() > nearStages))
      chain.erase(chain.begin() + 1, chain.end() - 1);
    if (!request.reaches_far())
      chain.resize(std::min<size_t>(chain.size(), nearStages + 1));
    for (size_t at = 1; at < chain.size(); ++at)
      keep(*chain[at],
           places.empty() ? guess(*chain[at - 1], *chain[at], isForward) : opsAtPlaces(*chain[at]));
  }

  Ops opsAtPlaces(const records::StoredStage &stage) {
    Ops ops;
    if (auto loaded = llvm::expectedToOptional(reader.load(stage.stage().key())))
      for (auto [id, op] : llvm::enumerate((*loaded)->ids.ops()))
        if (llvm::any_of(placeKeysOf(op), [&](StringRef key) { return places.contains(key); }))
          ops.push_back(id);
    return ops;
  }

  Ops guess(const records::StoredStage &from, const records::StoredStage &to, bool isForward) {
    const Ops &known = found[from.stage().content()];
    if (known.empty())
      return {};
    auto earlier = llvm::expectedToOptional(reader.print((isForward ? from : to).stage().key()));
    auto later = llvm::expectedToOptional(reader.print((isForward ? to : from).stage().key()));
    if (!earlier || !later)
      return {};
    const records::Origins origins = guessOrigins(**earlier, **later);
    Ops ops;
    for (int32_t op = 0; op < origins.ends_size(); ++op)
      for (int32_t parent : parentsOf(origins, op))
        if (llvm::binary_search(known, isForward ? parent : op))
          ops.push_back(isForward ? op : parent);
    return ops;
  }

  void keep(const records::StoredStage &stage, Ops ops) {
    llvm::sort(ops);
    ops.erase(llvm::unique(ops), ops.end());
    uint64_t &hash = hashes[stage.stage().content()] = 0;
    if (auto text = ops.empty() ? std::nullopt
                                : llvm::expectedToOptional(reader.print(stage.stage().key())))
      for (int32_t op : ops)
        if (op < (*text)->record.first_lines_size() && (*text)->record.first_lines(op) >= 0)
          hash = 31 * hash + hashOfLine((*text)->scanned(), (*text)->record.first_lines(op));
    found[stage.stage().content()] = std::move(ops);
  }

  /// Without the names that a printer chose.
  static uint64_t hashOfLine(const ScannedText &text, int32_t line) {
    std::string rest = text.line(line).str();
    for (const ScannedText::Name &name : llvm::reverse(text.namesIn(line)))
      if (text.isArbitrary(name))
        rest.erase(name.begin, name.end - name.begin);
    return llvm::xxh3_64bits(StringRef(rest).trim());
  }

  const records::LineageRequest &request;
  Store &store;
  StageReader &reader;
  const records::StoredStage *chosen = nullptr;
  llvm::StringSet<> places;
  /// By content key.
  llvm::StringMap<Ops> found;
  llvm::StringMap<uint64_t> hashes;
  records::Lineage lineage;
};

} // namespace

llvm::Expected<records::Lineage> traceInDumps(const records::LineageRequest &request, Store &store,
                                              StageReader &reader) {
  return DumpTracer(request, store, reader).run();
}

} // namespace stairwell
