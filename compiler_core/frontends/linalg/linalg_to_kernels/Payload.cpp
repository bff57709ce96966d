#include "compiler_core/frontends/linalg/linalg_to_kernels/Payload.h"

#include "compiler_core/support/ir/ElementTypes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Deeper code could overflow the stack as it is copied.
constexpr size_t mostPayloadOps = 2000;

bool isInside(Value value, Block &body) {
  return body.getParent()->isAncestor(value.getParentRegion());
}

std::optional<arith::AtomicRMWKind> kindOf(Operation *combiner) {
  using enum arith::AtomicRMWKind;
  auto is = [](arith::AtomicRMWKind kind) { return [kind](auto) { return kind; }; };
  return TypeSwitch<Operation *, std::optional<arith::AtomicRMWKind>>(combiner)
      .Case<arith::AddFOp>(is(addf))
      .Case<arith::MulFOp>(is(mulf))
      .Case<arith::MaximumFOp>(is(maximumf))
      .Case<arith::MinimumFOp>(is(minimumf))
      .Case<arith::MaxNumFOp>(is(maxnumf))
      .Case<arith::MinNumFOp>(is(minnumf))
      .Case<arith::AddIOp>(is(addi))
      .Case<arith::MulIOp>(is(muli))
      .Case<arith::MaxSIOp>(is(maxs))
      .Case<arith::MinSIOp>(is(mins))
      .Case<arith::MaxUIOp>(is(maxu))
      .Case<arith::MinUIOp>(is(minu))
      .Case<arith::AndIOp>(is(andi))
      .Case<arith::OrIOp>(is(ori))
      .Default(std::nullopt);
}

/// Whether each loop that is not folded gives exactly one of the indices, and the others are 0.
bool writesEachElementOnce(linalg::LinalgOp op, OpOperand &init) {
  AffineMap map = op.getMatchingIndexingMap(&init);
  for (auto [index, size] : llvm::zip(map.getResults(), op.getShape(&init)))
    if (!kernel::plainDim(index) && (index != 0 || size != 1))
      return false;
  return llvm::all_of(llvm::enumerate(op.getIteratorTypesArray()), [&](auto loop) {
    return llvm::count(map.getResults(), getAffineDimExpr(loop.index(), op.getContext())) ==
           (loop.value() == utils::IteratorType::parallel);
  });
}

} // namespace

bool isKernelElement(Type type) {
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type) ||
         (type.isSignlessInteger() &&
          llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type.getIntOrFloatBitWidth()));
}

const char *obstacleInPayload(Block &body) {
  const char *obstacle = nullptr;
  size_t size = 0;
  body.walk([&](Operation *op) {
    auto isScalar = [&](Type type) {
      return isKernelElement(type) || (type.isIndex() && !isa<scf::IfOp, tensor::ExtractOp>(op));
    };
    if (++size > mostPayloadOps)
      obstacle = "its body is too long";
    else if (!llvm::all_of(op->getResultTypes(), isScalar))
      obstacle = "its body computes more than plain integers and floats";
    else if (isa<tensor::ExtractOp>(op)
                 ? isInside(op->getOperand(0), body)
                 : !isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
                       !op->hasTrait<OpTrait::IsTerminator>() &&
                       !isa<linalg::IndexOp, affine::AffineApplyOp, scf::IfOp>(op))
      obstacle = "its body holds more than arithmetic, branches and reads of tensors";
  });
  return obstacle;
}

Value asFloat(Value value, Type type, ImplicitLocOpBuilder &builder) {
  if (value.getType() == type || !isa<FloatType>(type))
    return value;
  return type.getIntOrFloatBitWidth() > value.getType().getIntOrFloatBitWidth()
             ? builder.createOrFold<arith::ExtFOp>(type, value)
             : arith::TruncFOp::create(builder, type, value);
}

Value Payload::operator()(Value original) {
  if (Value known = copies.lookup(original))
    return known;
  Value made = !isInside(original, body) ? nest.scalar(asScalar(original))
               : isa<BlockArgument>(original)
                   ? argument(cast<BlockArgument>(original).getArgNumber())
                   : build(cast<OpResult>(original));
  return copies[original] = made;
}

Value Payload::index(unsigned loop) {
  return affine::expandAffineExpr(nest, nest.getLoc(), nest.dims[loop],
                                  nest.getBlock()->getArguments(), {});
}

Value Payload::build(OpResult original) {
  Operation *op = original.getOwner();
  auto copyAll = [&](ValueRange values) { return llvm::map_to_vector(values, std::ref(*this)); };
  if (auto loop = dyn_cast<linalg::IndexOp>(op))
    return index(loop.getDim());
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return affine::expandAffineMap(nest, nest.getLoc(), apply.getMap(), copyAll(op->getOperands()))
        ->front();
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    return kernel::GatherOp::create(nest, original.getType(), extract.getTensor(),
                                    copyAll(extract.getIndices()));
  if (auto branch = dyn_cast<scf::IfOp>(op)) {
    unsigned number = original.getResultNumber();
    SmallVector<Value> parts =
        copyAll({branch.getCondition(), branch.thenYield().getOperand(number),
                 branch.elseYield().getOperand(number)});
    return kernel::GuardOp::create(nest, original.getType(), parts[0], parts[1], parts[2]);
  }
  return copy(original);
}

/// Halves are computed in f32 and rounded, which gives the same, and has vector code.
Value Payload::copy(OpResult original) {
  Operation *op = original.getOwner();
  bool onlyMoves = op->getNumOperands() == 0 ||
                   isa<arith::SelectOp, arith::BitcastOp, arith::ExtFOp, arith::TruncFOp>(op);
  IRMapping operands;
  for (Value operand : op->getOperands()) {
    Value own = (*this)(operand);
    operands.map(operand, onlyMoves ? own : asFloat(own, arithmeticType(own.getType()), nest));
  }
  Operation *made = nest.clone(*op, operands);
  made->setLoc(nest.getLoc());
  if (!onlyMoves)
    for (Value result : made->getResults())
      result.setType(arithmeticType(result.getType()));
  // The first try may only have moved a constant to the right.
  SmallVector<Value> folded;
  for (int attempt = 0; attempt < 2 && folded.empty(); ++attempt)
    (void)nest.tryFold(made, folded);
  unsigned number = original.getResultNumber();
  return asFloat(folded.empty() ? made->getResult(number) : folded[number], original.getType(),
                 nest);
}

SetVector<Value> ingredientsOf(Value value, Block &body) {
  SetVector<Value> all;
  all.insert(value);
  for (size_t next = 0; next < all.size(); ++next)
    if (Value part = all[next]; isInside(part, body) && part.getDefiningOp())
      part.getDefiningOp()->walk([&](Operation *op) { all.insert_range(op->getOperands()); });
  return all;
}

std::optional<SmallVector<Accumulation>> accumulationsOf(linalg::LinalgOp op) {
  SmallVector<Accumulation> all;
  for (auto [number, init] : llvm::enumerate(op.getDpsInitsMutable())) {
    if (op->getNumResults() > 0 && op->getResult(number).use_empty())
      continue;
    Operation *combiner = op.getBlock()->getTerminator()->getOperand(number).getDefiningOp();
    std::optional<arith::AtomicRMWKind> kind = combiner ? kindOf(combiner) : std::nullopt;
    Value accumulator = op.getMatchingBlockArgument(&init);
    if (!kind || !llvm::is_contained(combiner->getOperands(), accumulator))
      return std::nullopt;
    Value term = combiner->getOperand(combiner->getOperand(0) == accumulator);
    SetVector<Value> ingredients = ingredientsOf(term, *op.getBlock());
    if (llvm::any_of(op.getRegionOutputArgs(),
                     [&](Value each) { return ingredients.contains(each); }))
      return std::nullopt;
    all.push_back({&init, *kind, term});
  }
  return all;
}

const char *obstacleToKernel(linalg::LinalgOp op) {
  if (op->getParentOfType<scf::ForallOp>() || op->getParentOfType<scf::ParallelOp>() ||
      op->getParentOfType<linalg::LinalgOp>())
    return "it is inside a parallel loop";
  for (OpOperand &operand : op->getOpOperands()) {
    Type type = operand.get().getType();
    auto tensor = dyn_cast<RankedTensorType>(type);
    auto buffer = dyn_cast<MemRefType>(type);
    if (!isKernelElement(getElementTypeOrSelf(type)) ||
        (isa<ShapedType>(type) && !tensor && !buffer))
      return "its elements are not plain integers or floats";
    if ((tensor && tensor.getEncoding()) ||
        (buffer && (!buffer.getLayout().isIdentity() || buffer.getMemorySpace())))
      return "an operand is not a dense array";
    if (llvm::is_contained(op.getShape(&operand), 0))
      return "an operand is empty";
    for (AffineExpr index : op.getMatchingIndexingMap(&operand).getResults())
      if (!index.isPureAffine() || op.getMatchingIndexingMap(&operand).getNumSymbols() > 0 ||
          (op.hasDynamicShape() && !llvm::all_of(llvm::seq(op.getNumLoops()), [&](unsigned dim) {
             return kernel::strideOf(index, dim).has_value();
           })))
        return "it has dynamic sizes, and an index that is not linear";
  }
  if (op.getNumDpsInits() == 0 || !llvm::all_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
        return writesEachElementOnce(op, init);
      }))
    return "it does not write each element of its results once";
  if (const char *obstacle = obstacleInPayload(*op.getBlock()))
    return obstacle;
  if (op.getNumReductionLoops() > 0 && !accumulationsOf(op))
    return "it folds with more than a sum, a product, a maximum or a minimum";
  return nullptr;
}

} // namespace stairwell
