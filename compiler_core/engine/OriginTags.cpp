#include "compiler_core/engine/OriginTags.h"

#include "compiler_core/engine/rewrites/Structure.h"
#include "compiler_core/support/ir/OriginTag.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;

namespace stairwell {
namespace {

void forEachArgument(Operation *op, function_ref<void(BlockArgument)> visit) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::for_each(block.getArguments(), visit);
}

size_t fingerprintOf(ModuleOp module) {
  llvm::hash_code hash(0);
  module->walk([&](Operation *op) {
    hash = llvm::hash_combine(hash, op, op->getBlock(), op->getLoc(), hashOfForm(op),
                              llvm::hash_combine_range(op->getOperands()),
                              llvm::hash_combine_range(op->getSuccessors()));
    forEachArgument(
        op, [&](BlockArgument argument) { hash = llvm::hash_combine(hash, argument.getType()); });
  });
  return hash;
}

/// Visits the node names and source places in a location.
void forEachSource(Location location, function_ref<void(Location)> visit) {
  location->walk([&](Location part) {
    if (isa<NameLoc, FileLineColRange>(part))
      visit(part);
    return WalkResult::advance();
  });
}

/// Separates locations into their tags and the rest. Many ops share one, so it remembers.
class Untagger {
public:
  struct Untagged {
    LocationAttr location;
    SmallVector<int32_t, 2> tags;
  };

  const Untagged &untag(Location location) {
    auto [entry, isNew] = known.try_emplace(location);
    if (isNew) {
      Untagged &result = entry->second;
      result.location = strip(location, result.tags);
      llvm::sort(result.tags);
      result.tags.erase(llvm::unique(result.tags), result.tags.end());
    }
    return entry->second;
  }

private:
  static Location strip(Location location, SmallVectorImpl<int32_t> &tags) {
    if (OpaqueLoc tag = OriginTag::of(location)) {
      tags.push_back(tag.getUnderlyingLocation());
      return tag.getFallbackLocation();
    }
    if (auto fused = dyn_cast<FusedLoc>(location)) {
      auto parts = llvm::map_to_vector(fused.getLocations(),
                                       [&](Location part) { return strip(part, tags); });
      return FusedLoc::get(parts, fused.getMetadata(), location.getContext());
    }
    if (auto named = dyn_cast<NameLoc>(location))
      return NameLoc::get(named.getName(), strip(named.getChildLoc(), tags));
    if (auto site = dyn_cast<CallSiteLoc>(location))
      return CallSiteLoc::get(strip(site.getCallee(), tags), strip(site.getCaller(), tags));
    return location;
  }

  DenseMap<Location, Untagged> known;
};

} // namespace

OriginTags::OriginTags(ModuleOp module) : module(module) {
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto tag = [id = tagged.size()](Location location) -> Location {
      return OriginTag::wrap(location, id);
    };
    tagged.push_back({op, hashOfForm(op), op->getLoc()});
    op->setLoc(tag(op->getLoc()));
    forEachArgument(op, [&](BlockArgument argument) { argument.setLoc(tag(argument.getLoc())); });
  });
  for (auto function : module.getOps<SymbolOpInterface>())
    symbols.insert(function.getName());
  fingerprint = fingerprintOf(module);
}

bool OriginTags::moduleChanged() const { return fingerprintOf(module) != fingerprint; }

/// An op loses its tag when a pass erases its location, or builds one afresh from node names.
SmallVector<int32_t, 2> OriginTags::parentsOfUntagged(Operation *op) {
  if (idOfAddress.empty()) {
    for (auto [id, before] : llvm::enumerate(tagged))
      idOfAddress[before.address] = id;
  }
  if (auto same = idOfAddress.find(op);
      same != idOfAddress.end() && tagged[same->second].hash == hashOfForm(op))
    return {same->second};

  SmallVector<int32_t, 2> parents;
  forEachSource(op->getLoc(), [&](Location source) {
    if (firstOpAt.empty()) {
      for (int32_t id = 0; id < std::ssize(tagged); ++id)
        forEachSource(tagged[id].location, [&](Location at) { firstOpAt.try_emplace(at, id); });
    }
    if (auto first = firstOpAt.find(source); first != firstOpAt.end())
      parents.push_back(first->second);
  });
  return parents;
}

void OriginTags::findOutlined(const OpIds &ids, records::Origins &origins) const {
  DenseMap<StringAttr, std::pair<int32_t, int32_t>> newFunctions;
  for (Operation &op : *ids.module().getBody()) {
    auto symbol = dyn_cast<SymbolOpInterface>(op);
    if (symbol && !symbol.isDeclaration() && !symbols.contains(symbol.getName()))
      newFunctions[symbol.getNameAttr()] = {
          ids.idOf(&op), op.getNextNode() ? ids.idOf(op.getNextNode()) : ids.size()};
  }
  if (newFunctions.empty())
    return;
  for (auto [id, op] : llvm::enumerate(ids.ops())) {
    auto call = dyn_cast<CallOpInterface>(op);
    auto callee = call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee()) : SymbolRefAttr();
    auto function = callee ? newFunctions.find(callee.getLeafReference()) : newFunctions.end();
    if (function == newFunctions.end())
      continue;
    records::Origins::Outlined &outlined = *origins.add_outlined();
    outlined.set_call(id);
    outlined.set_begin(function->second.first);
    outlined.set_end(function->second.second);
  }
}

records::Origins OriginTags::collectFrom(ModuleOp changed) {
  OpIds ids(changed);
  Untagger untagger;
  records::Origins origins;
  for (Operation *op : ids.ops()) {
    auto [location, parents] = untagger.untag(op->getLoc());
    op->setLoc(location);
    forEachArgument(op, [&](BlockArgument argument) {
      argument.setLoc(untagger.untag(argument.getLoc()).location);
    });
    if (parents.empty())
      parents = parentsOfUntagged(op);
    bool isAltered = parents.size() != 1 ||
                     (changed == module && tagged[parents.front()].address != op) ||
                     tagged[parents.front()].hash != hashOfForm(op);
    // An index constant serves the whole function, and says nothing of the op that first wanted it.
    if (!isAltered || !isa<arith::ConstantIndexOp>(op))
      origins.mutable_parents()->Add(parents.begin(), parents.end());
    origins.add_ends(origins.parents_size());
    origins.add_altered(isAltered);
  }
  findOutlined(ids, origins);
  return origins;
}

} // namespace stairwell
