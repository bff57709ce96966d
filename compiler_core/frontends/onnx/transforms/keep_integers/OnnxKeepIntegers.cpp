#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/ir/WindowOps.h"
#include "compiler_core/support/ir/ElementTypes.h"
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

/// Each two integers of 4 bits in one byte, in any shape.
Value paired(Value nibbles, GraphBuilder &graph) {
  Type byte = graph.builder.getIntegerType(8, false);
  Value pairs = graph.reshape(nibbles, {product(graph.shapes.shapeOf(nibbles)).extent() / 2, 2});
  auto half = [&](int64_t index) {
    return graph.cast(graph.op("Slice", {pairs, graph.integers(index), graph.integers(index + 1),
                                         graph.integers(1)}),
                      byte);
  };
  return graph.op("BitwiseOr", {graph.op("BitwiseAnd", {half(0), graph.scalar(0xF, byte)}),
                                graph.op("Mul", {half(1), graph.scalar(0x10, byte)})});
}

/// A MatMul of floats with dequantised weights of 4 or 8 bits, which have a scale for the whole,
/// for each column, or for each block of a column.
struct KeepWeightsSmall : GraphPattern<> {
  using GraphPattern::GraphPattern;

  Value rewrite(Operation *op, GraphBuilder &graph) const override {
    Operation *source = isNamed(op, "MatMul") ? op->getOperand(1).getDefiningOp() : nullptr;
    ElementsAttr codes =
        isNamed(source, "DequantizeLinear") ? constantOf(source->getOperand(0)) : nullptr;
    if (!codes || codes.empty() || codes.getShapedType().getRank() != 2 ||
        (!codes.getElementType().isInteger(4) && !codes.getElementType().isInteger(8)))
      return nullptr;
    Type type = shapes.elementTypeOf(op->getResult(0)), f32 = graph.builder.getF32Type();
    int64_t bits = codes.getElementType().getIntOrFloatBitWidth();
    int64_t depth = codes.getShapedType().getDimSize(0),
            columns = codes.getShapedType().getDimSize(1);
    int64_t block = integerOf(source, "block_size", 0);
    bool isBlocked = block > 0, isAlongDepth = fromFront(integerOf(source, "axis", 1), 2) == 0;
    block = isBlocked ? block : depth;
    int64_t blocks = llvm::divideCeil(depth, block);
    Value scale = source->getOperand(1), zeroPoint = source->getOperand(2);
    auto fits = [&](Value parameter) {
      return isAbsent(parameter) ||
             (constantOf(parameter) &&
              (constantOf(parameter).size() == 1 ||
               (isBlocked == isAlongDepth &&
                shapes.shapeOf(parameter) ==
                    ArrayRef<Size>(isBlocked ? Shape{blocks, columns} : Shape{columns}))));
    };
    if (!arithmeticType(type).isF32() || block * bits % 32 != 0 || block > depth || !fits(scale) ||
        !fits(zeroPoint))
      return nullptr;
    Reasons(op->getLoc(), topic)
        .chose("its weights keep their {0} bits until they are in registers", bits);

    bool isUnsigned = codes.getElementType().isUnsignedInteger();
    auto forEachBlock = [&](Value parameter) -> Value {
      if (isAbsent(parameter))
        return nullptr;
      if (shapes.elementTypeOf(parameter).isInteger(4))
        parameter = graph.cast(parameter, graph.builder.getI8Type());
      return graph.transpose(graph.op("Expand", {parameter, graph.sizes({blocks, columns})}),
                             {1, 0});
    };
    Size filling = blocks * block - depth;
    Value bytes = graph.transpose(source->getOperand(0), {1, 0});
    if (filling != 0)
      bytes = graph.op("Concat",
                       {bytes, graph.op("Expand", {graph.scalar(0, codes.getElementType()),
                                                   graph.sizes({columns, filling})})},
                       graph.intAttr("axis", 1));
    bytes = graph.reshape(bits == 4 ? paired(bytes, graph) : bytes,
                          {columns, blocks, block * bits / 8});
    Value rows = graph.cast(op->getOperand(0), f32);
    rows = graph.op("Pad", {rows, graph.sizes({0, filling}), nullptr, graph.integers(-1)});
    return graph.cast(
        graph.op("BlockMatMul",
                 {rows, graph.op("Words", bytes), forEachBlock(scale), forEachBlock(zeroPoint)},
                 {graph.intAttr("bits", bits),
                  graph.stringAttr("encoding", isUnsigned ? "unsigned" : "signed")}),
        type);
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
