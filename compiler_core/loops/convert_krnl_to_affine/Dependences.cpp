// The ranges after `with` give the order that a nest's body was written for. A schedule is right if
// every two accesses to one element, one of them a write, keep that order. So for each such pair of
// accesses, ask for two iterations that meet in an element, where the one that was earlier comes
// later in some scheduled loop, or shares a parallel loop with the other.

#include "compiler_core/loops/convert_krnl_to_affine/Dependences.h"

#include "compiler_core/loops/convert_krnl_to_affine/IterationPair.h"
#include "compiler_core/loops/ir/BufferAccess.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace stairwell {
namespace {

using krnl::BufferAccess;
using krnl::ScheduledLoop;
using Effort = IterationPair::Effort;
using enum IterationPair::Side;

bool reorders(ArrayRef<ScheduledLoop> loops) {
  return !llvm::is_sorted(loops, [](auto &a, auto &b) { return a.range < b.range; });
}

bool mayWrite(OpOperand &buffer) {
  Operation *op = buffer.getOwner();
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(op, call.getCalleeAttr());
    auto access =
        callee.getArgAttrOfType<StringAttr>(buffer.getOperandNumber(), krnl::accessAttrName);
    return !access || access != "read";
  }
  return !isa<MemoryEffectOpInterface>(op) || hasEffect<MemoryEffects::Write>(op, buffer.get());
}

/// The accesses of `nest` to buffers that outlive an iteration. Those of any op but a load or a
/// store have no `map`.
SmallVector<BufferAccess> sharedAccessesIn(krnl::IterateOp nest) {
  SmallVector<BufferAccess> accesses = krnl::accessesIn(nest);
  DenseSet<Operation *> plain(llvm::from_range,
                              llvm::map_range(accesses, [](auto &access) { return access.op; }));
  nest.getBody()->walk([&](Operation *op) {
    if (plain.contains(op) || op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
        isMemoryEffectFree(op) || isa<memref::PrefetchOp>(op))
      return;
    for (OpOperand &buffer : op->getOpOperands())
      if (isa<BaseMemRefType>(buffer.get().getType()))
        accesses.push_back({.op = op, .buffer = buffer.get(), .writes = mayWrite(buffer)});
  });
  llvm::erase_if(accesses, [&](const BufferAccess &access) {
    Operation *source = krnl::underlyingBuffer(access.buffer).getDefiningOp();
    return source && nest->isAncestor(source) && hasEffect<MemoryEffects::Allocate>(source);
  });
  return accesses;
}

/// A buffer that an `scf.if` or the like chooses may be any other.
bool mayShareBytes(Value a, Value b) {
  auto isChosen = [](Value buffer) {
    Operation *source = buffer.getDefiningOp();
    return source ? isa<arith::SelectOp>(source) || source->getNumRegions() > 0
                  : !isa<FunctionOpInterface>(buffer.getParentRegion()->getParentOp());
  };
  a = krnl::underlyingBuffer(a);
  b = krnl::underlyingBuffer(b);
  return a == b || isChosen(a) || isChosen(b);
}

/// Whether equal indices mean the same element, as they do for a result that is computed in place.
bool areIndexedAlike(Value a, Value b) {
  auto start = [](Value buffer) {
    while (auto view = buffer.getDefiningOp<krnl::ViewOp>())
      buffer = view.getSource();
    return buffer;
  };
  auto hasSameSize = [&](int64_t axis) {
    OpFoldResult size = krnl::definedSize(a, axis);
    return size && size == krnl::definedSize(b, axis);
  };
  return a == b || (start(a) == start(b) && a.getType() == b.getType() &&
                    llvm::all_of(llvm::seq(cast<MemRefType>(a.getType()).getRank()), hasSameSize));
}

/// For the load or the store of `x[i] = x[i] + y` and its kin, the op that combines; else null.
Operation *combinerOf(const BufferAccess &access) {
  if (!access.map || (!access.writes && !access.element.hasOneUse()))
    return nullptr;
  Operation *combiner =
      access.writes ? access.element.getDefiningOp() : *access.element.user_begin();
  if (!combiner || !combiner->hasOneUse() || !arith::getNeutralElement(combiner))
    return nullptr;
  auto only = [](Operation *op) {
    return op && op->getNumRegions() == 0 ? krnl::accessesIn(op) : SmallVector<BufferAccess>();
  };
  for (const BufferAccess &store : only(*combiner->user_begin()))
    for (Value operand : combiner->getOperands())
      for (const BufferAccess &load : only(operand.getDefiningOp()))
        if (store.writes && load.buffer == store.buffer &&
            (access.writes || load.op == access.op) &&
            llvm::all_of(llvm::seq(store.rank()),
                         [&](unsigned dim) { return load.hasSameIndex(store, dim); }))
          return combiner;
  return nullptr;
}

bool commute(const BufferAccess &a, const BufferAccess &b) {
  Operation *first = combinerOf(a), *second = combinerOf(b);
  return first && second && first->getName() == second->getName();
}

bool areAtomic(const BufferAccess &a, const BufferAccess &b) {
  return isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(a.op) &&
         isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(b.op);
}

/// The usual case, which needs no solver: each thread has slices of the buffer to itself.
bool keepToTheirIterations(const BufferAccess &write, const BufferAccess &other,
                           krnl::IterateOp nest, ArrayRef<ScheduledLoop> loops) {
  return write.map && other.map && write.buffer == other.buffer &&
         llvm::all_of(loops, [&](const ScheduledLoop &loop) {
           return !loop.parallel || krnl::iterationsAreIndependent(
                                        {write, other}, nest.getInductionVars()[loop.range]);
         });
}

class DependenceSearch {
public:
  DependenceSearch(krnl::IterateOp nest, ArrayRef<ScheduledLoop> loops)
      : nest(nest), loops(loops), iterations(nest, loops) {}

  std::optional<BrokenDependence> between(const BufferAccess &earlier, const BufferAccess &later) {
    IterationPair pair = meeting(earlier, later);
    if (!pair.isPossible(Effort::Divisors))
      return std::nullopt;
    bool orderMatters = reorders(loops) && !commute(earlier, later);
    for (auto [level, loop] : llvm::enumerate(loops)) {
      if (loop.mostIterations == 1)
        continue;
      LinearForm lead = pair.steps(Earlier, level) - pair.steps(Later, level);
      bool isConcurrent = loop.parallel != nullptr;
      if (((isConcurrent || orderMatters) && canHoldInWrittenOrder(pair, lead - 1)) ||
          (isConcurrent && canHoldInWrittenOrder(pair, lead * -1 - 1)))
        return BrokenDependence{earlier.op, later.op, isConcurrent, pair.isExact};
      pair.requireZero(lead);
    }
    return std::nullopt;
  }

private:
  /// The iterations in which the two touch the same element.
  IterationPair meeting(const BufferAccess &earlier, const BufferAccess &later) {
    IterationPair pair = iterations;
    pair.isExact = alwaysRuns(earlier.op) && alwaysRuns(later.op);
    if (!earlier.map || !later.map || !areIndexedAlike(earlier.buffer, later.buffer)) {
      pair.isExact = false;
      return pair;
    }
    for (unsigned dim : llvm::seq(earlier.rank()))
      pair.requireZero(indexOf(pair, Earlier, earlier, dim) - indexOf(pair, Later, later, dim));
    return pair;
  }

  static LinearForm indexOf(IterationPair &pair, IterationPair::Side side,
                            const BufferAccess &access, unsigned dim) {
    LinearForm index =
        pair.valueOf(side, access.map.getResult(dim), access.map.getNumDims(), access.operands);
    // A vector lies along the last axes, unless it is one element of its buffer.
    auto vector = dyn_cast<VectorType>(access.element.getType());
    int64_t fromLast = access.rank() - dim;
    if (!vector || vector == getElementTypeOrSelf(access.buffer) || fromLast > vector.getRank())
      return index;
    return index + pair.within(0, vector.getDimSize(vector.getRank() - fromLast));
  }

  bool alwaysRuns(Operation *op) const {
    while ((op = op->getParentOp()) != nest)
      if (!isa<krnl::IterateOp, LoopLikeOpInterface>(op))
        return false;
    return true;
  }

  /// Whether `nonNegative` can hold while Earlier is indeed the earlier by the ranges after `with`.
  bool canHoldInWrittenOrder(IterationPair pair, const LinearForm &nonNegative) {
    pair.requireNonNegative(nonNegative);
    if (!pair.isPossible(Effort::Fractions))
      return false;
    for (Value counter : nest.getInductionVars()) {
      LinearForm gap = pair.valueOf(Later, counter) - pair.valueOf(Earlier, counter);
      IterationPair ordered = pair;
      ordered.requireNonNegative(gap - 1);
      if (ordered.isPossible())
        return true;
      pair.requireZero(gap);
    }
    return false;
  }

  krnl::IterateOp nest;
  ArrayRef<ScheduledLoop> loops;
  IterationPair iterations;
};

/// A carried value that is no plain sum or the like hangs on the order of all the iterations.
std::optional<BrokenDependence> throughCarriedValue(krnl::IterateOp nest) {
  Operation *yield = nest.getBody()->getTerminator();
  for (auto [carried, next] : llvm::zip(nest.getRegionIterArgs(), yield->getOperands())) {
    if (carried.use_empty())
      continue;
    Operation *user = *carried.user_begin();
    if (!carried.hasOneUse() || !user->hasOneUse() || next.getDefiningOp() != user ||
        !arith::getNeutralElement(user))
      return BrokenDependence{yield, user};
  }
  return std::nullopt;
}

} // namespace

std::optional<BrokenDependence> findBrokenDependence(krnl::IterateOp nest,
                                                     ArrayRef<ScheduledLoop> loops) {
  bool isReordered = reorders(loops);
  if (!isReordered && llvm::none_of(loops, [](auto &loop) { return loop.parallel; }))
    return std::nullopt;
  std::optional<BrokenDependence> found = isReordered ? throughCarriedValue(nest) : std::nullopt;
  SmallVector<BufferAccess> accesses = sharedAccessesIn(nest);
  std::optional<DependenceSearch> search;
  for (const BufferAccess &write :
       llvm::make_filter_range(accesses, [](auto &access) { return access.writes; })) {
    for (const BufferAccess &other : accesses) {
      if (!mayShareBytes(write.buffer, other.buffer) || areAtomic(write, other) ||
          (!isReordered && keepToTheirIterations(write, other, nest, loops)))
        continue;
      if (!search)
        search.emplace(nest, loops);
      std::optional<BrokenDependence> broken = search->between(write, other);
      if (!broken && !other.writes)
        broken = search->between(other, write);
      if (broken && broken->isCertain)
        return broken;
      found = found ? found : broken;
    }
  }
  return found;
}

} // namespace stairwell
