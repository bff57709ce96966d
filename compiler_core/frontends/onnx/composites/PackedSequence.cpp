#include "compiler_core/frontends/onnx/composites/PackedSequence.h"

#include "compiler_core/frontends/onnx/composites/Definitions.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/frontends/onnx/ir/SequenceOps.h"

using namespace mlir;

namespace stairwell::onnx {

bool CommonSizes::include(ArrayRef<Size> shape) {
  if (!sizes)
    sizes.emplace(shape);
  for (auto [common, size] : llvm::zip(*sizes, shape))
    // One that depends on data may be another in each iteration.
    if (common != size || size.dependsOnData())
      common = -1;
  return sizes->size() == shape.size();
}

Size PackedSequence::Rope::length() const {
  Size total = 0;
  for (const Expr &part : parts)
    total = total + part.size(0);
  return total;
}

PackedSequence::Rope PackedSequence::Rope::slice(Size begin, Size end) const {
  Rope cut;
  for (const Expr &part : parts) {
    cut.parts.push_back(part.slice(0, maxOf(begin, 0), maxOf(end, 0)));
    begin = begin - part.size(0);
    end = end - part.size(0);
  }
  return cut;
}

void PackedSequence::Rope::replace(Size begin, Size end, ArrayRef<Expr> replacement) {
  Exprs edited{slice(0, begin).whole()};
  llvm::append_range(edited, replacement);
  edited.push_back(slice(end, length()).whole());
  parts = edited;
}

PackedSequence::PackedSequence(Value sequence, Expansion &e)
    : e(e), elementType(innermostType(sequence.getType())) {}

std::optional<PackedSequence> PackedSequence::of(Value sequence, Value prefix, Expansion &e) {
  PackedSequence packed(sequence, e);
  if (!packed.read(sequence, prefix) || e.failed())
    return std::nullopt;
  if (packed.elements.parts.empty()) {
    packed.elements.parts.push_back(e.number(0, packed.elementType).expand(Size(0)));
    packed.layout.parts.push_back(e.vector({}));
  }
  return packed;
}

FailureOr<bool> PackedSequence::includeSizes(Operation *pack, CommonSizes &common, Shapes &shapes) {
  Operation *previous = pack->getPrevNode();
  Expansion e(shapes, pack);
  PackedSequence packed(pack->getOperand(0), e);
  packed.common = common;
  bool complete = packed.read(pack->getOperand(0), pack->getOperand(1));
  common = packed.common;
  while (pack->getPrevNode() != previous)
    eraseInferred(pack->getPrevNode(), shapes);
  return e.failed() ? FailureOr<bool>(failure()) : complete;
}

/// Goes on past a step that has to wait, to learn the sizes in the others.
bool PackedSequence::read(Value sequence, Value prefix) {
  SmallVector<Operation *> steps;
  while (sequence != prefix && isa_and_present<SequenceInsertOp, SequenceEraseOp, UnpackSequenceOp>(
                                   sequence.getDefiningOp())) {
    steps.push_back(sequence.getDefiningOp());
    sequence = steps.back()->getOperand(0);
  }
  bool complete = true;
  if (sequence != prefix && !isAbsent(sequence)) {
    std::optional<Exprs> stacks = stacksOf(sequence, e);
    complete = stacks && llvm::all_of(*stacks, [&](const Expr &stack) { return insert(stack); });
    if (complete && stacks->size() > 1) {
      elements.parts = {elements.whole()};
      layout.parts = {layout.whole()};
    }
  }
  for (Operation *step : llvm::reverse(steps))
    complete &= apply(step);
  return complete;
}

bool PackedSequence::apply(Operation *step) {
  if (auto unpack = dyn_cast<UnpackSequenceOp>(step)) {
    if (!isAbsent(unpack.getSizes()) &&
        !include(e.elements(e.wrap(unpack.getSizes())).value_or(Shape())))
      return false;
    if (!e.shapes.knowsOperands(step))
      return false;
    elements.parts.push_back(e.wrap(unpack.getElements()));
    layout.parts.push_back(e.wrap(unpack.getLayout()));
    return true;
  }
  if (!e.shapes.knowsOperands(step))
    return false;
  Expr given = e.wrap(step->getOperands().back());
  std::optional<Size> position = given ? std::optional(e.single(given)) : std::nullopt;
  if (auto insertion = dyn_cast<SequenceInsertOp>(step))
    return insert(e.wrap(insertion.getTensor()).unsqueeze(0), position);
  if (!common.sizes || elements.parts.empty())
    return false;
  erase(checked(position.value_or(-1)));
  return true;
}

bool PackedSequence::include(ArrayRef<Size> shape) {
  return e.check(common.include(shape),
                 "the tensors of a sequence that is built or indexed at run time differ in rank");
}

bool PackedSequence::insert(const Expr &stack, std::optional<Size> position) {
  Shape shape = stack.sizes(1);
  if (!include(shape))
    return false;
  Expr flat = stack.reshape(stack.count());
  Expr rows = e.vector(join({product(shape), shape}))
                  .expand({stack.size(0), width()})
                  .reshape(stack.size(0) * width());
  if (!position || elements.parts.empty()) {
    if (position)
      checked(*position, 1);
    elements.parts.push_back(flat);
    layout.parts.push_back(rows);
    return true;
  }
  Size index = checked(*position, 1), start = startOf(index);
  elements.replace(start, start, flat);
  layout.replace(index * width(), index * width(), rows);
  return true;
}

void PackedSequence::erase(Size position) {
  Size start = startOf(position);
  elements.replace(start, start + product(shapeAt(position)), {});
  layout.replace(position * width(), (position + 1) * width(), {});
}

Size PackedSequence::length() const { return floorDiv(layout.length(), width()); }

Size PackedSequence::checked(Size position, int64_t pastEnd) const {
  // Not `require`: a branch that reads a sequence may be one that is never taken while it is empty.
  Size fits = both(isLessEqual(0 - length(), position), isLess(position, length() + pastEnd));
  e.requireEach(e.integer(fits) > 0, "the position in the sequence is out of range");
  return select(isLess(position, 0), position + length(), position);
}

/// Counts from the end, where a Loop reads most.
Size PackedSequence::startOf(Size position) const {
  if (!llvm::is_contained(*common.sizes, Size(-1)))
    return position * product(*common.sizes);
  Expr rows = layout.slice(position * width(), layout.length()).whole();
  return elements.length() -
         e.single(rows.slice(0, 0, INT64_MAX, width()).reduce("ReduceSum", {0}));
}

Shape PackedSequence::shapeAt(Size position) const {
  Shape shape = *common.sizes;
  if (!llvm::is_contained(shape, Size(-1)))
    return shape;
  Expr row =
      layout.slice(position * width() + 1, (position + 1) * width()).whole().reshape(width() - 1);
  Shape stored = e.elements(row).value_or(shape);
  for (auto [size, own] : llvm::zip(shape, stored))
    size = size == -1 ? maxOf(own, 0) : size;
  return shape;
}

Expr PackedSequence::at(Size position) const {
  if (!common.sizes)
    return {};
  position = checked(position);
  Shape shape = shapeAt(position);
  Size start = startOf(position);
  return elements.slice(start, start + product(shape)).whole().reshape(shape);
}

Expr PackedSequence::joined(int64_t givenAxis, bool stacks) const {
  if (!common.sizes)
    return {};
  int64_t axis = e.axisIn(givenAxis, std::ssize(*common.sizes) + stacks);
  if (e.failed())
    return {};
  // The tensors are joined along their first axis, and the Loop checks that the others agree.
  auto next = [&](Expr step, Exprs carried) {
    Shape shape = shapeAt(e.single(step));
    Size start = e.single(carried[0]), end = start + product(shape);
    Expr tensor = elements.slice(start, end).whole().reshape(shape);
    return Exprs{e.integer(end), stacks ? tensor.unsqueeze(0) : tensor.moveAxis(axis, 0)};
  };
  return e.loop(length(), e.integer(0), next, /*joined=*/1)[1].moveAxis(0, axis);
}

Exprs PackedSequence::vectors() const { return {elements.whole(), layout.whole()}; }

} // namespace stairwell::onnx
