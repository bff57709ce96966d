#include "compiler_core/frontends/stablehlo/Attributes.h"
#include "compiler_core/frontends/stablehlo/Converter.h"
#include "compiler_core/frontends/stablehlo/lower_rest/Lowerings.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_STABLEHLOLOWERREST
#define GEN_PASS_DEF_STABLEHLOLOWERREST
#include "compiler_core/frontends/stablehlo/lower_rest/Pass.h.inc"

namespace {

using namespace stablehlo;

struct Lowering {
  StringLiteral op, name;
  Values (*lower)(Operation *, Code &);
  bool takesAnySizes = false;
};

constexpr Lowering lowerings[] = {
    {"stablehlo.while", "LowerWhile", lowerWhile, true},
    {"stablehlo.if", "LowerIf", lowerIf, true},
    {"stablehlo.case", "LowerCase", lowerCase, true},
    {"stablehlo.reduce_window", "LowerScan", lowerScan},
    {"stablehlo.scatter", "LowerScatter", lowerScatter},
    {"stablehlo.select_and_scatter", "LowerSelectAndScatter", lowerSelectAndScatter},
    {"stablehlo.sort", "LowerSort", lowerSort},
    {"chlo.top_k", "LowerTopK", lowerTopK},
    {"stablehlo.fft", "LowerFft", lowerFft}};

bool isStatic(Type type) {
  return isa<RankedTensorType>(type) && cast<ShapedType>(type).hasStaticShape();
}

LogicalResult lower(Operation *op) {
  const Lowering *lowering =
      std::ranges::find(lowerings, op->getName().getStringRef(), &Lowering::op);
  if (lowering == std::end(lowerings) ||
      (lowering->lower == lowerScan && !op->hasAttr(scanAxisAttrName)))
    return emitError(op->getLoc()) << "'" << op->getName() << "' needs stablehlo-to-linalg first";
  if (!lowering->takesAnySizes && !(llvm::all_of(op->getOperandTypes(), isStatic) &&
                                    llvm::all_of(op->getResultTypes(), isStatic)))
    return emitError(op->getLoc()) << "'" << op->getName() << "' needs static sizes";
  RewriteStep step(lowering->name, op);
  Code code(op->getLoc(), op);
  IRRewriter(op).replaceOp(op, lowering->lower(op, code));
  return success();
}

struct StablehloLowerRestPass : impl::StablehloLowerRestBase<StablehloLowerRestPass> {
  void runOnOperation() override {
    auto visit = [](Operation *op) -> WalkResult {
      return isStablehlo(op) && op->getNumResults() + op->getNumRegions() > 0 ? lower(op)
                                                                              : success();
    };
    if (getOperation().walk(visit).wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
