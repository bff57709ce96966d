#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/kernel/ir/Formula.h"
#include "compiler_core/kernel/ir/Housing.h"
#include "compiler_core/kernel/transforms/memory/Footprint.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/IR/Matchers.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_ONNXPADINPLACE
#define GEN_PASS_DEF_ONNXPADINPLACE
#include "compiler_core/frontends/onnx/to_kernel/in_place/Pass.h.inc"

namespace {

using namespace kernel;

/// A formula that gives all of a tensor, with a constant around it.
struct Padding {
  static std::optional<Padding> of(FormulaOp op) {
    auto guard = op.getYielded().front().getDefiningOp<GuardOp>();
    auto read = guard ? guard.getValue().getDefiningOp<ReadOp>() : nullptr;
    auto inside = guard ? guard.getCondition().getDefiningOp<InsideOp>() : nullptr;
    Padding padding;
    if (!read || !inside || op.getNumResults() != 1 ||
        !matchPattern(guard.getOtherwise(), m_Constant(&padding.fill)))
      return std::nullopt;
    padding.source = read.getTensor();
    const auto from = cast<ShapedType>(padding.source.getType());
    const auto to = cast<ShapedType>(op.getType(0));
    if (!from.hasStaticShape() || !to.hasStaticShape() || from.getRank() != to.getRank() ||
        from.getElementType() != to.getElementType())
      return std::nullopt;

    const Formula formula(op);
    const Place &checks = formula.placeOf(inside);
    size_t checked = 0;
    for (auto [index, own, size, room] :
         llvm::zip(formula.placeOf(read).indices, formula.resultPlace().indices, from.getShape(),
                   to.getShape())) {
      auto start = dyn_cast<AffineConstantExpr>(
          simplifyAffineExpr(own - index, op.getNumDims(), formula.symbols.values().size()));
      const size_t check = llvm::find(checks.indices, index) - checks.indices.begin();
      const bool isChecked =
          check < checks.sizes.size() && plainDim(own) && constantOf(checks.sizes[check]) == size;
      if (!start || start.getValue() < 0 || start.getValue() > room - size ||
          (size != room && !isChecked))
        return std::nullopt;
      checked += isChecked;
      padding.corner.push_back(start.getValue());
    }
    return checked == checks.indices.size() ? std::optional(padding) : std::nullopt;
  }

  Value source;
  TypedAttr fill;
  SmallVector<int64_t> corner;
};

void padInPlace(Block &graph) {
  const Footprint footprint(graph);
  const int64_t peak = footprint.peak();
  const Housing housing(graph);
  SmallVector<std::pair<FormulaOp, Padding>> chosen;
  for (auto [position, step] : llvm::enumerate(footprint.steps)) {
    auto op = dyn_cast<FormulaOp>(step.op);
    const std::optional<Padding> padding = op ? Padding::of(op) : std::nullopt;
    const Footprint::Storage *source = padding ? footprint.storageOf(padding->source) : nullptr;
    if (!source || !padding->source.hasOneUse() || !padding->source.getDefiningOp<FormulaOp>() ||
        std::cmp_not_equal(source->lower + 1, position) || housing.homeOf(op.getResult(0)) ||
        (!chosen.empty() && chosen.back().first == padding->source.getDefiningOp()))
      continue;
    if (footprint.steps[source->lower].alive - source->bytes + pooledBytesOf(op.getResult(0)) >
        peak)
      Reasons(op.getLoc(), memoryTopic, op.getLabel())
          .declined("it copies its operand, whose kernel would otherwise raise the peak");
    else
      chosen.emplace_back(op, *padding);
  }
  for (auto &[op, padding] : chosen) {
    RewriteStep step("PadInPlace", op);
    Reasons(op.getLoc(), memoryTopic, op.getLabel())
        .chose("its operand of {0} is computed in place, and only the border is filled",
               sizeInWords(padding.source.getType()));
    IRRewriter(op).replaceOpWithNewOp<AssembleOp>(op, op.getType(0), padding.source, padding.corner,
                                                  ArrayRef<int64_t>{0}, padding.fill);
  }
}

struct OnnxPadInPlacePass : impl::OnnxPadInPlaceBase<OnnxPadInPlacePass> {
  void runOnOperation() override {
    for (FunctionOpInterface function : onnx::functionsIn(getOperation()))
      padInPlace(function.front());
  }
};

} // namespace
} // namespace stairwell
