#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/to_kernel/KernelDraft.h"
#include "compiler_core/support/ir/ElementTypes.h"
#include "compiler_core/support/ir/Weights.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

using kernel::Indices;

struct ElementwiseToKernel : KernelPattern<> {
  using KernelPattern::KernelPattern;

  bool takes(Operation *op) const override { return op->hasTrait<Elementwise>(); }

  Value draw(Operation *op, KernelDraft &draft) const override {
    ArrayRef<Size> shape = shapes.shapeOf(op->getResult(0));
    Indices at = draft.axesFor(shape);
    auto scalars = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
      return isAbsent(operand)
                 ? Value()
                 : draft.element(operand, draft.broadcast(at, shapes.shapeOf(operand), shape));
    });
    return draft.give(buildScalar(draft, op, scalars), at);
  }
};

struct TransposeToKernel : KernelPattern<TransposeOp> {
  using KernelPattern::KernelPattern;

  Value draw(TransposeOp op, KernelDraft &draft) const override {
    Indices at = draft.axesFor(shapes.shapeOf(op.getOutput())), from = at;
    for (auto [index, axis] : llvm::zip(at, permutationOf(op, at.size())))
      from[axis] = index;
    return draft.give(draft.element(op.getData(), from), at);
  }
};

struct SliceToKernel : KernelPattern<SliceOp> {
  using KernelPattern::KernelPattern;

  Value draw(SliceOp op, KernelDraft &draft) const override {
    Indices at = draft.axesFor(shapes.shapeOf(op.getOutput())), from;
    for (auto [index, axis] : llvm::zip(at, sliceOf(op, shapes))) {
      AffineExpr steps = index * draft.of(axis.step);
      from.push_back(steps + draft.of(axis.start));
    }
    return draft.give(draft.element(op.getData(), from), at);
  }
};

struct ExpandToKernel : KernelPattern<ExpandOp> {
  using KernelPattern::KernelPattern;

  Value draw(ExpandOp op, KernelDraft &draft) const override {
    ArrayRef<Size> shape = shapes.shapeOf(op.getOutput());
    Indices at = draft.axesFor(shape);
    return draft.give(
        draft.element(op.getInput(), draft.broadcast(at, shapes.shapeOf(op.getInput()), shape)),
        at);
  }
};

/// Whole rows of an image at constant indices, as a Resize takes them.
struct GatherToKernel : KernelPattern<GatherOp> {
  using KernelPattern::KernelPattern;

  bool takes(GatherOp op) const override {
    ArrayRef<Size> data = shapes.shapeOf(op.getData());
    const size_t axis = fromFront(op.getAxis(), data.size());
    const ElementsAttr indices = constantOf(op.getIndices());
    if (data.size() < 4 || axis + 1 == data.size() || !data[axis].constant() || !indices ||
        indices.getShapedType().getRank() != 1 || !indices.getElementType().isSignlessInteger(64))
      return false;
    const ConstantBytes bytes(indices);
    return bytes && llvm::all_of(bytes.as<int64_t>(), [&](int64_t index) {
             return index >= 0 && index < *data[axis].constant();
           });
  }

  Value draw(GatherOp op, KernelDraft &draft) const override {
    const Indices at = draft.axesFor(shapes.shapeOf(op.getOutput()));
    SmallVector<Value> from;
    for (auto [axis, index] : llvm::enumerate(at))
      from.push_back(axis == fromFront(op.getAxis(), at.size())
                         ? arith::IndexCastOp::create(draft, draft.getIndexType(),
                                                      draft.element(op.getIndices(), index))
                     : kernel::plainDim(index) ? draft.dimensions(index).front()
                                               : arith::ConstantIndexOp::create(draft, 0));
    return draft.give(kernel::GatherOp::create(draft,
                                               storageType(shapes.elementTypeOf(op.getData())),
                                               op.getData(), from),
                      at);
  }
};

struct PadToKernel : KernelPattern<PadOp> {
  using KernelPattern::KernelPattern;

  bool takes(PadOp op) const override { return op.getMode() == "constant"; }

  Value draw(PadOp op, KernelDraft &draft) const override {
    Indices at = draft.axesFor(shapes.shapeOf(op.getOutput())), from;
    kernel::Place checks;
    for (auto [index, axis, size] :
         llvm::zip(at, paddingOf(op, shapes), shapes.shapeOf(op.getData()))) {
      from.push_back(index - draft.of(axis.before));
      if (axis.before != 0 || axis.after != 0) {
        checks.indices.push_back(from.back());
        checks.sizes.push_back(draft.extentOf(size));
      }
    }
    Value kept = draft.element(op.getData(), from), filling = op.getConstantValue();
    filling = isAbsent(filling)
                  ? nullptr
                  : draft.element(filling, Indices(shapes.shapeOf(filling).size(), draft.of(0)));
    return draft.give(draft.within(checks, kept, filling), at);
  }
};

} // namespace

void addPointwisePatterns(GraphRewrite &rewrite, KernelMaking &making) {
  rewrite.add<ElementwiseToKernel, TransposeToKernel, SliceToKernel, ExpandToKernel, GatherToKernel,
              PadToKernel>(making);
}

} // namespace stairwell::onnx
