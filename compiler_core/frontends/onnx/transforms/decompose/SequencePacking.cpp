// A sequence is packed where it leaves a branch or an iteration, and unpacked where it arrives. If
// it is only appended to on the way, just the new tensors travel, and a Loop joins them to those of
// earlier iterations in place, so that building a sequence takes linear time.
//
// What is read from a sequence has the sizes that all its tensors share. Those may be computed from
// what was read, so they are widened, round by round, until they hold for everything that is
// packed.

#include "compiler_core/frontends/onnx/transforms/decompose/SequencePacking.h"

#include "compiler_core/frontends/onnx/composites/Definitions.h"
#include "compiler_core/frontends/onnx/composites/PackedSequence.h"
#include "compiler_core/frontends/onnx/ir/ControlOps.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/frontends/onnx/ir/SequenceOps.h"

using namespace mlir;

namespace stairwell {
namespace {

bool isSequence(Value value) { return isa<onnx::SeqType>(value.getType()); }

Operation *yieldOf(Region &region) { return &region.front().back(); }

/// The sequence that one op has appended to in order to make `sequence`; otherwise null.
Value appendedTo(Value sequence) {
  if (auto insertion = sequence.getDefiningOp<onnx::SequenceInsertOp>())
    return onnx::isAbsent(insertion.getPosition()) ? insertion.getInput() : Value();
  auto unpack = sequence.getDefiningOp<onnx::UnpackSequenceOp>();
  return unpack && isSequence(unpack.getPrefix()) ? unpack.getPrefix() : Value();
}

/// The longest sequence that both were made from by appending; otherwise null.
Value commonPrefix(Value a, Value b) {
  DenseSet<Value> prefixes;
  for (; a; a = appendedTo(a))
    prefixes.insert(a);
  while (b && !prefixes.contains(b))
    b = appendedTo(b);
  return b;
}

/// The way of one sequence through one If or Loop.
struct Passage {
  SmallVector<Operation *, 2> packs;
  SmallVector<onnx::UnpackSequenceOp, 2> unpacks;
  onnx::CommonSizes common;
  /// Whether the rank of some tensor that is packed is still unknown.
  bool waits = false;
};

/// Puts the two vectors in the place of one sequence among an op's results.
class Packing {
public:
  Packing(OpResult result, onnx::Shapes &shapes)
      : op(result.getOwner()), index(result.getResultNumber()), type(result.getType()),
        shapes(shapes), graph(shapes, op), none(graph.none()),
        vectorTypes{UnrankedTensorType::get(onnx::innermostType(type)),
                    UnrankedTensorType::get(graph.builder.getI64Type())} {}

  /// Returns the op that has taken the place of the old one.
  Operation *run() { return isa<onnx::IfOp>(op) ? throughBranches() : throughLoop(); }

  Passage passage;

private:
  Operation *throughBranches() {
    Operation *first = yieldOf(op->getRegion(0)), *second = yieldOf(op->getRegion(1));
    Value prefix = commonPrefix(first->getOperand(index), second->getOperand(index));
    pack(first, index, prefix);
    pack(second, index, prefix);
    return replaceOp(prefix);
  }

  Operation *throughLoop() {
    auto loop = cast<onnx::LoopOp>(op);
    Block &body = loop.getBody().front();
    Value carried = body.getArgument(2 + index);
    bool grows = commonPrefix(body.back().getOperand(1 + index), carried) != nullptr;
    Value prefix = grows ? loop.getInitial()[index] : Value();
    pack(op, 2 + index, prefix);
    pack(&body.back(), 1 + index, grows ? carried : Value());

    SmallVector<Value> vectors;
    for (auto [offset, vector] : llvm::enumerate(vectorTypes))
      vectors.push_back(body.insertArgument(3 + index + offset, vector, op->getLoc()));
    onnx::replaceInferred(carried, unpack(OpBuilder::atBlockBegin(&body), prefix, vectors), shapes);
    body.eraseArgument(2 + index);

    SmallVector<int64_t> joined = onnx::integersAttribute(op, "joined");
    for (int64_t &result : joined)
      result += result > index;
    if (grows)
      joined.append({index, index + 1});
    if (!joined.empty())
      loop.setJoinedAttr(graph.builder.getI64ArrayAttr(joined));
    return replaceOp(prefix);
  }

  void pack(Operation *user, unsigned operand, Value prefix) {
    OpBuilder builder(user);
    auto packed =
        onnx::PackSequenceOp::create(builder, op->getLoc(), vectorTypes,
                                     ValueRange{user->getOperand(operand), prefix ? prefix : none});
    user->setOperands(operand, 1, packed.getResults());
    passage.packs.push_back(packed);
  }

  Value unpack(OpBuilder builder, Value prefix, ValueRange vectors) {
    return passage.unpacks.emplace_back(onnx::UnpackSequenceOp::create(
        builder, op->getLoc(), TypeRange(type),
        ValueRange{prefix ? prefix : none, vectors[0], vectors[1], none}));
  }

  Operation *replaceOp(Value prefix) {
    OperationState state(op->getLoc(), op->getName(), op->getOperands(), op->getResultTypes(),
                         op->getAttrs());
    state.types.insert(state.types.erase(state.types.begin() + index), vectorTypes.begin(),
                       vectorTypes.end());
    for (Region &region : op->getRegions())
      state.addRegion()->takeBody(region);
    Operation *replacement = graph.builder.create(state);
    SmallVector<Value> results(replacement->getResults());
    results[index] = unpack(graph.builder, prefix, ArrayRef(results).slice(index, 2));
    results.erase(results.begin() + index + 1);
    graph.replace(op, results);
    return replacement;
  }

  Operation *op;
  int64_t index;
  Type type;
  onnx::Shapes &shapes;
  onnx::GraphBuilder graph;
  Value none;
  SmallVector<Type, 2> vectorTypes;
};

/// Null if there is none, or if the op is so malformed that it will be refused.
OpResult sequenceToPack(Operation *op) {
  auto loop = dyn_cast<onnx::LoopOp>(op);
  for (OpResult result : llvm::make_filter_range(op->getResults(), isSequence)) {
    unsigned index = result.getResultNumber();
    auto yieldsOne = [&](Region &region) {
      return isSequence(yieldOf(region)->getOperand(index + (loop ? 1 : 0)));
    };
    if ((loop ? index < loop.getInitial().size() && isSequence(loop.getInitial()[index])
              : isa<onnx::IfOp>(op)) &&
        llvm::all_of(op->getRegions(), yieldsOne))
      return result;
  }
  return nullptr;
}

/// A Loop that starts with no tensors, and makes each from an earlier one, has a branch that
/// supplies the first.
std::optional<ArrayRef<Size>> shapeOfFirstTensor(Operation *control, onnx::Shapes &shapes) {
  std::optional<ArrayRef<Size>> shape;
  control->walk([&](onnx::IfOp choice) {
    for (auto [a, b] : llvm::zip(yieldOf(choice.getThenBranch())->getOperands(),
                                 yieldOf(choice.getElseBranch())->getOperands()))
      if (!shape && shapes.hasRank(a) != shapes.hasRank(b) &&
          !a.getDefiningOp<onnx::PackSequenceOp>())
        shape = shapes.shapeOf(shapes.hasRank(a) ? a : b);
  });
  return shape;
}

/// Gives true if the passage's sizes have changed.
FailureOr<bool> widen(Passage &passage, onnx::Shapes &shapes) {
  onnx::CommonSizes before = passage.common;
  passage.waits = false;
  for (Operation *pack : passage.packs) {
    FailureOr<bool> complete = onnx::PackedSequence::includeSizes(pack, passage.common, shapes);
    if (failed(complete))
      return failure();
    passage.waits |= !*complete;
  }
  return passage.common != before;
}

/// The same for when no round brings news, and yet the passage waits.
bool guess(Passage &passage, Operation *control, onnx::Shapes &shapes) {
  onnx::CommonSizes before = passage.common;
  if (passage.common.sizes)
    llvm::fill(*passage.common.sizes, -1);
  else if (auto shape = shapeOfFirstTensor(control, shapes))
    passage.common.include(*shape);
  return passage.common != before;
}

/// `ops` are `control` and what has been built around it.
LogicalResult settleSizes(MutableArrayRef<Passage> passages, Operation *control,
                          llvm::iterator_range<Block::iterator> ops, onnx::Shapes &shapes) {
  onnx::GraphBuilder graph(shapes, &*ops.begin());
  for (bool changed = true; changed;) {
    if (!llvm::all_of(ops, [&](Operation &op) { return succeeded(shapes.infer(&op)); }))
      return failure();
    changed = false;
    auto announce = [&](Passage &passage) {
      Value sizes = graph.sizes(*passage.common.sizes);
      for (onnx::UnpackSequenceOp unpack : passage.unpacks)
        unpack.getSizesMutable().assign(sizes);
      changed = true;
    };
    for (Passage &passage : passages) {
      FailureOr<bool> widened = widen(passage, shapes);
      if (failed(widened))
        return failure();
      if (*widened)
        announce(passage);
    }
    for (Passage &passage : passages)
      if (!changed && passage.waits && guess(passage, control, shapes))
        announce(passage);
  }
  return success();
}

} // namespace

bool handsOnSequence(Operation *op) { return sequenceToPack(op) != nullptr; }

LogicalResult packSequences(Operation *control, onnx::Shapes &shapes) {
  Block *block = control->getBlock();
  Operation *previous = control->getPrevNode(), *next = control->getNextNode();
  std::vector<Passage> passages;
  // Inner ops come first, and so `control` last.
  control->walk([&](Operation *op) {
    while (OpResult result = sequenceToPack(op)) {
      Packing packing(result, shapes);
      control = op = packing.run();
      passages.push_back(std::move(packing.passage));
    }
  });
  Operation *first = previous ? previous->getNextNode() : &block->front();
  return settleSizes(passages, control, {first->getIterator(), next->getIterator()}, shapes);
}

} // namespace stairwell
