#include "compiler_core/frontends/onnx/ir/ChannelsLastOps.h"
#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/ReductionOps.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/to_kernel/CentredBytes.h"
#include "compiler_core/frontends/onnx/to_kernel/KernelDraft.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

using arith::AtomicRMWKind;
using kernel::Indices;

/// A fold in a type that is wide enough for it.
class Folding {
public:
  Folding(KernelDraft &draft, AtomicRMWKind kind, ArrayRef<AffineExpr> dims, Size count,
          Value where = {})
      : draft(draft), kind(kind), over(draft.dimensions(dims)), where(where),
        stored(draft.shapes.elementTypeOf(draft.op->getResult(0))),
        type(kind == AtomicRMWKind::addf ? summationType(stored, count.extent())
                                         : arithmeticType(stored)) {}

  Value term(Value tensor, ArrayRef<AffineExpr> indices) {
    return buildCast(draft, draft.getLoc(), draft.element(tensor, indices),
                     draft.shapes.elementTypeOf(tensor), type);
  }

  /// Widening a byte again for each window is cheaper than storing it wide.
  Value cell(Value image, ArrayRef<AffineExpr> indices) {
    std::optional<CentredBytes> centred = CentredBytes::match(image, draft.shapes);
    if (!centred || (centred->zeroPoint && !draft.shapes.shapeOf(centred->zeroPoint).empty()))
      return term(image, indices);
    Value wide = term(centred->bytes, indices);
    return centred->zeroPoint ? arith::SubIOp::create(draft, wide, term(centred->zeroPoint, {}))
                              : wide;
  }

  Value total(Value term) {
    return over.empty() ? term
                        : kernel::FoldOp::create(draft, term.getType(), kind, term, over, where)
                              .getResult(0);
  }

  /// Over the points at which `counts` holds, or over all if that is null.
  Value mean(Value sum, Value counts) {
    if (over.empty())
      return sum;
    Value points = kernel::CountOp::create(draft, draft.getI64Type(), over, counts);
    return arith::DivFOp::create(draft, sum, arith::SIToFPOp::create(draft, type, points));
  }

  Value give(Value result, ArrayRef<AffineExpr> indices) {
    return draft.give(buildCast(draft, draft.getLoc(), result, type, stored), indices);
  }

private:
  KernelDraft &draft;
  AtomicRMWKind kind;
  SmallVector<Value> over;
  Value where;
  Type stored, type;
};

struct ReductionToKernel : KernelPattern<> {
  using KernelPattern::KernelPattern;

  bool takes(Operation *op) const override { return isKernelReduction(op, shapes); }

  Value draw(Operation *op, KernelDraft &draft) const override {
    ArrayRef<Size> shape = shapes.shapeOf(op->getOperand(0));
    Indices from = draft.axesFor(shape), at = from, over;
    Size count = 1;
    for (auto [index, size, isReduced] : llvm::zip(at, shape, reducedAxes(op, shapes)))
      if (isReduced) {
        over.push_back(std::exchange(index, draft.of(0)));
        count = count * size;
      }
    Folding fold(draft,
                 isa<ReduceMaxOp>(op)    ? AtomicRMWKind::maximumf
                 : isa<ReduceMinOp>(op)  ? AtomicRMWKind::minimumf
                 : isa<ReduceProdOp>(op) ? AtomicRMWKind::mulf
                                         : AtomicRMWKind::addf,
                 over, count);
    Value total = fold.total(fold.term(op->getOperand(0), from));
    return fold.give(isa<ReduceMeanOp>(op) ? fold.mean(total, nullptr) : total, at);
  }
};

/// The indices of an op that slides a window over each channel.
struct Sliding {
  explicit Sliding(KernelDraft &draft)
      : axes(*channelsLastWindowOf(draft.op, draft.shapes)),
        result(draft.axesFor(draft.shapes.shapeOf(draft.op->getResult(0)))),
        window(draft.slide(axes, ArrayRef(result).drop_front().drop_back())), input(result) {
    llvm::copy(window.input, input.begin() + 1);
    for (const WindowAxis &axis : axes)
      cellCount = cellCount * axis.kernel;
  }

  SmallVector<WindowAxis> axes;
  Indices result;
  KernelDraft::Window window;
  Indices input;
  Size cellCount = 1;
};

struct MaxPoolToKernel : KernelPattern<ChannelsLastMaxPoolOp> {
  using KernelPattern::KernelPattern;

  Value draw(ChannelsLastMaxPoolOp op, KernelDraft &draft) const override {
    Sliding at(draft);
    Type type = shapes.elementTypeOf(op.getX());
    Folding fold(draft,
                 type.isUnsignedInteger() ? AtomicRMWKind::maxu
                 : type.isInteger()       ? AtomicRMWKind::maxs
                                          : AtomicRMWKind::maximumf,
                 at.window.cells, at.cellCount, at.window.isInside);
    return fold.give(fold.total(fold.term(op.getX(), at.input)), at.result);
  }
};

struct AveragePoolToKernel : KernelPattern<ChannelsLastAveragePoolOp> {
  using KernelPattern::KernelPattern;

  Value draw(ChannelsLastAveragePoolOp op, KernelDraft &draft) const override {
    Sliding at(draft);
    Folding fold(draft, AtomicRMWKind::addf, at.window.cells, at.cellCount, at.window.isInside);
    Value sum = fold.total(fold.term(op.getX(), at.input)), counts = at.window.isInside;
    if (counts && op.getCountIncludePad()) {
      // With `ceil_mode`, a window may reach past the padding too.
      kernel::Place padded;
      for (auto [index, axis] : llvm::zip(at.window.input, at.axes)) {
        padded.indices.push_back(index + draft.of(axis.padBegin));
        padded.sizes.push_back(draft.extentOf(axis.padBegin + axis.input + axis.padEnd));
      }
      counts = op.getCeilMode() ? draft.inside(padded) : nullptr;
    }
    return fold.give(fold.mean(sum, counts), at.result);
  }
};

struct DepthwiseToKernel : KernelPattern<ChannelsLastConvOp> {
  using KernelPattern::KernelPattern;

  bool takes(ChannelsLastConvOp op) const override { return isDepthwise(op, shapes); }

  Value draw(ChannelsLastConvOp op, KernelDraft &draft) const override {
    Type type = storageType(shapes.elementTypeOf(op.getX()));
    if (shapes.shapeOf(op.getW()).end()[-2] == 0)
      return draft.give(arith::ConstantOp::create(draft, draft.getZeroAttr(type)),
                        draft.axesFor(shapes.shapeOf(op.getOutput())));
    Sliding at(draft);
    Folding fold(draft, type.isInteger() ? AtomicRMWKind::addi : AtomicRMWKind::addf,
                 at.window.cells, at.cellCount, at.window.isInside);
    Indices tap = at.window.cells;
    tap.append({draft.of(0), at.result.back()});
    Value cell = fold.cell(op.getX(), at.input), weight = fold.term(op.getW(), tap);
    Value term = type.isInteger()
                     ? Value(arith::MulIOp::create(draft, cell, weight))
                     : arith::MulFOp::create(draft, cell, weight, arith::FastMathFlags::contract);
    return fold.give(fold.total(term), at.result);
  }
};

} // namespace

void addFoldPatterns(GraphRewrite &rewrite, KernelMaking &making) {
  rewrite.add<ReductionToKernel, MaxPoolToKernel, AveragePoolToKernel, DepthwiseToKernel>(making);
}

} // namespace stairwell::onnx
