#include "mlir/Dialect/Affine/IR/AffineOps.h"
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
