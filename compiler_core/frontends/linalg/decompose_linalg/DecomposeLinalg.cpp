#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Pass/Pass.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_DECOMPOSELINALG
#define GEN_PASS_DEF_DECOMPOSELINALG
#include "compiler_core/frontends/linalg/decompose_linalg/Pass.h.inc"

namespace {

/// MLIR decomposes a softmax only on tensors.
linalg::SoftmaxOp restateOnTensors(linalg::SoftmaxOp softmax, RewriterBase &rewriter) {
  Location loc = softmax.getLoc();
  Value input = bufferization::ToTensorOp::create(
      rewriter, loc, memref::getTensorTypeFromMemRefType(softmax.getInput().getType()),
      softmax.getInput(), /*restrict=*/true);
  Value empty = tensor::EmptyOp::create(rewriter, loc, tensor::getMixedSizes(rewriter, loc, input),
                                        getElementTypeOrSelf(input));
  auto restated = linalg::SoftmaxOp::create(rewriter, loc, empty.getType(), input, empty,
                                            softmax.getDimension());
  bufferization::MaterializeInDestinationOp::create(rewriter, loc, Type(), restated->getResult(0),
                                                    softmax.getOutput(), /*restrict=*/false,
                                                    /*writable=*/true);
  rewriter.eraseOp(softmax);
  return restated;
}

void decompose(linalg::SoftmaxOp softmax, RewriterBase &rewriter) {
  if (softmax.hasPureBufferSemantics())
    softmax = restateOnTensors(softmax, rewriter);
  if (!softmax.hasPureTensorSemantics())
    return;
  FailureOr<SmallVector<Value>> results = softmax.decomposeOperation(rewriter);
  if (succeeded(results))
    rewriter.replaceOp(softmax, *results);
}

/// A loop's counter, or a comparison in a sort, then needs no buffer.
void scalarize(linalg::LinalgOp op, RewriterBase &rewriter) {
  if (op.getNumLoops() > 0 || !op.hasPureTensorSemantics() ||
      llvm::any_of(op->getOpOperands(),
                   [&](OpOperand &operand) { return op.getRank(&operand) > 0; }))
    return;
  IRMapping copies;
  for (auto [operand, argument] : llvm::zip(op->getOperands(), op.getBlock()->getArguments()))
    if (!argument.use_empty())
      copies.map(argument,
                 isa<TensorType>(operand.getType())
                     ? rewriter.createOrFold<tensor::ExtractOp>(op.getLoc(), operand, ValueRange())
                     : operand);
  for (Operation &member : op.getBlock()->without_terminator())
    rewriter.clone(member, copies);
  SmallVector<Value> results;
  for (auto [type, value] :
       llvm::zip(op->getResultTypes(), op.getBlock()->getTerminator()->getOperands()))
    results.push_back(
        tensor::FromElementsOp::create(rewriter, op.getLoc(), type, copies.lookupOrDefault(value)));
  rewriter.replaceOp(op, results);
}

/// A linalg.generic whose every element is `element` of its indices.
void replaceByGeneric(Operation *op, ArrayRef<OpFoldResult> sizes, RewriterBase &rewriter,
                      function_ref<Value(OpBuilder &, ValueRange)> element) {
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  Value empty = tensor::EmptyOp::create(rewriter, op->getLoc(), sizes, type.getElementType());
  auto generic = linalg::GenericOp::create(
      rewriter, op->getLoc(), empty.getType(), ValueRange(), empty,
      rewriter.getMultiDimIdentityMap(sizes.size()),
      SmallVector(sizes.size(), utils::IteratorType::parallel),
      [&](OpBuilder &body, Location loc, ValueRange) {
        auto indices = llvm::map_to_vector(llvm::seq(sizes.size()), [&](size_t axis) -> Value {
          return linalg::IndexOp::create(body, loc, axis);
        });
        linalg::YieldOp::create(body, loc, element(body, indices));
      });
  rewriter.replaceOp(
      op, rewriter.createOrFold<tensor::CastOp>(op->getLoc(), type, generic.getResult(0)));
}

void decompose(tensor::GenerateOp op, RewriterBase &rewriter) {
  replaceByGeneric(
      op, getMixedValues(op.getType().getShape(), op.getDynamicExtents(), op.getContext()),
      rewriter, [&](OpBuilder &body, ValueRange indices) {
        IRMapping copies;
        copies.map(op.getBody().getArguments(), indices);
        for (Operation &member : op.getBody().front().without_terminator())
          body.clone(member, copies);
        return copies.lookupOrDefault(op.getBody().front().getTerminator()->getOperand(0));
      });
}

/// An index out of range, which the op leaves undefined, is the nearest one.
void decompose(tensor::GatherOp op, RewriterBase &rewriter) {
  Location loc = op.getLoc();
  ArrayRef<int64_t> gathered = op.getGatherDims();
  SmallVector<OpFoldResult> sizes = tensor::getMixedSizes(rewriter, loc, op.getIndices());
  SmallVector<OpFoldResult> whole = tensor::getMixedSizes(rewriter, loc, op.getSource());
  sizes.pop_back();
  const size_t leading = sizes.size();
  const bool keepsAxes = std::cmp_equal(op.getResultType().getRank(), leading + whole.size());
  for (auto [axis, size] : llvm::enumerate(whole))
    if (keepsAxes || !llvm::is_contained(gathered, axis))
      sizes.push_back(llvm::is_contained(gathered, axis) ? rewriter.getIndexAttr(1) : size);
  replaceByGeneric(op, sizes, rewriter, [&](OpBuilder &body, ValueRange at) {
    auto index = [&](int64_t value) -> Value {
      return arith::ConstantIndexOp::create(body, loc, value);
    };
    SmallVector<Value> from;
    for (size_t next = leading; auto [axis, size] : llvm::enumerate(whole)) {
      const int64_t *coordinate = llvm::find(gathered, axis);
      if (coordinate == gathered.end()) {
        from.push_back(at[next++]);
        continue;
      }
      next += keepsAxes;
      SmallVector<Value> place(at.take_front(leading));
      place.push_back(index(coordinate - gathered.begin()));
      Value given = getValueOrCreateCastToIndexLike(
          body, loc, body.getIndexType(),
          tensor::ExtractOp::create(body, loc, op.getIndices(), place));
      Value last = arith::SubIOp::create(
          body, loc, getValueOrCreateConstantIndexOp(body, loc, size), index(1));
      given = arith::MinSIOp::create(body, loc, given, last);
      from.push_back(arith::MaxSIOp::create(body, loc, given, index(0)));
    }
    return tensor::ExtractOp::create(body, loc, op.getSource(), from);
  });
}

bool cannotBeBufferized(Operation *op) {
  return !isa<bufferization::BufferizableOpInterface>(op) &&
         (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>) ||
          llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>));
}

struct DecomposeLinalg : impl::DecomposeLinalgBase<DecomposeLinalg> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation().walk([&](Operation *op) {
      rewriter.setInsertionPoint(op);
      TypeSwitch<Operation *>(op)
          .Case([&](linalg::SoftmaxOp softmax) { decompose(softmax, rewriter); })
          .Case<tensor::GatherOp, tensor::GenerateOp>(
              [&](auto whole) { decompose(whole, rewriter); })
          .Case([&](linalg::LinalgOp structured) { scalarize(structured, rewriter); })
          .Case([&](linalg::PackOp pack) { (void)linalg::lowerPack(rewriter, pack); })
          .Case([&](linalg::UnPackOp unpack) {
            if (ShapedType::isStaticShape(unpack.getStaticInnerTiles()))
              (void)linalg::lowerUnPack(rewriter, unpack);
          });
    });

    getOperation().walk([&](Operation *op) {
      if (!cannotBeBufferized(op))
        return WalkResult::advance();
      emitError(op->getLoc()) << "'" << op->getName() << "' has no lowering to buffers";
      signalPassFailure();
      return WalkResult::interrupt();
    });
  }
};

} // namespace
} // namespace stairwell
