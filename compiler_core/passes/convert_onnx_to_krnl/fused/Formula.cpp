#include "compiler_core/passes/convert_onnx_to_krnl/fused/Formula.h"

#include "compiler_core/dialects/onnx/Fusion.h"
#include "compiler_core/dialects/onnx/Geometry.h"
#include "compiler_core/dialects/onnx/GraphOps.h"
#include "compiler_core/dialects/onnx/MovementOps.h"
#include "compiler_core/dialects/onnx/TunedOps.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

SmallVector<Operation *> opsOfGroup(Operation *group) {
  if (!isa<FusedOp>(group))
    return {group};
  return llvm::to_vector(
      llvm::make_pointer_range(group->getRegion(0).front().without_terminator()));
}

Formula::Formula(Operation *group, Shapes &shapes) : group(group), shapes(shapes) {
  Value output = group->getResult(0);
  Value yielded =
      isa<FusedOp>(group) ? group->getRegion(0).front().getTerminator()->getOperand(0) : output;
  ArrayRef<Size> shape = shapes.shapeOf(output);
  SmallVector<bool> isReduced(shape.size());
  for (Operation *op : opsOfGroup(group))
    if (roleOf(op, shapes) == Role::Reduction) {
      shape = shapes.shapeOf(op->getOperand(0));
      isReduced = reducedAxes(op, shapes);
    }
  for (auto [size, reduces] : llvm::zip(shape, isReduced)) {
    if (size != 1)
      (reduces ? inner : outer).push_back(extents.size());
    domain.push_back(size == 1 ? expressionOf(0) : addDimension(size));
  }
  Indices indices = domain;
  for (auto [index, size] : llvm::zip(indices, shapes.shapeOf(output)))
    if (size == 1)
      index = expressionOf(0);
  destination = elementOf(output, indices);
  result = termOf(yielded, indices);
}

bool Formula::holds(Operation *op) const {
  return op && (isa<FusedOp>(group) ? op->getParentOp() == group : op == group);
}

AffineExpr Formula::addDimension(Size extent) {
  extents.push_back(extent);
  return getAffineDimExpr(extents.size() - 1, group->getContext());
}

AffineExpr Formula::expressionOf(Size size) {
  if (std::optional<int64_t> constant = size.constant())
    return getAffineConstantExpr(*constant, group->getContext());
  if (!llvm::is_contained(symbols, size))
    symbols.push_back(size);
  return getAffineSymbolExpr(llvm::find(symbols, size) - symbols.begin(), group->getContext());
}

Term *Formula::add(Term term) { return &terms.emplace_back(std::move(term)); }

Term *Formula::elementOf(Value tensor, const Indices &indices) {
  return add({Term::Kind::Element, tensor, indices, Shape(shapes.shapeOf(tensor)), {}, {}});
}

Indices Formula::broadcast(ArrayRef<AffineExpr> indices, ArrayRef<Size> from, ArrayRef<Size> to) {
  Indices own;
  for (auto [index, size, full] :
       llvm::zip(indices.take_back(from.size()), from, to.take_back(from.size())))
    own.push_back(size == 1                ? expressionOf(0)
                  : mayStretch(size, full) ? index * expressionOf(isNot(isEqual(size, 1)))
                                           : index);
  return own;
}

std::pair<Value, Indices> Formula::sourceOf(Value tensor, Indices indices) {
  Operation *op = tensor.getDefiningOp();
  if (!holds(op) || !isa<TransposeOp, SliceOp, ExpandOp>(op))
    return {tensor, indices};
  Value source = op->getOperand(0);
  Indices moved = indices;
  if (isa<ExpandOp>(op))
    moved = broadcast(indices, shapes.shapeOf(source), shapes.shapeOf(tensor));
  else if (isa<TransposeOp>(op))
    for (auto [index, axis] : llvm::zip(indices, permutationOf(op, indices.size())))
      moved[axis] = index;
  else
    for (auto [index, axis] : llvm::zip(moved, sliceOf(op, shapes)))
      index = index * expressionOf(axis.step) + expressionOf(axis.start);
  return sourceOf(source, moved);
}

Term *Formula::termOf(Value tensor, const Indices &indices) {
  auto [source, at] = sourceOf(tensor, indices);
  for (auto &[where, term] : known[source])
    if (where == at)
      return term;
  Term *term = buildTerm(source, at);
  known[source].emplace_back(at, term);
  return term;
}

Term *Formula::buildTerm(Value tensor, const Indices &indices) {
  Operation *op = tensor.getDefiningOp();
  if (auto constant = dyn_cast_or_null<DenseElementsAttr>(constantOf(tensor)))
    if (constant.isSplat())
      return add({.kind = Term::Kind::Constant, .tensor = tensor});
  if (!holds(op))
    return elementOf(tensor, indices);
  if (isa<PadOp>(op))
    return buildPadded(op, indices);
  if (isa<PackColumnsOp>(op))
    return buildPacked(op, indices);

  switch (roleOf(op, shapes)) {
  case Role::Reduction:
    return add({.kind = Term::Kind::Reduction,
                .tensor = tensor,
                .operands = {termOf(op->getOperand(0), domain)}});
  case Role::Window:
    return buildWindow(op, indices);
  case Role::Contraction:
    return given = add({.kind = Term::Kind::Given, .tensor = tensor, .indices = indices});
  default:
    Term scalar{.kind = Term::Kind::Scalar, .tensor = tensor};
    for (Value operand : op->getOperands())
      scalar.operands.push_back(isAbsent(operand)
                                    ? nullptr
                                    : termOf(operand, broadcast(indices, shapes.shapeOf(operand),
                                                                shapes.shapeOf(tensor))));
    return add(scalar);
  }
}

Term *Formula::buildPadded(Operation *op, const Indices &indices) {
  auto pad = cast<PadOp>(op);
  Term guarded{.kind = Term::Kind::Guarded, .tensor = pad.getOutput()};
  Indices inside;
  for (auto [index, axis, size] :
       llvm::zip(indices, paddingOf(op, shapes), shapes.shapeOf(pad.getData()))) {
    inside.push_back(index - expressionOf(axis.before));
    if (axis.before != 0 || axis.after != 0) {
      guarded.indices.push_back(inside.back());
      guarded.shape.push_back(size);
    }
  }
  Value filling = pad.getConstantValue();
  guarded.operands = {termOf(pad.getData(), inside),
                      isAbsent(filling) ? nullptr
                                        : termOf(filling, Indices(shapes.shapeOf(filling).size(),
                                                                  expressionOf(0)))};
  return guarded.indices.empty() ? guarded.operands[0] : add(guarded);
}

Term *Formula::buildPacked(Operation *op, const Indices &indices) {
  auto pack = cast<PackColumnsOp>(op);
  AffineExpr column = indices.end()[-3] * pack.getWidth() + indices.back();
  Indices inside(ArrayRef(indices).drop_back(3));
  inside.append({indices.end()[-2], column});
  Term *element = termOf(pack.getInput(), inside);
  Size columns = shapes.shapeOf(pack.getInput()).back();
  if (ceilDiv(columns, pack.getWidth()) * pack.getWidth() == columns)
    return element;
  return add({Term::Kind::Guarded, pack.getOutput(), {column}, {columns}, {element, nullptr}, {}});
}

Term *Formula::buildWindow(Operation *op, const Indices &indices) {
  Term window{.kind = Term::Kind::Window, .tensor = op->getResult(0), .indices = indices};
  auto addCells = [&](Size count) {
    window.cells.push_back(extents.size());
    return addDimension(count);
  };
  Indices input = indices;
  Indices weight;
  SmallVector<WindowAxis> axes = *channelsLastWindowOf(op, shapes);
  for (auto [index, axis] : llvm::zip(llvm::drop_begin(input), axes)) {
    weight.push_back(addCells(axis.kernel));
    index = index * axis.stride + weight.back() * axis.dilation - expressionOf(axis.padBegin);
  }
  auto convolution = dyn_cast<ChannelsLastConvOp>(op);
  if (convolution) {
    ArrayRef<Size> weights = shapes.shapeOf(convolution.getW());
    int64_t channels = weights.end()[-2].extent();
    int64_t filters = weights.back().extent() / convolution.getGroup();
    weight.push_back(channels == 1 ? expressionOf(0) : addCells(channels));
    input.back() = convolution.getGroup() == 1
                       ? weight.back()
                       : indices.back().floorDiv(filters) * channels + weight.back();
    weight.push_back(indices.back());
  }
  window.operands.push_back(termOf(op->getOperand(0), input));
  if (convolution)
    window.operands.push_back(termOf(convolution.getW(), weight));
  return add(window);
}

bool Formula::canMerge(const Term &term, unsigned major, unsigned minor) const {
  SmallVector<size_t> axes;
  for (auto [axis, index] : llvm::enumerate(term.indices))
    if (index.isFunctionOfDim(major) || index.isFunctionOfDim(minor))
      axes.push_back(axis);
  if (axes.empty() || term.kind == Term::Kind::Given)
    return true;
  MLIRContext *context = group->getContext();
  return term.kind == Term::Kind::Element && axes.size() == 2 &&
         term.indices[axes[0]] == getAffineDimExpr(major, context) &&
         term.indices[axes[1]] == getAffineDimExpr(minor, context) &&
         product(ArrayRef(term.shape).slice(axes[0] + 1, axes[1] - axes[0])) == extents[minor] &&
         term.shape[axes[1]] == extents[minor];
}

void Formula::merge(SmallVectorImpl<unsigned> &dimensions) {
  for (size_t position = 1; position < dimensions.size();) {
    unsigned major = dimensions[position - 1];
    unsigned minor = dimensions[position];
    if (!llvm::all_of(terms, [&](const Term &term) { return canMerge(term, major, minor); })) {
      ++position;
      continue;
    }
    for (Term &term : terms) {
      auto *first = llvm::find(term.indices, getAffineDimExpr(major, group->getContext()));
      if (first == term.indices.end())
        continue;
      if (term.kind == Term::Kind::Given) {
        *first = expressionOf(0);
        continue;
      }
      size_t from = first - term.indices.begin();
      size_t to = llvm::find(term.indices, getAffineDimExpr(minor, group->getContext())) -
                  term.indices.begin();
      term.shape[to] = term.shape[to] * term.shape[from];
      term.shape.erase(term.shape.begin() + from, term.shape.begin() + to);
      term.indices.erase(first, term.indices.begin() + to);
    }
    extents[minor] = extents[minor] * extents[major];
    dimensions.erase(dimensions.begin() + position - 1);
  }
}

} // namespace stairwell
