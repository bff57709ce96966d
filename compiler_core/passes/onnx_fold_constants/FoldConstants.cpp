#include "compiler_core/dialects/Weights.h"
#include "compiler_core/dialects/onnx/ControlOps.h"
#include "compiler_core/dialects/onnx/Functions.h"
#include "compiler_core/dialects/onnx/GeneratorOps.h"
#include "compiler_core/dialects/onnx/Geometry.h"
#include "compiler_core/dialects/onnx/GraphBuilder.h"
#include "compiler_core/dialects/onnx/GraphOps.h"
#include "compiler_core/dialects/onnx/MovementOps.h"
#include "compiler_core/dialects/onnx/SizeForm.h"
#include "compiler_core/passes/onnx_fold_constants/Evaluation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_ONNXFOLDCONSTANTS
#define GEN_PASS_DEF_ONNXFOLDCONSTANTS
#include "compiler_core/passes/onnx_fold_constants/Pass.h.inc"

namespace {

using onnx::Size;

constexpr int64_t largestFoldsInBudget = 16;
/// A fold that adds nothing to its operand still makes a copy, and one weight may have many
/// readers.
constexpr int64_t copiesOfWeights = 4;

int64_t bytesOf(ShapedType type) {
  return type.getNumElements() * elementBytes(type.getElementType());
}

bool changesNothing(Operation *op, onnx::Shapes &shapes) {
  if (!op->hasTrait<onnx::View>() && !isa<onnx::ExpandOp, onnx::PadOp, onnx::SliceOp>(op))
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

/// One sweep in program order, so that each op sees what the folds before it have made known.
class Folder {
public:
  Folder(FunctionOpInterface function, int64_t maxGrowth)
      : shapes(function), maxGrowth(std::clamp<int64_t>(maxGrowth, 0, onnx::largestSize)),
        budget(largestFoldsInBudget * this->maxGrowth),
        room(budget + copiesOfWeights * bytesOfWeights(function)) {}

  LogicalResult foldBlock(Block &block) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      auto choice = dyn_cast<onnx::IfOp>(op);
      if (Block *taken = choice ? onnx::takenBranch(choice, shapes) : nullptr) {
        if (failed(foldBlock(*taken)))
          return failure();
        onnx::inlineBranch(choice, *taken, shapes);
        continue;
      }
      if (failed(shapes.infer(&op)) || failed(foldRegions(&op)))
        return failure();
      shapes.refineTypes(&op);
      if (isa<onnx::ShapeRule>(op) && !isa<onnx::ConstantOp>(op) && op.getNumResults() == 1 &&
          op.getNumRegions() == 0 && shapes.hasRank(op.getResult(0)))
        fold(&op);
    }
    return success();
  }

private:
  LogicalResult foldRegions(Operation *op) {
    if (op->getNumRegions() == 0 || !isa<onnx::ShapeRule>(op) || isa<onnx::FusedOp>(op))
      return success();
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (failed(foldBlock(block)))
          return failure();
    return shapes.infer(op);
  }

  void fold(Operation *op) {
    onnx::GraphBuilder graph(shapes, op);
    Value folded = foldContents(op, graph);
    if (!folded && changesNothing(op, shapes))
      folded = op->getOperand(0);
    if (!folded)
      folded = foldConstants(op, graph);
    if (!folded)
      return;
    llvm::SmallSetVector<Value, 4> operands(op->operand_begin(), op->operand_end());
    graph.replace(op, folded);
    llvm::for_each(operands, [&](Value operand) { releaseIfUnused(operand); });
  }

  Value foldContents(Operation *op, onnx::GraphBuilder &graph) {
    std::optional<ArrayRef<Size>> contents = shapes.contentsOf(op->getResult(0));
    // An empty result is known whatever the operands are, but they must still fit.
    if (contents && contents->empty() && !shapes.requirementsOf(op).empty())
      return {};
    if (!contents ||
        llvm::any_of(*contents, [](Size size) { return onnx::ancestryOf(size).readsElements; }) ||
        (isa<onnx::SizesOp>(op) && !onnx::constantsOf(*contents)))
      return {};
    return graph.sizes(*contents, cast<RankedTensorType>(op->getResult(0).getType()));
  }

  /// The bytes that folding would add; nothing unless the operands can all be read.
  std::optional<int64_t> growthOf(Operation *op, ShapedType type) {
    int64_t elements = type.getNumElements();
    for (Value operand : llvm::SmallSetVector<Value, 4>(op->operand_begin(), op->operand_end())) {
      if (onnx::isAbsent(operand))
        continue;
      ElementsAttr constant = onnx::constantOf(operand);
      if (!constant || elementBytes(constant.getElementType()) > 8)
        return std::nullopt;
      // A splat is written out when it is read.
      bool isSplat = isa<SplatElementsAttr>(constant) && constant.getNumElements() > 1;
      if (isSplat ? bytesOf(constant.getShapedType()) > maxGrowth : !ConstantBytes(constant))
        return std::nullopt;
      elements -= isSplat ? 1 : constant.getNumElements();
    }
    return std::max<int64_t>(elements, 0) * elementBytes(type.getElementType());
  }

  Value foldConstants(Operation *op, onnx::GraphBuilder &graph) {
    auto type = cast<ShapedType>(op->getResult(0).getType());
    if (!type.hasStaticShape() || !shapes.requirementsOf(op).empty())
      return {};
    bool copies = !op->hasTrait<onnx::View>();
    if (copies && bytesOf(type) > room)
      return {};
    std::optional<int64_t> growth = growthOf(op, type);
    ElementsAttr value =
        growth && *growth <= std::min(maxGrowth, budget) ? evaluate(op, shapes) : nullptr;
    if (!value)
      return {};
    budget -= *growth;
    if (isa<DenseResourceElementsAttr>(value) &&
        (copies || holders.contains(constantName(value)))) {
      ++holders[constantName(value)];
      room -= copies ? bytesOf(type) : 0;
    }
    return graph.constant(value);
  }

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

  onnx::Shapes shapes;
  int64_t maxGrowth;
  /// The bytes that folds may still add to their operands, and that their blobs may still take.
  int64_t budget, room;
  /// For each blob that this pass made, the number of constants that refer to it.
  llvm::StringMap<int> holders;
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
