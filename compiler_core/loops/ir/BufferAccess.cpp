#include "compiler_core/loops/ir/BufferAccess.h"

#include "compiler_core/loops/ir/KrnlOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace stairwell::krnl {
namespace {

using Stride = std::optional<int64_t>;

/// Differentiates index arithmetic by one loop's variable.
class Strides {
public:
  explicit Strides(Value counter) : counter(cast<BlockArgument>(counter)) {}

  Stride of(AffineExpr expr, unsigned dimCount, ValueRange operands) {
    if (isa<AffineConstantExpr>(expr))
      return 0;
    if (auto dim = dyn_cast<AffineDimExpr>(expr))
      return of(operands[dim.getPosition()]);
    if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
      return of(operands[dimCount + symbol.getPosition()]);
    auto binary = cast<AffineBinaryOpExpr>(expr);
    Stride left = of(binary.getLHS(), dimCount, operands);
    Stride right = of(binary.getRHS(), dimCount, operands);
    if (!left || !right)
      return std::nullopt;
    if (expr.getKind() == AffineExprKind::Add)
      return *left + *right;
    auto factor = dyn_cast<AffineConstantExpr>(binary.getRHS());
    if (factor && expr.getKind() == AffineExprKind::Mul)
      return *left * factor.getValue();
    return left == 0 && right == 0 ? Stride(0) : std::nullopt;
  }

private:
  Stride of(Value value) {
    if (value == counter)
      return 1;
    if (!counter.getParentRegion()->isAncestor(value.getParentRegion()))
      return 0;
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      bool isOuterLoop = argument.getOwner() == counter.getOwner() &&
                         argument.getArgNumber() < counter.getArgNumber();
      return isOuterLoop ? Stride(0) : std::nullopt;
    }
    if (auto found = known.find(value); found != known.end())
      return found->second;
    Stride stride = ofResult(value.getDefiningOp());
    return known[value] = stride;
  }

  Stride ofResult(Operation *op) {
    if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
      return of(apply.getMap().getResult(0), apply.getMap().getNumDims(), op->getOperands());
    if (isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op)) {
      auto operand = [&](unsigned position) {
        std::optional<int64_t> constant = getConstantIntValue(op->getOperand(position));
        return constant ? getAffineConstantExpr(*constant, op->getContext())
                        : getAffineSymbolExpr(position, op->getContext());
      };
      AffineExpr expr = isa<arith::AddIOp>(op)   ? operand(0) + operand(1)
                        : isa<arith::SubIOp>(op) ? operand(0) - operand(1)
                                                 : operand(0) * operand(1);
      return of(expr, 0, op->getOperands());
    }
    bool isFixed = op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
                   llvm::all_of(op->getOperands(), [&](Value value) { return of(value) == 0; });
    return isFixed ? Stride(0) : std::nullopt;
  }

  BlockArgument counter;
  DenseMap<Value, Stride> known;
};

} // namespace

bool BufferAccess::hasSameIndex(const BufferAccess &other, unsigned dim) const {
  auto operandAt = [dim](const BufferAccess &access) -> Value {
    AffineExpr index = access.map.getResult(dim);
    if (auto variable = dyn_cast<AffineDimExpr>(index))
      return access.operands[variable.getPosition()];
    if (auto symbol = dyn_cast<AffineSymbolExpr>(index))
      return access.operands[access.map.getNumDims() + symbol.getPosition()];
    return nullptr;
  };
  if (operandAt(*this) && operandAt(other))
    return isEqualConstantIntOrValue(operandAt(*this), operandAt(other));
  return map.getResult(dim) == other.map.getResult(dim) &&
         map.getNumDims() == other.map.getNumDims() && operands == other.operands;
}

std::optional<int64_t> BufferAccess::stride(unsigned dim, Value counter) const {
  return Strides(counter).of(map.getResult(dim), map.getNumDims(), operands);
}

SmallVector<BufferAccess> accessesIn(Operation *op) {
  SmallVector<BufferAccess> accesses;
  auto identity = [&](ValueRange indices) {
    return AffineMap::getMultiDimIdentityMap(indices.size(), op->getContext());
  };
  op->walk([&](Operation *inner) {
    TypeSwitch<Operation *>(inner)
        .Case([&](affine::AffineLoadOp load) {
          accesses.push_back(
              {load, load.getMemRef(), load, false, load.getMap(), load.getMapOperands()});
        })
        .Case([&](affine::AffineStoreOp store) {
          accesses.push_back({store, store.getMemRef(), store.getValue(), true, store.getMap(),
                              store.getMapOperands()});
        })
        .Case([&](memref::LoadOp load) {
          accesses.push_back({load, load.getMemref(), load, false, identity(load.getIndices()),
                              load.getIndices()});
        })
        .Case([&](vector::LoadOp load) {
          accesses.push_back(
              {load, load.getBase(), load, false, identity(load.getIndices()), load.getIndices()});
        })
        .Case([&](vector::StoreOp store) {
          accesses.push_back({store, store.getBase(), store.getValueToStore(), true,
                              identity(store.getIndices()), store.getIndices()});
        })
        .Case([&](memref::StoreOp store) {
          accesses.push_back({store, store.getMemref(), store.getValue(), true,
                              identity(store.getIndices()), store.getIndices()});
        });
  });
  return accesses;
}

Value underlyingBuffer(Value buffer) {
  auto view = buffer.getDefiningOp<ViewLikeOpInterface>();
  return view && !isa<GetRefOp>(view) ? underlyingBuffer(view.getViewSource()) : buffer;
}

OpFoldResult definedSize(Value buffer, int64_t axis) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type || axis < 0 || axis >= type.getRank())
    return {};
  if (!type.isDynamicDim(axis))
    return IntegerAttr::get(IndexType::get(type.getContext()), type.getDimSize(axis));
  if (!buffer.getDefiningOp())
    return {};
  return TypeSwitch<Operation *, OpFoldResult>(buffer.getDefiningOp())
      .Case<memref::AllocOp, GetRefOp, ViewOp>(
          [&](auto op) { return Value(op.getDynamicSizes()[type.getDynamicDimIndex(axis)]); })
      .Case([&](memref::CastOp op) { return definedSize(op.getSource(), axis); })
      .Default([](Operation *) { return OpFoldResult(); });
}

bool iterationsAreIndependent(ArrayRef<BufferAccess> accesses, Value counter) {
  return llvm::all_of(accesses, [&](const BufferAccess &store) {
    // A vector reaches beyond its indices.
    if (isa<VectorType>(store.element.getType()))
      return false;
    if (!store.writes)
      return true;
    // Each iteration keeps to a slice of its own in this dimension.
    auto separates = [&](unsigned dim) {
      return store.stride(dim, counter).value_or(0) != 0 &&
             llvm::all_of(accesses, [&](const BufferAccess &other) {
               return other.buffer == store.buffer
                          ? other.hasSameIndex(store, dim)
                          : underlyingBuffer(other.buffer) != underlyingBuffer(store.buffer);
             });
    };
    return llvm::any_of(llvm::seq(store.rank()), separates);
  });
}

} // namespace stairwell::krnl
