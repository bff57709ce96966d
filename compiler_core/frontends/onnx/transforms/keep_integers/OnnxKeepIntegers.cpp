#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/ir/WindowOps.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/Weights.h"
#include <mlir/Pass/Pass.h>

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

#define GEN_PASS_DECL_ONNXKEEPINTEGERS
#define GEN_PASS_DEF_ONNXKEEPINTEGERS
#include "compiler_core/frontends/onnx/transforms/keep_integers/Pass.h.inc"

namespace {

constexpr StringLiteral topic = "integers";
/// So many products of centred bytes cannot overflow an i32.
constexpr int64_t longestSum = INT32_MAX / (UINT8_MAX * UINT8_MAX);
/// The product of two such scales is finite.
constexpr float largestScale = 1e18;

bool isNamed(Operation *op, OpName name) {
  return op && op->getName().getStringRef() == name.withDialect();
}

int64_t integerOf(Operation *op, StringRef name, int64_t otherwise) {
  auto attribute = op->getAttrOfType<IntegerAttr>(name);
  return attribute ? attribute.getSInt() : otherwise;
}

/// The f32 result of a DequantizeLinear of bytes, whose scales are positive constants.
struct Dequantized {
  /// There is one scale and zero point, or one for each slice of `axis` if that is given.
  static std::optional<Dequantized> match(Value tensor, Shapes &shapes,
                                          std::optional<int64_t> axis = {}) {
    Operation *op = tensor.getDefiningOp();
    if (!isNamed(op, "DequantizeLinear") || !shapes.hasRank(tensor) ||
        !shapes.elementTypeOf(tensor).isF32() || integerOf(op, "block_size", 0) != 0)
      return std::nullopt;
    Dequantized own{op, op->getOperand(0), op->getOperand(1), op->getOperand(2)};
    ElementsAttr constant = constantOf(own.scale);
    Type byte = shapes.elementTypeOf(own.bytes);
    if (!byte.isInteger(8) || !constant || !constant.getElementType().isF32() ||
        (!isAbsent(own.zeroPoint) && shapes.elementTypeOf(own.zeroPoint) != byte))
      return std::nullopt;
    bool isSliced = fromFront(integerOf(op, "axis", 1), shapes.shapeOf(tensor).size()) == axis;
    auto fits = [&](Value parameter) {
      return isAbsent(parameter) || isSliced || product(shapes.shapeOf(parameter)) == 1;
    };
    ConstantBytes scales(constant);
    auto isModest = [](float scale) { return scale > 0 && scale <= largestScale; };
    if (!fits(own.scale) || !fits(own.zeroPoint) || !scales ||
        !llvm::all_of(scales.as<float>(), isModest))
      return std::nullopt;
    return own;
  }

  Operation *op;
  Value bytes, scale, zeroPoint;
};

/// Training with quantisation leaves the weights in floats, behind a QuantizeLinear.
bool willBeConstant(Value bytes) {
  Operation *op = bytes.getDefiningOp();
  return constantOf(bytes) ||
         (isNamed(op, "QuantizeLinear") && llvm::all_of(op->getOperands(), [](Value operand) {
            return isAbsent(operand) || constantOf(operand);
          }));
}

/// A scalar, or a vector followed by `trailing` axes of size 1.
Value linedUp(Value parameter, size_t trailing, GraphBuilder &graph) {
  if (isAbsent(parameter))
    return nullptr;
  Size count = product(graph.shapes.shapeOf(parameter));
  Shape shape(count == 1 ? 0 : trailing + 1, 1);
  if (!shape.empty())
    shape.front() = count;
  return graph.reshape(parameter, shape);
}

struct MultiplyIntegers : GraphPattern<> {
  using GraphPattern::GraphPattern;

  Value rewrite(Operation *op, GraphBuilder &graph) const override {
    bool isGemm = isNamed(op, "Gemm"), isConvolution = isa<ConvOp>(op);
    if ((!isGemm && !isConvolution && !isNamed(op, "MatMul")) ||
        !isNamed(op->getOperand(1).getDefiningOp(), "DequantizeLinear"))
      return nullptr;
    Reasons why(op->getLoc(), topic);
    Shape weights(shapes.shapeOf(op->getOperand(1)));
    bool isTransposed = integerOf(op, "transB", 0) != 0;
    int64_t columnAxis = isConvolution || isTransposed ? 0 : std::ssize(weights) - 1;
    auto left = Dequantized::match(op->getOperand(0), shapes);
    auto right = Dequantized::match(op->getOperand(1), shapes, columnAxis);
    if (!left || !right || !willBeConstant(right->bytes) ||
        (!isConvolution && weights.size() != 2)) {
      why.declined("it multiplies floats, since its operands are not bytes with 1 constant scale "
                   "and constant bytes with a scale for each column");
      return nullptr;
    }
    weights.erase(weights.begin() + columnAxis);
    if (product(weights).extent() > longestSum) {
      why.declined("it multiplies floats, since more than {0:N} terms could overflow", longestSum);
      return nullptr;
    }
    why.chose("it sums its {0:N} terms in integers, and scales the sum once",
              product(weights).extent());

    size_t trailing = isConvolution ? weights.size() - 1 : 0;
    auto oriented = [&](Value matrix, bool flips) {
      return flips ? graph.transpose(matrix, {1, 0}) : matrix;
    };
    SmallVector<Value> operands{oriented(left->bytes, integerOf(op, "transA", 0) != 0),
                                oriented(right->bytes, isTransposed),
                                linedUp(left->zeroPoint, 0, graph),
                                linedUp(right->zeroPoint, 0, graph)};
    Value sums = isConvolution
                     ? graph.op("ConvInteger", operands, op->getAttrDictionary().getValue())
                     : graph.op("MatMulInteger", operands);
    auto times = [&](Value tensor, StringRef factor) {
      auto given = op->getAttrOfType<FloatAttr>(factor);
      return given && given.getValueAsDouble() != 1
                 ? graph.op("Mul",
                            {tensor, graph.scalar(given.getValueAsDouble(), given.getType())})
                 : tensor;
    };
    Value scale =
        graph.op("Mul", {linedUp(left->scale, 0, graph), linedUp(right->scale, trailing, graph)});
    Value result =
        times(graph.op("Mul", {graph.cast(sums, graph.builder.getF32Type()), scale}), "alpha");
    auto beta = op->getAttrOfType<FloatAttr>("beta");
    if (op->getNumOperands() < 3 || isAbsent(op->getOperand(2)) ||
        (beta && beta.getValue().isZero()))
      return result;
    Value bias = op->getOperand(2);
    return graph.op("Add", {result, isGemm ? times(bias, "beta") : linedUp(bias, trailing, graph)});
  }
};

/// A MatMul of floats with dequantised weights.
struct KeepWeightsSmall : GraphPattern<> {
  using GraphPattern::GraphPattern;

  Value rewrite(Operation *op, GraphBuilder &graph) const override {
    constexpr int64_t perWord = 4;
    auto weights = isNamed(op, "MatMul") && shapes.shapeOf(op->getOperand(1)).size() == 2
                       ? Dequantized::match(op->getOperand(1), shapes, 1)
                       : std::nullopt;
    if (!weights || !constantOf(weights->bytes) || constantOf(weights->bytes).empty())
      return nullptr;
    Size depth = shapes.shapeOf(weights->bytes)[0], columns = shapes.shapeOf(weights->bytes)[1];
    if (depth.extent() % perWord != 0)
      return nullptr;
    Reasons(op->getLoc(), topic).chose("its weights stay bytes until they are in registers");
    auto forEachColumn = [&](Value parameter) -> Value {
      return isAbsent(parameter)
                 ? nullptr
                 : graph.op("Expand", {linedUp(parameter, 1, graph), graph.sizes({columns, 1})});
    };
    Value bytes = graph.reshape(graph.transpose(weights->bytes, {1, 0}), {columns, 1, depth});
    bool isUnsigned = shapes.elementTypeOf(bytes).isUnsignedInteger();
    return graph.op("BlockMatMul",
                    {op->getOperand(0), graph.op("Words", bytes), forEachColumn(weights->scale),
                     forEachColumn(weights->zeroPoint)},
                    {graph.intAttr("bits", 8),
                     graph.stringAttr("encoding", isUnsigned ? "unsigned" : "signed")});
  }
};

struct PoolIntegers : GraphPattern<MaxPoolSingleOutOp> {
  using GraphPattern::GraphPattern;

  Value rewrite(MaxPoolSingleOutOp op, GraphBuilder &graph) const override {
    auto input = Dequantized::match(op.getX(), shapes);
    // A dilated window can lie wholly in the padding.
    if (!input ||
        llvm::any_of(integersAttribute(op, "dilations"), [](int64_t step) { return step != 1; }))
      return nullptr;
    Reasons(op.getLoc(), topic).chose("it pools 8-bit integers, since scaling keeps their order");
    return rebuild(graph, input->op,
                   {rebuild(graph, op, input->bytes), input->scale, input->zeroPoint});
  }
};

struct OnnxKeepIntegersPass : impl::OnnxKeepIntegersBase<OnnxKeepIntegersPass> {
  void runOnOperation() override {
    auto stopsAtDequantize = [](Operation *op) {
      return isNamed(op, "DequantizeLinear") ? WalkResult::interrupt() : WalkResult::advance();
    };
    auto rewrite = [](FunctionOpInterface function, Shapes &shapes) {
      return GraphRewrite(function, shapes)
          .add<MultiplyIntegers, KeepWeightsSmall, PoolIntegers>()
          .applyInOrder();
    };
    if (getOperation().walk(stopsAtDequantize).wasInterrupted() &&
        failed(forEachGraph(getOperation(), rewrite)))
      signalPassFailure();
  }
};

} // namespace

} // namespace stairwell
