#include "compiler_core/memory/pooling/PoolCheck.h"

#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/memory/placement/Checker.h"
#include "compiler_core/memory/pooling/SizeEvaluator.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace stairwell::pooling {
namespace {

/// The times at which a walk enters and leaves each op.
using Times = DenseMap<Operation *, std::pair<int64_t, int64_t>>;

void recordTimes(Operation *op, Times &times, int64_t &now) {
  const int64_t begin = now++;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      recordTimes(&inner, times, now);
  times[op] = {begin, now};
}

/// Widens `claim` over every use of `value`, and of whatever may refer to the same bytes.
void coverUses(Value value, Operation *definition, const Times &times, memory::Claim &claim) {
  for (Operation *user : value.getUsers()) {
    Operation *forwarder = user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user;
    for (Value result : forwarder->getResults())
      if (isa<BaseMemRefType>(result.getType()))
        coverUses(result, definition, times, claim);
    if (isa<ViewLikeOpInterface, memref::DimOp, memref::RankOp>(user))
      continue;
    // Around a loop, the next iteration may need what this one left.
    Operation *extent = user;
    for (Operation *outer = user->getParentOp(); !outer->isAncestor(definition);
         outer = outer->getParentOp())
      if (!isa<scf::IfOp, scf::IndexSwitchOp, affine::AffineIfOp>(outer))
        extent = outer;
    claim.lower = std::min(claim.lower, times.at(extent).first);
    claim.upper = std::max(claim.upper, times.at(extent).second);
  }
}

void report(const memory::Violation &violation, ArrayRef<krnl::GetRefOp> buffers,
            ArrayRef<memory::Claim> claims, int64_t poolBytes, SizeEvaluator &evaluator) {
  const memory::Claim &claim = claims[violation.claim], &other = claims[violation.other];
  InFlightDiagnostic error = emitError(buffers[violation.claim]->getLoc())
                             << "the " << claim.size << " bytes at offset " << claim.offset;
  switch (violation.kind) {
  case memory::Violation::Kind::Overlap:
    error << " overlap a buffer that is still alive";
    error.attachNote(buffers[violation.other]->getLoc())
        << "it has the " << other.size << " bytes at offset " << other.offset;
    break;
  case memory::Violation::Kind::Misaligned:
    error << " are not aligned to " << claim.alignment;
    break;
  case memory::Violation::Kind::Overrun:
    error << " do not fit in the pool of " << poolBytes << " bytes";
    break;
  }
  for (auto [position, size] : llvm::enumerate(evaluator.sizes()))
    error << (position == 0 ? " when " : ", ") << size.first << " = " << size.second;
}

LogicalResult checkPool(Value pool, ArrayRef<krnl::GetRefOp> all, const Times &times,
                        int64_t alignment, SizeEvaluator &evaluator) {
  SmallVector<krnl::GetRefOp> buffers;
  std::vector<memory::Claim> claims;
  for (krnl::GetRefOp buffer : all) {
    // A model refuses inputs that give a negative size, before it touches the pool.
    if (llvm::any_of(buffer.getDynamicSizes(),
                     [&](Value size) { return evaluator.valueOf(size).value_or(0) < 0; }))
      return success();
    const std::optional<int64_t> offset = evaluator.valueOf(buffer.getOffset());
    const std::optional<int64_t> size = evaluator.bytesOf(buffer);
    if (!offset || !size)
      continue;
    memory::Claim claim{
        .lower = INT64_MAX, .offset = *offset, .size = *size, .alignment = alignment};
    coverUses(buffer, buffer, times, claim);
    buffers.push_back(buffer);
    claims.push_back(claim);
  }
  const int64_t poolBytes = evaluator.bytesOf(pool).value_or(INT64_MAX);
  const std::vector<memory::Violation> violations = memory::checkClaims(claims, poolBytes);
  for (const memory::Violation &violation : violations)
    report(violation, buffers, claims, poolBytes, evaluator);
  return success(violations.empty());
}

LogicalResult checkFunction(func::FuncOp function, int64_t alignment) {
  llvm::MapVector<Value, SmallVector<krnl::GetRefOp>> pools;
  function.walk([&](krnl::GetRefOp buffer) { pools[buffer.getPool()].push_back(buffer); });
  if (pools.empty())
    return success();
  Times times;
  int64_t now = 0;
  recordTimes(function, times, now);
  for (auto [leading, inner] : {std::pair{1, 128}, {1, 1}, {3, 17}, {64, 5}, {2, 1001}}) {
    SizeEvaluator evaluator(function, {.leading = leading, .inner = inner});
    for (const auto &[pool, buffers] : pools)
      if (failed(checkPool(pool, buffers, times, alignment, evaluator)))
        return failure();
    if (evaluator.sizes().empty())
      break;
  }
  return success();
}

} // namespace

LogicalResult checkPools(ModuleOp module, int64_t alignment) {
  bool isSound = true;
  for (auto function : module.getOps<func::FuncOp>())
    isSound &= succeeded(checkFunction(function, alignment));
  return success(isSound);
}

} // namespace stairwell::pooling
