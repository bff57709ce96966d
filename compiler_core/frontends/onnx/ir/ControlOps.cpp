#include "compiler_core/frontends/onnx/ir/ControlOps.h"

#include "compiler_core/frontends/onnx/composites/Definitions.h"
#include "compiler_core/frontends/onnx/ir/GraphOps.h"
#include "compiler_core/frontends/onnx/ir/Shapes.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

LogicalResult verifyRegion(Operation *op, Region &region, size_t arguments, size_t yielded) {
  Block &block = region.front();
  if (block.empty() || !isa<YieldOp>(block.back()) || block.getNumArguments() != arguments ||
      block.back().getNumOperands() != yielded)
    return op->emitOpError() << "needs a subgraph with " << arguments << " inputs and " << yielded
                             << " outputs";
  return success();
}

LogicalResult checkSingle(Value value, unsigned width, StringRef what, Shapes &shapes) {
  if (isAbsent(value) || !shapes.hasRank(value))
    return success();
  if (!shapes.elementTypeOf(value).isSignlessInteger(width))
    return shapes.fail() << what << " must be an i" << width;
  shapes.requireEqual(product(shapes.shapeOf(value)), 1, "the element count of " + what + " and 1");
  return success();
}

bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

bool isKnownTrue(Value condition, Shapes &shapes) {
  std::optional<ArrayRef<Size>> contents = shapes.contentsOf(condition);
  return contents && contents->size() == 1 && contents->front() == 1;
}

/// Whether only its trip count can end a Loop whose body has been inferred.
bool isCounted(LoopOp op, Shapes &shapes) {
  // Without a first condition, that of the body is ignored.
  if (isAbsent(op.getM()) || isAbsent(op.getCond()))
    return !isAbsent(op.getM());
  Block &body = op.getBody().front();
  Value next = body.back().getOperand(0);
  while (next.getDefiningOp() && next.getDefiningOp()->hasTrait<TensorView>())
    next = next.getDefiningOp()->getOperand(0);
  return isKnownTrue(op.getCond(), shapes) &&
         (next == body.getArgument(1) || isKnownTrue(next, shapes));
}

/// The sizes of a value that a Loop carries: each the same in all iterations, or not.
using CarriedShape = SmallVector<std::optional<Size>>;

void describe(Value value, const CarriedShape &carried, Type elementType, Shapes &shapes) {
  Shape shape;
  for (auto [axis, size] : llvm::enumerate(carried))
    shape.push_back(size ? *size : shapes.runTimeSize(value, axis));
  (void)shapes.set(value, shape, elementType);
}

/// The rounds after which `inferBody` gives up all sizes. Those of nested Loops multiply.
int64_t allowedRounds(LoopOp op) {
  int depth = 0;
  while ((op = op->getParentOfType<LoopOp>()))
    ++depth;
  return depth == 0 ? INT64_MAX : depth < 5 ? 3 : 0;
}

/// Infers a Loop's body with the carried values in their first shapes, and gives up each size that
/// the body changes, until nothing more changes. Gives nothing where a rank stays unknown.
FailureOr<SmallVector<CarriedShape>> inferBody(LoopOp op, Shapes &shapes) {
  Block &body = op.getBody().front();
  auto arguments = body.getArguments().drop_front(2);
  auto next = body.back().getOperands().drop_front();
  SmallVector<CarriedShape> carried;
  for (auto [index, initial] : llvm::enumerate(op.getInitial())) {
    carried.emplace_back(shapes.shapeOf(initial).begin(), shapes.shapeOf(initial).end());
    if (!isJoined(op, index))
      continue;
    if (carried.back().size() != 1)
      return shapes.fail() << "a carried value that is joined must be a vector";
    carried.back().front().reset();
  }
  int64_t rounds = allowedRounds(op);
  for (bool changed = true; changed;) {
    changed = false;
    if (rounds-- == 0)
      for (CarriedShape &shape : carried)
        llvm::fill(shape, std::nullopt);
    for (auto [argument, shape, initial] : llvm::zip(arguments, carried, op.getInitial()))
      if (isTensor(initial))
        describe(argument, shape, shapes.elementTypeOf(initial), shapes);
    if (failed(shapes.inferBlock(body)))
      return failure();
    for (auto [index, shape, initial] : llvm::enumerate(carried, op.getInitial())) {
      Value value = next[index];
      if (isTensor(value) != isTensor(initial))
        return shapes.fail() << "carried value " << index << " starts as " << initial.getType()
                             << " and becomes " << value.getType();
      if (shapes.hasRank(value) && (shapes.shapeOf(value).size() != shape.size() ||
                                    shapes.elementTypeOf(value) != shapes.elementTypeOf(initial)))
        return shapes.fail() << "carried value " << index << " starts as " << shapes.typeOf(initial)
                             << " and becomes " << shapes.typeOf(value)
                             << "; its rank and element type must stay the same";
      for (auto [axis, size] : llvm::enumerate(shape)) {
        if (size && (!shapes.hasRank(value) || *size != shapes.shapeOf(value)[axis])) {
          size.reset();
          changed = true;
        }
      }
    }
  }
  return carried;
}

} // namespace

Block *takenBranch(IfOp op, Shapes &shapes) {
  std::optional<ArrayRef<Size>> condition = shapes.contentsOf(op.getCond());
  if (!condition || condition->size() != 1 || !condition->front().constant())
    return nullptr;
  return &(condition->front() == 0 ? op.getElseBranch() : op.getThenBranch()).front();
}

void inlineBranch(IfOp op, Block &branch, Shapes &shapes) {
  op->getBlock()->getOperations().splice(op->getIterator(), branch.getOperations(), branch.begin(),
                                         branch.back().getIterator());
  for (auto [result, value] : llvm::zip(op.getResults(), branch.back().getOperands()))
    replaceInferred(result, value, shapes);
  eraseInferred(op, shapes);
}

LogicalResult IfOp::verify() {
  return success(succeeded(verifyRegion(*this, getThenBranch(), 0, getNumResults())) &&
                 succeeded(verifyRegion(*this, getElseBranch(), 0, getNumResults())));
}

LogicalResult IfOp::inferShapes(Shapes &shapes) {
  Block *taken = takenBranch(*this, shapes);
  Block &first = taken ? *taken : getThenBranch().front();
  Block &second = taken ? *taken : getElseBranch().front();
  if (failed(checkSingle(getCond(), 1, "the condition", shapes)) ||
      failed(shapes.inferBlock(first)) || (!taken && failed(shapes.inferBlock(second))))
    return failure();
  for (auto [result, a, b] :
       llvm::zip(getResults(), first.back().getOperands(), second.back().getOperands())) {
    if (!shapes.hasRank(a) || !shapes.hasRank(b))
      continue;
    if (failed(shapes.checkTypes({a, b}, Accepts::Bits)))
      return failure();
    if (shapes.shapeOf(a).size() != shapes.shapeOf(b).size())
      continue;
    // What a taken branch computes inside itself cannot be named outside it.
    auto isVisible = [&](Size size) { return !taken || !size.dependsOnData(); };
    CarriedShape shape;
    for (auto [one, other] : llvm::zip(shapes.shapeOf(a), shapes.shapeOf(b)))
      shape.push_back(one == other && isVisible(one) ? std::optional(one) : std::nullopt);
    describe(result, shape, shapes.elementTypeOf(a), shapes);
    if (auto contents = shapes.contentsOf(a);
        taken && contents && llvm::all_of(*contents, isVisible))
      shapes.setContents(result, *contents);
  }
  return success();
}

LogicalResult LoopOp::verify() {
  if (getNumResults() < getInitial().size())
    return emitOpError("needs an output for each carried value");
  return verifyRegion(*this, getBody(), 2 + getInitial().size(), 1 + getNumResults());
}

LogicalResult LoopOp::inferShapes(Shapes &shapes) {
  Block &body = getBody().front();
  Builder b(getContext());
  if (isAbsent(getM()) && isAbsent(getCond()))
    return shapes.fail() << "it has neither a trip count nor a condition, so it would never end";
  (void)shapes.set(body.getArgument(0), {}, b.getI64Type());
  (void)shapes.set(body.getArgument(1), {}, b.getI1Type());

  FailureOr<SmallVector<CarriedShape>> carried = inferBody(*this, shapes);
  OperandRange yielded = body.back().getOperands();
  if (failed(carried) || failed(checkSingle(getM(), 64, "the trip count", shapes)) ||
      failed(checkSingle(getCond(), 1, "the condition", shapes)) ||
      failed(checkSingle(yielded.front(), 1, "the body's condition", shapes)))
    return failure();
  if (!llvm::all_of(yielded,
                    [&](Value value) { return !isTensor(value) || shapes.hasRank(value); }))
    return success();

  std::optional<Size> count;
  if (auto limit = shapes.elementsOf(getM()); isCounted(*this, shapes) && limit && !limit->empty())
    count = maxOf(limit->front(), 0);
  for (auto [index, result, value] : llvm::enumerate(getResults(), yielded.drop_front())) {
    if (!isTensor(value))
      continue;
    CarriedShape shape{count};
    for (Size size : shapes.shapeOf(value))
      shape.push_back(size.dependsOnData() ? std::nullopt : std::optional(size));
    if (isJoined(*this, index)) {
      if (shape.size() < 2)
        return shapes.fail() << "values of rank 0 cannot be joined";
      shape.erase(shape.begin());
      shape.front().reset();
    }
    describe(result, index < carried->size() ? (*carried)[index] : shape,
             shapes.elementTypeOf(value), shapes);
  }
  return success();
}

LogicalResult ScanOp::verify() {
  int64_t states = std::ssize(getInputs()) - getNumScanInputs();
  if (getNumScanInputs() < 1 || states < 0 || states > getNumResults())
    return emitOpError("has a num_scan_inputs that does not fit its inputs and outputs");
  return verifyRegion(*this, getBody(), getNumOperands(), getNumResults());
}

LogicalResult RequireOp::inferShapes(Shapes &shapes) {
  if (!shapes.elementTypeOf(getCondition()).isInteger(1))
    return shapes.fail() << "the condition must be of bools";
  // The lowering checks a condition that is not made of sizes.
  for (Size condition : shapes.contentsOf(getCondition()).value_or(ArrayRef<Size>()))
    shapes.require(condition, getMessage());
  return success();
}

void addControlOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/ControlOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/ControlOps.cpp.inc"
