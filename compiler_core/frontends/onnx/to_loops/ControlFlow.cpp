// A value that leaves a branch or an iteration is, where its sizes are known beforehand, copied to
// a buffer outside, so that every buffer involved can live in the memory pool. Otherwise its own
// buffer, on the heap, is handed on.

#include "compiler_core/frontends/onnx/ir/ControlOps.h"
#include "compiler_core/frontends/onnx/to_loops/SequentialCode.h"
#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/sizes/SizeForm.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <numeric>

using namespace mlir;

namespace stairwell {
namespace {

using onnx::Number;

bool hasOwnSizes(Value tensor, Lowering &lowering) {
  return llvm::any_of(lowering.shapeOf(tensor),
                      [&](Size size) { return isRunTimeSizeOf(size, tensor); });
}

/// Work on buffers whose sizes are read from the buffers themselves.
class Buffers {
public:
  explicit Buffers(Lowering &lowering) : code(lowering), builder(lowering.builder) {}

  SequentialCode::Numbers sizesOf(Value buffer) {
    SequentialCode::Numbers sizes;
    for (int64_t axis = 0; axis < cast<MemRefType>(buffer.getType()).getRank(); ++axis)
      sizes.push_back(code.fromIndex(builder.createOrFold<memref::DimOp>(buffer, axis)));
    return sizes;
  }

  Number product(ArrayRef<Number> sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), code.integer(1), std::multiplies());
  }

  Value vector(Number count, Type element) {
    return memref::AllocOp::create(builder, MemRefType::get({ShapedType::kDynamic}, element),
                                   ValueRange(code.asIndex(count)));
  }

  /// A view of the first `count` elements.
  Value front(Value buffer, Number count) {
    auto type = MemRefType::get({ShapedType::kDynamic}, getElementTypeOrSelf(buffer));
    return krnl::ViewOp::create(builder, type, buffer, ValueRange(code.asIndex(count)));
  }

  Value asVector(Value buffer) { return front(buffer, product(sizesOf(buffer))); }

  /// A buffer of `type` with the contents of `buffer`, which it takes over.
  Value retyped(Value buffer, MemRefType type) {
    return buffer.getType() == type ? buffer
                                    : memref::CastOp::create(builder, type, buffer).getResult();
  }

  /// Copies the first `count` elements, and frees the source.
  void move(Value source, Value destination, Number count) {
    Number bytes = count * static_cast<double>(elementBytes(getElementTypeOrSelf(source)));
    krnl::MemcpyOp::create(builder, destination, source, bytes.value());
    free(source);
  }
  void move(Value source, Value destination) {
    move(source, destination, product(sizesOf(source)));
  }
  void free(Value buffer) { memref::DeallocOp::create(builder, buffer); }

  SequentialCode code;
  ImplicitLocOpBuilder &builder;
};

LogicalResult lowerIf(onnx::IfOp op, Lowering &lowering) {
  if (onnx::takenBranch(op, lowering.shapes))
    return onnx::emitNodeError(op) << "its condition is a constant; run onnx-decompose first";
  Buffers buffers(lowering);
  SmallVector<Type> handedOn;
  for (Value result : op.getResults()) {
    if (hasOwnSizes(result, lowering))
      handedOn.push_back(lowering.bufferType(result));
    else
      lowering.allocate(result);
  }
  auto branches =
      scf::IfOp::create(lowering.builder, handedOn, buffers.code.only(op.getCond()).value(),
                        /*addThenBlock=*/true, /*addElseBlock=*/true);
  for (auto [source, target] : llvm::zip(op->getRegions(), branches->getRegions())) {
    OpBuilder::InsertionGuard guard(lowering.builder);
    lowering.builder.setInsertionPointToEnd(&target.front());
    FailureOr<SmallVector<Value>> made = lowering.lowerBlock(source.front());
    if (failed(made))
      return failure();
    SmallVector<Value> yielded;
    for (auto [result, buffer] : llvm::zip(op.getResults(), *made)) {
      if (hasOwnSizes(result, lowering))
        yielded.push_back(buffers.retyped(buffer, lowering.bufferType(result)));
      else
        buffers.move(buffer, lowering.buffer(result));
    }
    scf::YieldOp::create(lowering.builder, yielded);
  }
  ValueRange remaining = branches.getResults();
  for (Value result : op.getResults()) {
    if (hasOwnSizes(result, lowering)) {
      lowering.bind(result, remaining.front());
      lowering.own(remaining.front());
      remaining = remaining.drop_front();
    }
  }
  return success();
}

/// An scf.while whose state is the iteration's number, the condition, and a part for each result
/// with sizes of its own: a carried value's buffer or, for a stacked or joined one, a vector that
/// doubles when it is full and the result's sizes so far.
class LoopLowering {
public:
  LoopLowering(onnx::LoopOp op, Lowering &lowering)
      : op(op), body(op.getBody().front()), lowering(lowering), builder(lowering.builder),
        buffers(lowering), code(lowering) {}

  LogicalResult build() {
    Number always(builder, lowering.conditionValue(1));
    Number limit = code.integer(INT64_MAX);
    if (!onnx::isAbsent(op.getM()))
      limit = code.only(op.getM());
    SmallVector<Value> initial{
        code.integer(0).value(),
        (onnx::isAbsent(op.getCond()) ? always : code.only(op.getCond())).value()};
    lowering.allocate(body.getArgument(0));
    lowering.allocate(body.getArgument(1));
    for (OpResult result : op.getResults()) {
      starts.push_back(initial.size());
      begin(result, initial);
    }

    bool lowered = true;
    ValueRange last = code.repeatWhile(
        ValueRange(initial),
        [&](ValueRange state) {
          return (Number(builder, state[0]) < limit) & Number(builder, state[1]);
        },
        [&](ValueRange state) {
          FailureOr<SmallVector<Value>> next = iterate(state);
          lowered = succeeded(next);
          return next.value_or(SmallVector<Value>(state));
        });
    if (lowered)
      for (OpResult result : op.getResults())
        finish(result, partOf(last, result));
    return success(lowered);
  }

private:
  bool isCarried(OpResult result) { return result.getResultNumber() < op.getInitial().size(); }
  bool isJoined(OpResult result) { return onnx::isJoined(op, result.getResultNumber()); }
  bool isReplaced(OpResult result) { return isCarried(result) && !isJoined(result); }
  Value argumentOf(OpResult result) { return body.getArgument(2 + result.getResultNumber()); }
  ValueRange partOf(ValueRange state, OpResult result) {
    return state.drop_front(starts[result.getResultNumber()]);
  }

  SequentialCode::Numbers sizesSoFar(OpResult result, ValueRange part) {
    SequentialCode::Numbers sizes;
    for (Value size : part.slice(1, lowering.shapeOf(result).size()))
      sizes.emplace_back(builder, size);
    return sizes;
  }

  void begin(OpResult result, SmallVectorImpl<Value> &state) {
    MemRefType type = lowering.bufferType(result);
    Value first = isCarried(result) ? op.getInitial()[result.getResultNumber()] : Value();
    if (!hasOwnSizes(result, lowering)) {
      Value buffer = lowering.allocate(result);
      if (first) {
        lowering.copy(first, buffer);
        lowering.bind(argumentOf(result), buffer);
      }
    } else if (first) {
      SmallVector<Value> sizes;
      for (auto [axis, size] : llvm::enumerate(lowering.shapeOf(first)))
        if (type.isDynamicDim(axis))
          sizes.push_back(lowering.sizeValue(size));
      lowering.copy(first, state.emplace_back(memref::AllocOp::create(builder, type, sizes)));
      if (isJoined(result))
        state.push_back(code.integer(lowering.shapeOf(first).front()).value());
    } else {
      state.push_back(buffers.vector(code.integer(0), type.getElementType()));
      state.push_back(code.integer(0).value());
      for (Size size : lowering.shapeOf(result).drop_front())
        state.push_back(code.integer(isRunTimeSizeOf(size, result) ? 0 : size).value());
    }
  }

  FailureOr<SmallVector<Value>> iterate(ValueRange state) {
    Number step(builder, state[0]);
    for (unsigned index : {0, 1})
      memref::StoreOp::create(builder, state[index], lowering.buffer(body.getArgument(index)),
                              ValueRange());
    for (OpResult result : op.getResults()) {
      if (!isCarried(result) || !hasOwnSizes(result, lowering))
        continue;
      ValueRange part = partOf(state, result);
      lowering.bind(argumentOf(result),
                    isJoined(result) ? buffers.front(part.front(), sizesSoFar(result, part).front())
                                     : part.front());
    }
    FailureOr<SmallVector<Value>> made = lowering.lowerBlock(body);
    if (failed(made))
      return failure();

    SmallVector<Value> next{(step + 1).value(), state[1]};
    if (!onnx::isAbsent(op.getCond()))
      next[1] = code.load(buffers.asVector(made->front()), code.integer(0)).value();
    buffers.free(made->front());
    for (auto [result, buffer] : llvm::zip(op.getResults(), llvm::drop_begin(*made))) {
      if (!isReplaced(result)) {
        stack(result, buffer, step, partOf(state, result), next);
      } else if (hasOwnSizes(result, lowering)) {
        buffers.free(partOf(state, result).front());
        next.push_back(buffers.retyped(buffer, lowering.bufferType(result)));
      } else {
        buffers.move(buffer, lowering.buffer(result));
      }
    }
    return next;
  }

  /// `vector`, or a larger one with its first `used` elements if it cannot hold `needed`.
  Value withRoom(Value vector, Number used, Number needed) {
    auto choice = scf::IfOp::create(
        builder, (needed > buffers.sizesOf(vector).front()).value(),
        [&](OpBuilder &, Location) {
          Value larger = buffers.vector(needed * 2, getElementTypeOrSelf(vector));
          buffers.move(vector, larger, used);
          scf::YieldOp::create(builder, larger);
        },
        [&](OpBuilder &, Location) { scf::YieldOp::create(builder, vector); });
    return choice.getResult(0);
  }

  void stack(OpResult result, Value entry, Number step, ValueRange part,
             SmallVectorImpl<Value> &next) {
    SequentialCode::Numbers sizes = buffers.sizesOf(entry);
    Number count = buffers.product(sizes);
    Number start = step * count;
    Value target;
    if (hasOwnSizes(result, lowering)) {
      if (!isJoined(result))
        sizes.insert(sizes.begin(), code.integer(1));
      SequentialCode::Numbers before = sizesSoFar(result, part);
      for (size_t axis = 1; axis < sizes.size(); ++axis)
        if (isRunTimeSizeOf(lowering.shapeOf(result)[axis], result))
          lowering.require((step.equals(0) | sizes[axis].equals(before[axis])).value(),
                           "a value that it collects changes its shape between iterations");
      start = buffers.product(before);
      target = next.emplace_back(withRoom(part.front(), start, start + count));
      sizes[0] = before[0] + sizes[0];
      for (Number size : sizes)
        next.push_back(size.value());
    } else {
      target = buffers.asVector(lowering.buffer(result));
    }
    Value source = buffers.asVector(entry);
    code.forEach(
        count, [&](Number index) { code.store(code.load(source, index), target, start + index); });
    buffers.free(entry);
  }

  void finish(OpResult result, ValueRange part) {
    if (!hasOwnSizes(result, lowering))
      return;
    if (isReplaced(result)) {
      lowering.bind(result, part.front());
      lowering.own(part.front());
      return;
    }
    SequentialCode::Numbers sizes = sizesSoFar(result, part);
    SmallVector<Value> own;
    for (auto [size, stated] : llvm::zip(sizes, lowering.shapeOf(result)))
      if (isRunTimeSizeOf(stated, result))
        own.push_back(code.asIndex(size));
    buffers.move(part.front(), lowering.allocate(result, own), buffers.product(sizes));
  }

  onnx::LoopOp op;
  Block &body;
  Lowering &lowering;
  ImplicitLocOpBuilder &builder;
  Buffers buffers;
  SequentialCode code;
  /// Where each result's part of the state starts.
  SmallVector<size_t> starts;
};

LogicalResult lowerLoop(onnx::LoopOp op, Lowering &lowering) {
  return LoopLowering(op, lowering).build();
}

void lowerRequire(onnx::RequireOp op, Lowering &lowering) {
  // Conditions on sizes are the op's requirements, and have been checked.
  if (lowering.shapes.contentsOf(op.getCondition()))
    return;
  SequentialCode code(lowering);
  Value conditions = code.flat(op.getCondition());
  Number count = code.integer(product(lowering.shapeOf(op.getCondition())));
  Number holds =
      code.reduce(count, Number(lowering.builder, lowering.conditionValue(1)),
                  [&](Number index, SequentialCode::Numbers soFar) {
                    return SequentialCode::Numbers{soFar[0] & code.load(conditions, index)};
                  })[0];
  lowering.require(holds.value(), op.getMessage());
}

} // namespace

void addControlFlowLowerings(LoweringTable &table) {
  table.add(lowerIf);
  table.add(lowerLoop);
  table.add(lowerRequire);
}

} // namespace stairwell
