#include "compiler_core/frontends/onnx/ir/ControlOps.h"
#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/frontends/onnx/ir/GeneratorOps.h"
#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/GraphOps.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/to_kernel/Kernels.h"
#include "compiler_core/frontends/onnx/transforms/fold_constants/Evaluation.h"
#include "compiler_core/sizes/SizeForm.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_ONNXFOLDCONSTANTS
#define GEN_PASS_DEF_ONNXFOLDCONSTANTS
#include "compiler_core/frontends/onnx/transforms/fold_constants/Pass.h.inc"

namespace {

constexpr int64_t largestFoldsInBudget = 16;
/// A fold that adds nothing to its operand still makes a copy, and one weight may have many
/// readers.
constexpr int64_t copiesOfWeights = 4;

int64_t bytesOf(ShapedType type) {
  return type.getNumElements() * elementBytes(type.getElementType());
}

bool changesNothing(Operation *op, onnx::Shapes &shapes) {
  if (!op->hasTrait<TensorView>() && !isa<onnx::ExpandOp, onnx::PadOp, onnx::SliceOp>(op))
    return false;
  if (!shapes.requirementsOf(op).empty() ||
      shapes.shapeOf(op->getResult(0)) != shapes.shapeOf(op->getOperand(0)))
    return false;
  if (isa<onnx::SliceOp>(op))
    return llvm::all_of(onnx::sliceOf(op, shapes),
                        [](const onnx::SliceAxis &axis) { return axis.step == 1; });
  if (isa<onnx::PadOp>(op))
    return llvm::all_of(onnx::paddingOf(op, shapes),
                        [](const onnx::PadAxis &axis) { return axis.before == 0; });
  return true;
}

int64_t bytesOfWeights(FunctionOpInterface function) {
  DenseSet<Attribute> seen;
  int64_t bytes = 0;
  function.walk([&](onnx::ConstantOp op) {
    if (!isa<SplatElementsAttr>(op.getValue()) && seen.insert(op.getValue()).second)
      bytes += bytesOf(op.getValue().getShapedType());
  });
  return bytes;
}

using onnx::GraphBuilder;
using onnx::GraphPattern;

struct FoldKnownContents : GraphPattern<> {
  using GraphPattern::GraphPattern;

  Value rewrite(Operation *op, GraphBuilder &graph) const override {
    std::optional<ArrayRef<Size>> contents = shapes.contentsOf(op->getResult(0));
    // An empty result is known whatever the operands are, but they must still fit.
    if (contents && contents->empty() && !shapes.requirementsOf(op).empty())
      return {};
    if (!contents || isa<onnx::ConstantOp>(op) ||
        llvm::any_of(*contents, [](Size size) { return ancestryOf(size).readsElements; }) ||
        (isa<onnx::SizesOp>(op) && !constantsOf(*contents)))
      return {};
    return graph.sizes(*contents, cast<RankedTensorType>(op->getResult(0).getType()));
  }
};

struct RemoveIdentity : GraphPattern<> {
  using GraphPattern::GraphPattern;

  Value rewrite(Operation *op, GraphBuilder &) const override {
    return changesNothing(op, shapes) ? op->getOperand(0) : nullptr;
  }
};

/// How many bytes the folds of one function may still make.
struct Allowance {
  Allowance(FunctionOpInterface function, int64_t limit)
      : maxGrowth(std::clamp<int64_t>(limit, 0, largestSize)),
        budget(largestFoldsInBudget * maxGrowth),
        room(budget + copiesOfWeights * bytesOfWeights(function)) {}

  /// Frees the steps of a chain of folds as it goes. The model's own weights are left alone.
  void releaseIfUnused(Value operand) {
    auto blob = dyn_cast_if_present<DenseResourceElementsAttr>(onnx::constantOf(operand));
    if (!blob || !operand.use_empty())
      return;
    auto held = holders.find(constantName(blob));
    if (held == holders.end())
      return;
    operand.getDefiningOp()->erase();
    if (--held->second == 0) {
      blob.getRawHandle().getResource()->setBlob(AsmResourceBlob());
      room += bytesOf(blob.getType());
    }
  }

  int64_t maxGrowth;
  /// The bytes that folds may still add to their operands, and that their blobs may still take.
  int64_t budget, room;
  /// For each blob that this pass made, the number of constants that refer to it.
  llvm::StringMap<int> holders;
};

class FoldConstantOperands : public GraphPattern<> {
public:
  FoldConstantOperands(onnx::GraphRewrite &driver, Allowance &left)
      : GraphPattern(driver), left(left) {}

  Value rewrite(Operation *op, GraphBuilder &graph) const override {
    auto type = cast<ShapedType>(op->getResult(0).getType());
    if (isa<onnx::ConstantOp>(op) || !type.hasStaticShape() || !shapes.requirementsOf(op).empty())
      return {};
    std::optional<int64_t> growth = growthOf(op, type);
    if (!growth || onnx::isLeftForPacking(op, shapes))
      return {};
    bool copies = !op->hasTrait<TensorView>();
    if ((copies && bytesOf(type) > left.room) || *growth > std::min(left.maxGrowth, left.budget)) {
      (void)decline(
          op, "folding",
          "it is computed at run time, since its {0} bytes are past the limit for constants",
          bytesOf(type));
      return {};
    }
    ElementsAttr value = evaluate(op, shapes);
    if (!value)
      return {};
    left.budget -= *growth;
    ElementsAttr first = op->getNumOperands() ? onnx::constantOf(op->getOperand(0)) : nullptr;
    copies &= !first || constantName(first) != constantName(value);
    if (isa<DenseResourceElementsAttr>(value) &&
        (copies || left.holders.contains(constantName(value)))) {
      ++left.holders[constantName(value)];
      left.room -= copies ? bytesOf(type) : 0;
    }
    return graph.constant(value);
  }

private:
  /// The bytes that folding would add; nothing unless the operands can all be read.
  std::optional<int64_t> growthOf(Operation *op, ShapedType type) const {
    int64_t elements = type.getNumElements();
    for (Value operand : llvm::SmallSetVector<Value, 4>(op->operand_begin(), op->operand_end())) {
      if (onnx::isAbsent(operand))
        continue;
      ElementsAttr constant = onnx::constantOf(operand);
      if (!constant || elementBytes(constant.getElementType()) > 8)
        return std::nullopt;
      // A splat is written out when it is read.
      bool isSplat = isa<SplatElementsAttr>(constant) && constant.getNumElements() > 1;
      if (isSplat ? bytesOf(constant.getShapedType()) > left.maxGrowth : !ConstantBytes(constant))
        return std::nullopt;
      elements -= isSplat ? 1 : constant.getNumElements();
    }
    return std::max<int64_t>(elements, 0) * elementBytes(type.getElementType());
  }

  Allowance &left;
};

/// One sweep in program order, so that each op sees what the folds before it have made known.
class Folder {
public:
  Folder(FunctionOpInterface function, int64_t maxGrowth)
      : shapes(function), allowance(function, maxGrowth), patterns(function, shapes) {
    patterns.add<onnx::InlineTakenBranch, FoldKnownContents, RemoveIdentity>()
        .add<FoldConstantOperands>(allowance);
  }

  LogicalResult foldBlock(Block &block) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      auto choice = dyn_cast<onnx::IfOp>(op);
      if (Block *taken = choice ? onnx::takenBranch(choice, shapes) : nullptr) {
        if (failed(foldBlock(*taken)) || failed(patterns.applyTo(choice)))
          return failure();
        continue;
      }
      if (failed(shapes.infer(&op)) || failed(foldRegions(&op)))
        return failure();
      shapes.refineTypes(&op);
      llvm::SmallSetVector<Value, 4> operands(op.operand_begin(), op.operand_end());
      FailureOr<bool> isFolded = patterns.applyTo(&op);
      if (failed(isFolded))
        return failure();
      if (*isFolded)
        llvm::for_each(operands, [&](Value operand) { allowance.releaseIfUnused(operand); });
    }
    return success();
  }

private:
  LogicalResult foldRegions(Operation *op) {
    if (op->getNumRegions() == 0 || !isa<onnx::ShapeRule>(op))
      return success();
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (failed(foldBlock(block)))
          return failure();
    return shapes.infer(op);
  }

  onnx::Shapes shapes;
  Allowance allowance;
  onnx::GraphRewrite patterns;
};

struct FoldConstantsPass : impl::OnnxFoldConstantsBase<FoldConstantsPass> {
  using OnnxFoldConstantsBase::OnnxFoldConstantsBase;

  void runOnOperation() override {
    for (FunctionOpInterface function : onnx::functionsIn(getOperation())) {
      if (failed(Folder(function, maxGrowth).foldBlock(function.front())))
        return signalPassFailure();
      onnx::eraseUnusedOps(function);
      onnx::updateResultTypes(function);
    }
  }
};

} // namespace
} // namespace stairwell
