#include "compiler_core/dialects/onnx/Fusion.h"
#include "compiler_core/dialects/onnx/Geometry.h"
#include "compiler_core/dialects/onnx/MovementOps.h"
#include "compiler_core/dialects/onnx/Rewriting.h"
#include "compiler_core/dialects/onnx/Scalars.h"
#include "compiler_core/dialects/onnx/WindowOps.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

#define GEN_PASS_DECL_ONNXCHANNELSLAST
#define GEN_PASS_DEF_ONNXCHANNELSLAST
#include "compiler_core/passes/onnx_channels_last/Pass.h.inc"

namespace {

/// With fewer channels than this, a pool's vectors would be mostly empty.
constexpr int64_t fewestPooledChannels = 4;

/// `values`, which has one entry for each axis, with that of the channels moved to the end.
template <typename T>
SmallVector<T> channelsMovedLast(SmallVector<T> values) {
  std::rotate(values.begin() + 1, values.begin() + 2, values.end());
  return values;
}

int64_t axisOnceMoved(unsigned axis, size_t rank) {
  return axis == 0 ? 0 : axis == 1 ? rank - 1 : axis - 1;
}

class LayoutCarrier {
public:
  Value rewrite(Operation *op, GraphBuilder &graph) {
    size_t rank = graph.shapes.shapeOf(op->getResult(0)).size();
    Value moved = rank < 3 ? nullptr : withChannelsLast(op, rank, graph);
    if (!moved)
      return nullptr;
    Value restored = permute(graph, moved, llvm::map_to_vector(llvm::seq(rank), [&](size_t axis) {
                               return axisOnceMoved(axis, rank);
                             }));
    sources[restored] = moved;
    return restored;
  }

private:
  Value withChannelsLast(Operation *op, size_t rank, GraphBuilder &graph) {
    Type type = graph.shapes.elementTypeOf(op->getResult(0));
    bool isFloat = isa<FloatType>(type);
    if (auto convolution = dyn_cast<ConvOp>(op))
      return isFloat || type.isSignlessInteger(32) ? convolve(convolution, rank, graph) : nullptr;
    if (isa<AveragePoolOp, MaxPoolSingleOutOp>(op))
      return isFloat ? pool(op, rank, graph) : nullptr;

    bool isCarried = llvm::any_of(op->getOperands(), [&](Value operand) {
      return sources.contains(operand) && graph.shapes.shapeOf(operand).size() == rank;
    });
    if (!isCarried)
      return nullptr;
    auto allMoved = [&] {
      return llvm::map_to_vector(op->getOperands(),
                                 [&](Value operand) { return move(graph, operand, rank); });
    };
    if (op->hasTrait<Elementwise>())
      return rebuild(graph, op, allMoved());
    if (auto concat = dyn_cast<ConcatOp>(op))
      return graph.op(
          "Concat", allMoved(),
          graph.intAttr("axis", axisOnceMoved(fromFront(concat.getAxis(), rank), rank)));
    // Resize picks rows and columns so.
    if (auto gather = dyn_cast<GatherOp>(op);
        gather && graph.shapes.shapeOf(gather.getIndices()).size() == 1)
      return graph.op(
          "Gather", {move(graph, gather.getData(), rank), gather.getIndices()},
          graph.intAttr("axis", axisOnceMoved(fromFront(gather.getAxis(), rank), rank)));
    if (auto pad = dyn_cast<PadOp>(op))
      return movePad(pad, rank, graph);
    if (isa<SliceOp>(op))
      return moveSlice(op, rank, graph);
    if (roleOf(op, graph.shapes) == Role::Reduction)
      return moveReduction(op, rank, graph);
    return nullptr;
  }

  Value convolve(ConvOp op, size_t rank, GraphBuilder &graph) {
    if (!constantsOf(graph.shapes.shapeOf(op.getW())))
      return nullptr;
    SmallVector<int64_t> order = llvm::to_vector(llvm::seq<int64_t>(2, rank));
    order.append({1, 0});
    // Narrow floats are rounded once, after the bias.
    Type type = graph.shapes.elementTypeOf(op.getX());
    auto widened = [&](Value value) { return graph.cast(value, arithmeticType(type)); };
    Value image = widened(move(graph, op.getX(), rank));
    Value sums = graph.op("ChannelsLastConv", {image, graph.transpose(widened(op.getW()), order)},
                          op->getAttrDictionary().getValue());
    return graph.cast(isAbsent(op.getB()) ? sums : graph.op("Add", {sums, widened(op.getB())}),
                      type);
  }

  Value pool(Operation *op, size_t rank, GraphBuilder &graph) {
    Value image = op->getOperand(0);
    int64_t channels = graph.shapes.shapeOf(image)[1].constant().value_or(fewestPooledChannels);
    if (!sources.contains(image) && channels < fewestPooledChannels)
      return nullptr;
    NamedAttrList attributes(op->getAttrDictionary());
    attributes.erase("storage_order");
    return graph.op(isa<AveragePoolOp>(op) ? "ChannelsLastAveragePool" : "ChannelsLastMaxPool",
                    move(graph, image, rank), attributes.getAttrs());
  }

  Value movePad(PadOp op, size_t rank, GraphBuilder &graph) {
    Shape pads(2 * rank);
    for (auto [axis, amounts] : llvm::enumerate(channelsMovedLast(paddingOf(op, graph.shapes)))) {
      pads[axis] = amounts.before;
      pads[rank + axis] = amounts.after;
    }
    return rebuild(graph, op,
                   {move(graph, op.getData(), rank), graph.sizes(pads), op.getConstantValue()});
  }

  Value moveSlice(Operation *op, size_t rank, GraphBuilder &graph) {
    Shape starts, ends, steps;
    SmallVector<int64_t> axes;
    ArrayRef<Size> whole = graph.shapes.shapeOf(op->getOperand(0));
    for (auto [axis, part] : llvm::enumerate(sliceOf(op, graph.shapes))) {
      if (part.start == 0 && part.step == 1 && part.count == whole[axis])
        continue;
      if (!constantsOf({part.start, part.step, part.count}) || part.step.extent() < 1)
        return nullptr;
      axes.push_back(axisOnceMoved(axis, rank));
      starts.push_back(part.start);
      ends.push_back(part.count == 0 ? part.start : part.start + (part.count - 1) * part.step + 1);
      steps.push_back(part.step);
    }
    Value data = move(graph, op->getOperand(0), rank);
    return axes.empty() ? data
                        : graph.op("Slice", {data, graph.sizes(starts), graph.sizes(ends),
                                             graph.integers(axes), graph.sizes(steps)});
  }

  Value moveReduction(Operation *op, size_t rank, GraphBuilder &graph) {
    SmallVector<int64_t> axes;
    for (auto [axis, isReduced] : llvm::enumerate(channelsMovedLast(reducedAxes(op, graph.shapes))))
      if (isReduced)
        axes.push_back(axis);
    return rebuild(graph, op, {move(graph, op->getOperand(0), rank), graph.integers(axes)});
  }

  /// `tensor`, broadcast to `rank` axes, with its channels last.
  Value move(GraphBuilder &graph, Value tensor, size_t rank) {
    Shape shape(graph.shapes.shapeOf(tensor));
    if (shape.empty())
      return tensor;
    if (Value source = sources.lookup(tensor); source && shape.size() == rank)
      return source;
    shape.insert(shape.begin(), rank - shape.size(), 1);
    return permute(graph, graph.reshape(tensor, shape),
                   channelsMovedLast(llvm::to_vector(llvm::seq<int64_t>(rank))));
  }

  /// A Transpose, or a free Reshape where only axes of size 1 change places.
  static Value permute(GraphBuilder &graph, Value tensor, ArrayRef<int64_t> order) {
    ArrayRef<Size> shape = graph.shapes.shapeOf(tensor);
    auto isLong = [&](int64_t axis) { return shape[axis] != 1; };
    if (!llvm::is_sorted(llvm::filter_to_vector(order, isLong)))
      return graph.transpose(tensor, order);
    return graph.reshape(tensor,
                         llvm::map_to_vector(order, [&](int64_t axis) { return shape[axis]; }));
  }

  /// For a value that was transposed back, the one with its channels last.
  DenseMap<Value, Value> sources;
};

struct OnnxChannelsLastPass : impl::OnnxChannelsLastBase<OnnxChannelsLastPass> {
  void runOnOperation() override {
    LayoutCarrier carrier;
    auto rewrite = [&](Operation *op, GraphBuilder &graph) { return carrier.rewrite(op, graph); };
    if (failed(rewriteInOrder(getOperation(), rewrite)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
