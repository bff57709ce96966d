#include "compiler_core/frontends/legacy/released/Migration.h"

#include "compiler_core/frontends/legacy/released/ReleasedOps.h"
#include "compiler_core/frontends/onnx/ir/ChannelsLastOps.h"
#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/frontends/onnx/to_kernel/KernelDraft.h"
#include "compiler_core/kernel/schedule/Scheduler.h"
#include "compiler_core/kernel/transforms/fusion/Fusion.h"
#include "compiler_core/loops/ir/ContractionOps.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {
namespace {

using kernel::Indices;

constexpr float releasedPoints[] = {1, 2};
constexpr int64_t mostTileRows = 64;

/// The product of a packed op, with the tile that it had.
template <typename Op>
Value multiplyPanels(Op op, const ProductIndices &at, StringRef words, StringRef label,
                     KernelDraft &draft, ArrayRef<int64_t> depthSizes = {}) {
  int64_t width = draft.shapes.shapeOf(op.getPanels()).back().extent();
  AffineExpr step = at.depth.front();
  for (auto [index, size] : llvm::drop_begin(llvm::zip(at.depth, depthSizes), !depthSizes.empty()))
    step = step * size + index;
  Indices inPanels = at.batch;
  inPanels.append({at.column.floorDiv(width), step, at.column % width});
  Value sum = at.multiply(draft, op->getOperand(0), draft.load(op.getPanels(), inPanels), words);
  Value result = draft.give(sum, at.result, {}, label);

  kernel::Formula formula(result.getDefiningOp<kernel::FormulaOp>());
  kernel::RegisterTile tile{std::clamp<int64_t>(op.getTileRows(), 1, mostTileRows), width};
  if (auto product = llvm::expectedToOptional(kernel::Product::of(formula)))
    if (auto schedule = scheduleProduct(*product, formula, krnl::Target::of(op), tile))
      formula.op.setScheduleAttr(schedule->toAttr(op.getContext()));
  return result;
}

struct MigratePackedMatMul : KernelPattern<PackedMatMulOp> {
  using KernelPattern::KernelPattern;

  Value draw(PackedMatMulOp op, KernelDraft &draft) const override {
    ArrayRef<Size> left = shapes.shapeOf(op.getA());
    auto at = ProductIndices::ofMatrices(draft, left, shapes.shapeOf(op.getPanels()).drop_back(3),
                                         left.back(), shapes.shapeOf(op.getOutput()));
    return multiplyPanels(op, at, op.getBytes() ? kernel::byteWords : StringLiteral(""), "MatMul",
                          draft);
  }
};

struct MigratePackedConv : KernelPattern<PackedConvOp> {
  using KernelPattern::KernelPattern;

  Value draw(PackedConvOp op, KernelDraft &draft) const override {
    ArrayRef<Size> panels = shapes.shapeOf(op.getPanels());
    SmallVector<int64_t> depth = integersAttribute(op, "kernel_shape");
    depth.push_back(panels[2].extent() / llvm::product_of(depth));
    auto at = ProductIndices::ofConvolution(draft, *channelsLastWindowOf(op, shapes),
                                            panels[0].extent(), depth.back());
    return multiplyPanels(op, at, "", "Conv", draft, depth);
  }
};

struct MigratePackColumns : KernelPattern<PackColumnsOp> {
  using KernelPattern::KernelPattern;

  Value draw(PackColumnsOp op, KernelDraft &draft) const override {
    Indices at = draft.axesFor(shapes.shapeOf(op.getOutput()));
    AffineExpr column = at.end()[-3] * op.getWidth() + at.back();
    Indices from(at.begin(), at.end() - 3);
    from.append({at.end()[-2], column});
    Value element = draft.element(op.getInput(), from);
    return draft.give(
        draft.within({{column}, {draft.extentOf(shapes.shapeOf(op.getInput()).back())}}, element),
        at);
  }
};

/// A transform keeps all its dimensions.
Indices allDimsOf(KernelDraft &draft) {
  return llvm::map_to_vector<4>(draft.shapes.shapeOf(draft.op->getResult(0)),
                                [&](Size size) { return draft.addDim(draft.extentOf(size)); });
}

struct MigrateWinogradInput : KernelPattern<WinogradInputOp> {
  using KernelPattern::KernelPattern;

  Value draw(WinogradInputOp op, KernelDraft &draft) const override {
    Indices at = allDimsOf(draft);
    SmallVector<int64_t> pads = integersAttribute(op, "pads");
    return draft.give(kernel::WinogradInputOp::create(draft, draft.getF32Type(), op.getX(),
                                                      draft.dimensions(at), op.getTile(),
                                                      releasedPoints, ArrayRef(pads).take_front(2)),
                      at);
  }
};

struct MigrateWinogradOutput : KernelPattern<WinogradOutputOp> {
  using KernelPattern::KernelPattern;

  Value draw(WinogradOutputOp op, KernelDraft &draft) const override {
    Indices at = allDimsOf(draft);
    return draft.give(kernel::WinogradOutputOp::create(draft, draft.getF32Type(), op.getTiles(),
                                                       draft.dimensions(at), op.getTile(),
                                                       releasedPoints, {0, 0}, ValueRange()),
                      at);
  }
};

bool isReleased(Operation *op) {
  return isa<FusedOp, PackColumnsOp, PackedConvOp, PackedMatMulOp, WinogradInputOp,
             WinogradOutputOp>(op);
}

/// The ops of each group become formulas, which are fused where they stand; then the group goes.
LogicalResult migrateGraph(FunctionOpInterface function) {
  Shapes shapes(function);
  if (failed(shapes.inferBlock(function.front())))
    return failure();
  shapes.refineTypes(function);
  updateResultTypes(function);
  auto isInKernel = [](Operation *op, Shapes &) {
    return isReleased(op) || isa<FusedOp>(op->getParentOp());
  };
  KernelMaking making(function, isInKernel);
  GraphRewrite rewrite(function, shapes);
  rewrite.add<MigratePackedMatMul, MigratePackedConv, MigratePackColumns, MigrateWinogradInput,
              MigrateWinogradOutput>(making);
  addPointwisePatterns(rewrite, making);
  addFoldPatterns(rewrite, making);
  if (failed(rewrite.applyInOrder()))
    return failure();

  IRRewriter rewriter(function.getContext());
  kernel::Scheduler scheduler(function->getParentOp());
  function.walk([&](FusedOp group) {
    kernel::fuseKernels(group, [](Operation *) { return kernel::Role::Neither; });
    // A group had no schedule, and a pipeline that follows it may choose none.
    for (kernel::FormulaOp formula : kernel::formulasIn(group))
      if (!formula.getScheduleAttr())
        (void)scheduler.schedule(formula);
    Operation *yield = group.getBody().front().getTerminator();
    rewriter.inlineBlockBefore(yield->getBlock(), group);
    rewriter.replaceOp(group, yield->getOperands());
    rewriter.eraseOp(yield);
  });
  for (kernel::FormulaOp formula : kernel::formulasIn(function))
    if (!formula.getScheduleAttr() && kernel::Formula(formula).winograd)
      (void)scheduler.schedule(formula);
  return success();
}

int64_t productOf(ValueRange sizes) {
  uint64_t product = 1;
  for (Value size : sizes) {
    if (!getConstantIntValue(size))
      return ShapedType::kDynamic;
    product = llvm::SaturatingMultiply<uint64_t>(product, *getConstantIntValue(size));
  }
  return std::min<uint64_t>(product, INT64_MAX / 2);
}

/// Where its microkernel is named now, it had the flag `bytes`.
LogicalResult migrateContraction(krnl::ContractOp op) {
  bool hasBytes = op->removeDiscardableAttr("bytes") || op.getConfigAttr();
  Type type = op.getLhs().getType().getElementType();
  const auto *microkernel = llvm::find_if(kernel::Microkernel::all(), [&](const auto &own) {
    return own.takesWords == hasBytes && own.left(op.getContext()) == type &&
           own.right(op.getContext()) == op.getRhs().getType().getElementType();
  });
  if (microkernel == kernel::Microkernel::all().end())
    return op.emitOpError("has no microkernel for the types of its operands");
  kernel::Schedule schedule = kernel::orderTiles(
      {productOf(op.getBatch()), productOf(op.getRows()), productOf(op.getColumns()),
       productOf(op.getDepth()), productOf(op.getDepth().back()), elementBytes(type),
       elementBytes(type)},
      {static_cast<int64_t>(op.getTileRows()), op.getPanelWidth()}, krnl::Target::of(op));
  schedule.microkernel = microkernel->name;
  schedule.tile.clear();
  op.setConfigAttr(schedule.toAttr(op.getContext()));
  return success();
}

} // namespace

LogicalResult migrateReleasedKernels(ModuleOp module) {
  SetVector<FunctionOpInterface> graphs;
  SmallVector<krnl::ContractOp> contractions;
  module.walk([&](Operation *op) {
    auto contraction = dyn_cast<krnl::ContractOp>(op);
    if (contraction && !isa_and_present<kernel::ScheduleAttr>(contraction.getConfigAttr()))
      contractions.push_back(contraction);
    else if (auto function = isReleased(op) ? op->getParentOfType<FunctionOpInterface>() : nullptr)
      graphs.insert(function);
  });
  if (graphs.empty() && contractions.empty())
    return success();
  module.getContext()->loadDialect<kernel::KernelDialect>();
  return success(
      llvm::all_of(graphs, [](auto graph) { return succeeded(migrateGraph(graph)); }) &&
      llvm::all_of(contractions, [](auto op) { return succeeded(migrateContraction(op)); }) &&
      succeeded(verify(module)));
}

bool mayHoldReleasedKernels(StringRef contents) {
  return llvm::any_of(std::array{"Fused", "PackColumns", "PackedConv", "PackedMatMul",
                                 "WinogradInput", "WinogradOutput", "contract"},
                      [&](StringRef name) {
                        // Bytecode keeps a name apart from its dialect, between zeros.
                        return contents.contains(("." + name).str()) ||
                               contents.contains('\0' + name.str() + '\0');
                      });
}

} // namespace stairwell
