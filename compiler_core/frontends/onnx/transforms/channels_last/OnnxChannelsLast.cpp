#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/ir/WindowOps.h"
#include "compiler_core/frontends/onnx/to_kernel/CentredBytes.h"
#include "compiler_core/frontends/onnx/to_kernel/Kernels.h"
#include "compiler_core/support/ir/Reasons.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

#define GEN_PASS_DECL_ONNXCHANNELSLAST
#define GEN_PASS_DEF_ONNXCHANNELSLAST
#include "compiler_core/frontends/onnx/transforms/channels_last/Pass.h.inc"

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

/// A Transpose, or a free Reshape where only axes of size 1 change places.
Value permute(GraphBuilder &graph, Value tensor, ArrayRef<int64_t> order) {
  ArrayRef<Size> shape = graph.shapes.shapeOf(tensor);
  auto isLong = [&](int64_t axis) { return shape[axis] != 1; };
  if (!llvm::is_sorted(llvm::filter_to_vector(order, isLong)))
    return graph.transpose(tensor, order);
  return graph.reshape(tensor,
                       llvm::map_to_vector(order, [&](int64_t axis) { return shape[axis]; }));
}

/// For a value that was transposed back, the one with its channels last.
using Sources = DenseMap<Value, Value>;

/// Builds an op again with its channels last, and transposes its result back.
template <typename Op = Operation *>
class LayoutPattern : public GraphPattern<Op> {
public:
  LayoutPattern(GraphRewrite &driver, Sources &sources)
      : GraphPattern<Op>(driver), sources(sources) {}

  Value rewrite(Op op, GraphBuilder &graph) const final {
    size_t rank = graph.shapes.shapeOf(op->getResult(0)).size();
    Value moved = rank < 3 ? nullptr : withChannelsLast(op, rank, graph);
    if (!moved)
      return nullptr;
    Value restored = permute(graph, moved, llvm::map_to_vector(llvm::seq(rank), [&](size_t axis) {
                               return axisOnceMoved(axis, rank);
                             }));
    sources[restored] = moved;
    if (!isa<ConvOp>(op))
      Reasons(op->getLoc(), "layout")
          .chose(isCarried(op, rank) ? "its channels stay last, which spares two transposes"
                                     : "its channels go last, so that vectors run along them");
    return restored;
  }

protected:
  virtual Value withChannelsLast(Op op, size_t rank, GraphBuilder &graph) const = 0;

  /// Whether an operand has its channels last already.
  bool isCarried(Operation *op, size_t rank) const {
    return llvm::any_of(op->getOperands(), [&](Value operand) {
      return sources.contains(operand) && this->shapes.shapeOf(operand).size() == rank;
    });
  }

  /// `tensor`, broadcast to `rank` axes, with its channels last.
  Value move(GraphBuilder &graph, Value tensor, size_t rank) const {
    Shape shape(graph.shapes.shapeOf(tensor));
    if (shape.empty())
      return tensor;
    if (Value source = sources.lookup(tensor); source && shape.size() == rank)
      return source;
    shape.insert(shape.begin(), rank - shape.size(), 1);
    return permute(graph, graph.reshape(tensor, shape),
                   channelsMovedLast(llvm::to_vector(llvm::seq<int64_t>(rank))));
  }

  SmallVector<Value> moveOperands(GraphBuilder &graph, Operation *op, size_t rank) const {
    return llvm::map_to_vector(op->getOperands(),
                               [&](Value operand) { return move(graph, operand, rank); });
  }

private:
  Sources &sources;
};

template <typename... Figures>
Value keepLayout(Operation *op, const char *reason, Figures... figures) {
  (void)decline(op, "layout", reason, figures...);
  return nullptr;
}

struct ConvolveChannelsLast : LayoutPattern<ConvOp> {
  using LayoutPattern::LayoutPattern;

  Value withChannelsLast(ConvOp op, size_t rank, GraphBuilder &graph) const override {
    Type type = shapes.elementTypeOf(op.getX());
    if (!isa<FloatType>(type) && !type.isSignlessInteger(32))
      return keepLayout(op, "its channels stay first, since its elements are {0}", type);
    if (!constantsOf(shapes.shapeOf(op.getW())))
      return keepLayout(op, "its channels stay first, since the shape of its weights is dynamic");
    Reasons(op.getLoc(), "layout")
        .chose("its channels go last, so that vectors run along its {0} filters",
               shapes.shapeOf(op.getW()).front().extent());
    SmallVector<int64_t> order = llvm::to_vector(llvm::seq<int64_t>(2, rank));
    order.append({1, 0});
    // Narrow floats are rounded once, after the bias.
    auto widened = [&](Value value) { return graph.cast(value, arithmeticType(type)); };
    Value image = widened(moveImage(graph, op.getX(), rank));
    Value sums = graph.op("ChannelsLastConv", {image, graph.transpose(widened(op.getW()), order)},
                          op->getAttrDictionary().getValue());
    return graph.cast(isAbsent(op.getB()) ? sums : graph.op("Add", {sums, widened(op.getB())}),
                      type);
  }

  /// Bytes move before they are widened, so that the convolution can read them as they are.
  Value moveImage(GraphBuilder &graph, Value image, size_t rank) const {
    std::optional<CentredBytes> centred = CentredBytes::match(image, shapes);
    if (!centred)
      return move(graph, image, rank);
    Value wide = graph.cast(move(graph, centred->bytes, rank), shapes.elementTypeOf(image));
    return centred->zeroPoint ? graph.op("Sub", {wide, move(graph, centred->zeroPoint, rank)})
                              : wide;
  }
};

struct PoolChannelsLast : LayoutPattern<> {
  using LayoutPattern::LayoutPattern;

  Value withChannelsLast(Operation *op, size_t rank, GraphBuilder &graph) const override {
    if (!isa<AveragePoolOp, MaxPoolSingleOutOp>(op))
      return nullptr;
    Value image = op->getOperand(0);
    int64_t channels = shapes.shapeOf(image)[1].constant().value_or(fewestPooledChannels);
    if (!isCarried(op, rank) && channels < fewestPooledChannels)
      return keepLayout(op, "its channels stay first, since {0} would leave vectors mostly empty",
                        channels);
    NamedAttrList attributes(op->getAttrDictionary());
    attributes.erase("storage_order");
    return graph.op(isa<AveragePoolOp>(op) ? OpName("ChannelsLastAveragePool")
                                           : OpName("ChannelsLastMaxPool"),
                    move(graph, image, rank), attributes.getAttrs());
  }
};

struct CarryThroughElementwise : LayoutPattern<> {
  using LayoutPattern::LayoutPattern;

  Value withChannelsLast(Operation *op, size_t rank, GraphBuilder &graph) const override {
    if (!op->hasTrait<Elementwise>() || !isCarried(op, rank))
      return nullptr;
    return rebuild(graph, op, moveOperands(graph, op, rank));
  }
};

struct CarryThroughConcat : LayoutPattern<ConcatOp> {
  using LayoutPattern::LayoutPattern;

  Value withChannelsLast(ConcatOp op, size_t rank, GraphBuilder &graph) const override {
    if (!isCarried(op, rank))
      return nullptr;
    return graph.op("Concat", moveOperands(graph, op, rank),
                    graph.intAttr("axis", axisOnceMoved(fromFront(op.getAxis(), rank), rank)));
  }
};

/// Resize picks rows and columns so.
struct CarryThroughGather : LayoutPattern<GatherOp> {
  using LayoutPattern::LayoutPattern;

  Value withChannelsLast(GatherOp op, size_t rank, GraphBuilder &graph) const override {
    if (!isCarried(op, rank) || shapes.shapeOf(op.getIndices()).size() != 1)
      return nullptr;
    return graph.op("Gather", {move(graph, op.getData(), rank), op.getIndices()},
                    graph.intAttr("axis", axisOnceMoved(fromFront(op.getAxis(), rank), rank)));
  }
};

struct CarryThroughPad : LayoutPattern<PadOp> {
  using LayoutPattern::LayoutPattern;

  Value withChannelsLast(PadOp op, size_t rank, GraphBuilder &graph) const override {
    if (!isCarried(op, rank))
      return nullptr;
    Shape pads(2 * rank);
    for (auto [axis, amounts] : llvm::enumerate(channelsMovedLast(paddingOf(op, shapes)))) {
      pads[axis] = amounts.before;
      pads[rank + axis] = amounts.after;
    }
    return rebuild(graph, op,
                   {move(graph, op.getData(), rank), graph.sizes(pads), op.getConstantValue()});
  }
};

struct CarryThroughSlice : LayoutPattern<SliceOp> {
  using LayoutPattern::LayoutPattern;

  Value withChannelsLast(SliceOp op, size_t rank, GraphBuilder &graph) const override {
    if (!isCarried(op, rank))
      return nullptr;
    Shape starts, ends, steps;
    SmallVector<int64_t> axes;
    ArrayRef<Size> whole = shapes.shapeOf(op.getData());
    for (auto [axis, part] : llvm::enumerate(sliceOf(op, shapes))) {
      if (part.start == 0 && part.step == 1 && part.count == whole[axis])
        continue;
      if (!constantsOf({part.start, part.step, part.count}) || part.step.extent() < 1)
        return keepLayout(
            op,
            "its channels go back first, since axis {0} is cut by a dynamic amount or backwards",
            axis);
      axes.push_back(axisOnceMoved(axis, rank));
      starts.push_back(part.start);
      ends.push_back(part.count == 0 ? part.start : part.start + (part.count - 1) * part.step + 1);
      steps.push_back(part.step);
    }
    Value data = move(graph, op.getData(), rank);
    return axes.empty() ? data
                        : graph.op("Slice", {data, graph.sizes(starts), graph.sizes(ends),
                                             graph.integers(axes), graph.sizes(steps)});
  }
};

struct CarryThroughReduction : LayoutPattern<> {
  using LayoutPattern::LayoutPattern;

  Value withChannelsLast(Operation *op, size_t rank, GraphBuilder &graph) const override {
    if (!isKernelReduction(op, shapes) || !isCarried(op, rank))
      return nullptr;
    SmallVector<int64_t> axes;
    for (auto [axis, isReduced] : llvm::enumerate(channelsMovedLast(reducedAxes(op, shapes))))
      if (isReduced)
        axes.push_back(axis);
    return rebuild(graph, op, {move(graph, op->getOperand(0), rank), graph.integers(axes)});
  }
};

/// A transposed convolution moves its channels last to interleave its phases, and then back.
struct CancelTransposes : GraphPattern<TransposeOp> {
  CancelTransposes(GraphRewrite &driver, Sources &sources)
      : GraphPattern(driver), sources(sources) {}

  Value rewrite(TransposeOp op, GraphBuilder &) const override {
    size_t rank = shapes.shapeOf(op.getData()).size();
    if (rank < 3)
      return nullptr;
    SmallVector<int64_t> order(permutationOf(op, rank));
    auto unmoved = llvm::to_vector(llvm::seq<int64_t>(rank));
    if (llvm::equal(order, channelsMovedLast(unmoved)) && sources.contains(op.getData()))
      return sources.lookup(op.getData());
    Operation *origin = op.getData().getDefiningOp();
    while (origin && (origin->hasTrait<TensorView>() || isa<TransposeOp>(origin)))
      origin = origin->getOperand(0).getDefiningOp();
    if (origin && origin->getName().getStringRef() == OpName("ChannelsLastConv").withDialect() &&
        llvm::equal(channelsMovedLast(order), unmoved))
      sources[op.getOutput()] = op.getData();
    return nullptr;
  }

  Sources &sources;
};

/// It is tried last, and only tells.
struct ReportLayoutBoundary : LayoutPattern<> {
  using LayoutPattern::LayoutPattern;

  Value withChannelsLast(Operation *op, size_t rank, GraphBuilder &) const override {
    if (isCarried(op, rank))
      keepLayout(op, "its input is transposed back to channels first, which this {0} needs",
                 op->getName().stripDialect());
    return nullptr;
  }
};

struct OnnxChannelsLastPass : impl::OnnxChannelsLastBase<OnnxChannelsLastPass> {
  void runOnOperation() override {
    auto rewrite = [](FunctionOpInterface function, Shapes &shapes) {
      Sources sources;
      return GraphRewrite(function, shapes)
          .add<ConvolveChannelsLast, PoolChannelsLast, CarryThroughElementwise, CarryThroughConcat,
               CarryThroughGather, CarryThroughPad, CarryThroughSlice, CarryThroughReduction,
               CancelTransposes, ReportLayoutBoundary>(sources)
          .applyInOrder();
    };
    if (failed(forEachGraph(getOperation(), rewrite)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
