// An op that reads a sequence follows it back through inserts and erases to where it was made, and
// takes what it needs from those tensors. Where only a run can tell which, PackedSequence does
// that.

#include "compiler_core/frontends/onnx/composites/PackedSequence.h"
#include "compiler_core/frontends/onnx/ir/ControlOps.h"
#include "compiler_core/frontends/onnx/ir/SequenceOps.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// Chunks are listed one by one only up to this many.
constexpr int64_t longestList = 10'000;

/// Either a list of pieces or, where `whole` is set, that tensor cut into equal chunks, whose
/// number may be known only at run time.
class Sequence {
public:
  /// Nothing after an error, and while it is unknown how the sequence is made.
  static std::optional<Sequence> of(Value value, Expansion &e) {
    SmallVector<Operation *> steps{value.getDefiningOp()};
    while (isa_and_present<SequenceInsertOp, SequenceEraseOp>(steps.back()))
      steps.push_back(steps.back()->getOperand(0).getDefiningOp());
    Sequence sequence(e);
    for (Operation *step : llvm::reverse(steps))
      if (!step || !sequence.apply(step) || e.failed())
        return std::nullopt;
    return sequence;
  }

  Size length() const { return whole ? ceilDiv(whole.size(axis), chunk) : std::ssize(pieces); }

  Expr at(Size position) {
    if (!e.require(both(isLessEqual(0 - length(), position), isLess(position, length())),
                   "the position is out of range"))
      return {};
    position = select(isLess(position, 0), position + length(), position);
    if (whole && chunk != 1)
      return whole.slice(axis, position * chunk, (position + 1) * chunk);
    if (whole)
      return whole.gather(keepsAxis ? e.vector(position) : e.integer(position), axis);
    return pieces[*position.constant()]();
  }

  bool canFind(Size position) const { return whole || position.constant(); }

  std::optional<Exprs> stacks() {
    if (whole && chunk == 1)
      return Exprs{(keepsAxis ? whole.unsqueeze(axis + 1) : whole).moveAxis(axis, 0)};
    if (!list())
      return std::nullopt;
    return llvm::map_to_vector<2>(pieces, [](const Piece &piece) { return piece().unsqueeze(0); });
  }

  Expr joined(int64_t givenAxis, bool stacks) {
    if (whole && !keepsAxis) {
      int64_t to = e.axisIn(givenAxis, whole.rank() - !stacks);
      Expr moved = whole.moveAxis(axis, to);
      return stacks ? moved
                    : moved.reshape(join({moved.sizes(0, to), moved.size(to) * moved.size(to + 1),
                                          moved.sizes(to + 2)}));
    }
    if (whole && !stacks && e.axisIn(givenAxis, whole.rank()) == axis)
      return whole;
    if (!list() || !e.check(!pieces.empty(), "the sequence is empty"))
      return {};
    Exprs parts;
    for (const Piece &piece : pieces) {
      Expr part = piece();
      parts.push_back(stacks ? part.unsqueeze(e.axisIn(givenAxis, part.rank() + 1)) : part);
    }
    return parts.front().concat(ArrayRef(parts).drop_front(), givenAxis);
  }

private:
  /// Builds a tensor, so that only those which are read are ever sliced out.
  using Piece = std::function<Expr()>;

  explicit Sequence(Expansion &e) : e(e) {}

  Piece pieceOf(Value tensor) {
    return [piece = e.wrap(tensor)] { return piece; };
  }

  bool apply(Operation *op) {
    if (isa<UnpackSequenceOp>(op))
      return false;
    for (Value operand : op->getOperands())
      if (isa<TensorType>(operand.getType()) && !e.shapes.hasRank(operand))
        return false;
    if (auto split = dyn_cast<SplitToSequenceOp>(op))
      return cut(split);
    if (auto insertion = dyn_cast<SequenceInsertOp>(op))
      return insert(e.wrap(insertion.getTensor()), insertion.getPosition());
    if (auto erasure = dyn_cast<SequenceEraseOp>(op)) {
      std::optional<int64_t> index = listPosition(erasure.getPosition(), -1);
      if (index)
        pieces.erase(pieces.begin() + *index);
      return index.has_value();
    }
    for (Value operand : op->getOperands())
      pieces.push_back(pieceOf(operand));
    return isa<SequenceConstructOp, SequenceEmptyOp>(op);
  }

  bool cut(SplitToSequenceOp op) {
    Expr tensor = e.wrap(op.getInput()), split = e.wrap(op.getSplit());
    axis = e.axisIn(op.getAxis(), tensor.rank());
    if (split.rank() == 0) {
      whole = tensor;
      chunk = split ? e.single(split) : 1;
      keepsAxis = split || op.getKeepdims() != 0;
      return e.require(isLess(0, chunk), "the sequence's parts must have a positive length");
    }
    std::optional<Shape> lengths = e.elements(split);
    Size begin = 0;
    for (Size length : lengths.value_or(Shape())) {
      e.require(both(isLessEqual(0, length), isLessEqual(length, tensor.size(axis))),
                "a part of the sequence is negative, or longer than the axis");
      pieces.push_back([=, axis = axis] { return tensor.slice(axis, begin, begin + length); });
      begin = begin + length;
    }
    return lengths && e.require(isEqual(begin, tensor.size(axis)),
                                "the sequence's parts do not add up to the axis");
  }

  bool insert(const Expr &tensor, Value position) {
    bool last = isAbsent(position);
    if (whole && !keepsAxis && !length().constant() && (last || e.single(e.wrap(position)) == 0)) {
      whole = last ? whole.concat(tensor.unsqueeze(axis), axis)
                   : tensor.unsqueeze(axis).concat(whole, axis);
      return true;
    }
    std::optional<int64_t> index = listPosition(position, 0);
    if (index)
      pieces.insert(pieces.begin() + *index, pieceOf(tensor));
    return index.has_value();
  }

  /// The last position, which is also the default, is `pastEnd` beyond the list's length.
  std::optional<int64_t> listPosition(Value position, int64_t pastEnd) {
    std::optional<SmallVector<int64_t>> given = e.shapes.integersOf(position);
    if (!given || !list())
      return std::nullopt;
    int64_t count = std::ssize(pieces);
    int64_t index =
        given->empty() ? count + pastEnd : given->front() + (given->front() < 0 ? count : 0);
    bool fits = e.check(index >= 0 && index <= count + pastEnd,
                        "a position in the sequence is out of range");
    return fits ? std::optional(index) : std::nullopt;
  }

  /// Turns chunks into a list, if their number is known.
  bool list() {
    std::optional<int64_t> count = length().constant();
    if (!whole || !count || *count > longestList)
      return !whole;
    for (int64_t index = 0; index < *count; ++index)
      pieces.push_back([index, whole = whole, axis = axis, chunk = chunk, keeps = keepsAxis] {
        return keeps ? whole.slice(axis, chunk * index, chunk * (index + 1))
                     : whole.at(axis, index);
      });
    whole = {};
    return true;
  }

  Expansion &e;
  std::vector<Piece> pieces;
  Expr whole;
  int64_t axis = 0;
  Size chunk = 1;
  bool keepsAxis = true;
};

template <typename AnySequence>
Exprs read(AnySequence &sequence, Size position, Expansion &e) {
  if (e.opType() == "SequenceLength")
    return {e.integer(sequence.length())};
  if (e.opType() == "SequenceAt")
    return {sequence.at(position)};
  return {sequence.joined(e.intOf("axis"), e.flag("new_axis"))};
}

/// Elsewhere, a position that is not yet known comes from an input, and is compiled for.
bool mayChangeAsItRuns(Value sequence, Operation *reader) {
  while (isa_and_present<SequenceInsertOp, SequenceEraseOp>(sequence.getDefiningOp()))
    sequence = sequence.getDefiningOp()->getOperand(0);
  return sequence.getDefiningOp<UnpackSequenceOp>() || reader->getParentOfType<LoopOp>();
}

Exprs readSequence(Expansion &e) {
  Size position = e.input(1) ? e.single(e.input(1)) : 0;
  std::optional<Sequence> sequence = Sequence::of(e.input(0), e);
  if (sequence && sequence->canFind(position))
    return read(*sequence, position, e);
  if (e.failed() || (!sequence && !mayChangeAsItRuns(e.input(0), e.composite)))
    return {};
  std::optional<PackedSequence> packed = PackedSequence::of(e.input(0), {}, e);
  return packed ? read(*packed, position, e) : Exprs();
}

Exprs packSequence(Expansion &e) {
  std::optional<PackedSequence> packed = PackedSequence::of(e.input(0), e.input(1), e);
  return packed ? packed->vectors() : Exprs();
}

} // namespace

std::optional<Exprs> stacksOf(Value value, Expansion &e) {
  std::optional<Sequence> sequence = Sequence::of(value, e);
  return sequence ? sequence->stacks() : std::nullopt;
}

void defineSequences(DefinitionTable &table) {
  for (OpName name : std::to_array<OpName>({"ConcatFromSequence", "SequenceAt", "SequenceLength"}))
    table[name] = readSequence;
  table["PackSequence"] = packSequence;
}

} // namespace stairwell::onnx
