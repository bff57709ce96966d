#include "compiler_core/frontends/onnx/ir/Window.h"
#include "compiler_core/frontends/onnx/ir/WindowOps.h"
#include "compiler_core/frontends/onnx/to_loops/Indexer.h"
#include "compiler_core/support/ir/ElementTypes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace stairwell {
namespace {

using onnx::Number;
using onnx::WindowAxis;
using Position = Indexer::Position;
using Values = SmallVector<Value>;

/// Loops over the cells of the window that belongs to one element of a result.
class WindowLoops {
public:
  using Body = function_ref<Values(Position cell, Position input, ValueRange carried)>;

  WindowLoops(Operation *op, Lowering &lowering, Indexer &at)
      : axes(onnx::windowOf(op, lowering.shapes)), lowering(lowering), at(at) {}

  Shape kernel() const {
    return llvm::to_vector_of<Size, 4>(
        llvm::map_range(axes, [](auto &axis) { return axis.kernel; }));
  }

  /// `body` runs for the cells that lie in the input, or with `withPadding` in its padding too. It
  /// gets spatial positions only.
  Values reduce(ArrayRef<AffineExpr> output, ValueRange inits, Body body,
                bool withPadding = false) {
    return at.reduce(kernel(), inits, [&](Position cell, ValueRange carried) {
      Position input;
      for (auto [axis, window, index] : llvm::zip(axes, output.drop_front(2), cell))
        input.push_back(window * axis.stride + index * axis.dilation - at.of(axis.padBegin));
      Value counts = isInside(input, withPadding);
      if (!counts)
        return body(cell, input, carried);
      ImplicitLocOpBuilder &builder = lowering.builder;
      auto branch = scf::IfOp::create(builder, carried.getTypes(), counts, /*withElseRegion=*/true);
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPointToEnd(branch.thenBlock());
      scf::YieldOp::create(builder, body(cell, input, carried));
      builder.setInsertionPointToEnd(branch.elseBlock());
      scf::YieldOp::create(builder, carried);
      return Values(branch.getResults());
    });
  }

private:
  /// Null where every cell is.
  Value isInside(ArrayRef<AffineExpr> input, bool withPadding) {
    ImplicitLocOpBuilder &builder = lowering.builder;
    Value inside;
    for (auto [axis, index] : llvm::zip(axes, input)) {
      if (!axis.mayOverrun() && (withPadding || !axis.mayUnderrun()))
        continue;
      Value shifted = at.valueOf(withPadding ? index + at.of(axis.padBegin) : index);
      Size length = withPadding ? axis.padBegin + axis.input + axis.padEnd : axis.input;
      // As an unsigned number, a negative index is too large.
      Value fits = arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, shifted,
                                         lowering.sizeValue(length));
      inside = inside ? arith::AndIOp::create(builder, inside, fits) : fits;
    }
    return inside;
  }

  SmallVector<WindowAxis> axes;
  Lowering &lowering;
  Indexer &at;
};

Position join(AffineExpr first, AffineExpr channel, ArrayRef<AffineExpr> spatial) {
  Position position{first, channel};
  llvm::append_range(position, spatial);
  return position;
}

void lowerConv(onnx::ConvOp op, Lowering &lowering) {
  ArrayRef<Size> weights = lowering.shapeOf(op.getW());
  Size filtersInGroup = maxOf(floorDiv(weights[0], op.getGroup()), 1), channelsInGroup = weights[1];
  Type type = summationType(lowering.shapes.elementTypeOf(op.getOutput()),
                            product(weights.drop_front()).extent());
  lowering.allocate(op.getOutput());
  Indexer at(lowering);
  WindowLoops window(op, lowering, at);
  at.forEach(lowering.shapeOf(op.getOutput()), [&](Position output) {
    AffineExpr image = output[0], filter = output[1];
    AffineExpr firstChannel = op.getGroup() == 1
                                  ? at.of(Size(0))
                                  : filter.floorDiv(at.of(filtersInGroup)) * at.of(channelsInGroup);
    Number bias =
        onnx::isAbsent(op.getB()) ? at.number(0, type) : at.read(op.getB(), filter).to(type);
    Values sum =
        window.reduce(output, bias.value(), [&](Position cell, Position input, ValueRange soFar) {
          return at.reduce(channelsInGroup, soFar, [&](Position channel, ValueRange partial) {
            Number element = at.read(op.getX(), join(image, firstChannel + channel.front(), input));
            Number weight = at.read(op.getW(), join(filter, channel.front(), cell));
            Number term = (element * weight).to(type);
            return Values{(Number(lowering.builder, partial.front()) + term).value()};
          });
        });
    at.write({lowering.builder, sum.front()}, op.getOutput(), output);
  });
}

void lowerAveragePool(onnx::AveragePoolOp op, Lowering &lowering) {
  ImplicitLocOpBuilder &builder = lowering.builder;
  lowering.allocate(op.getOutput());
  Indexer at(lowering);
  WindowLoops window(op, lowering, at);
  Type type = summationType(lowering.shapes.elementTypeOf(op.getOutput()),
                            product(window.kernel()).extent());
  at.forEach(lowering.shapeOf(op.getOutput()), [&](Position output) {
    Value zero = at.number(0, type).value();
    Values sum = window.reduce(output, zero, [&](Position, Position input, ValueRange soFar) {
      Number element = at.read(op.getX(), join(output[0], output[1], input)).to(type);
      return Values{(Number(builder, soFar.front()) + element).value()};
    });
    auto countCell = [&](Position, Position, ValueRange soFar) {
      return Values{(Number(builder, soFar.front()) + 1).value()};
    };
    Values count = window.reduce(output, zero, countCell, op.getCountIncludePad());
    at.write(Number(builder, sum.front()) / Number(builder, count.front()), op.getOutput(), output);
  });
}

/// The position in the whole input; `storage_order` 1 reverses the spatial axes.
AffineExpr flatIndex(Position position, Shape shape, bool reversed, Indexer &at) {
  if (reversed) {
    std::reverse(position.begin() + 2, position.end());
    std::reverse(shape.begin() + 2, shape.end());
  }
  AffineExpr flat = at.of(Size(0));
  for (auto [index, size] : llvm::zip(position, shape))
    flat = flat * at.of(size) + index;
  return flat;
}

template <typename Op>
void lowerMaxPool(Op op, Lowering &lowering) {
  ImplicitLocOpBuilder &builder = lowering.builder;
  Value indices =
      op->getNumResults() == 2 && !onnx::isAbsent(op->getResult(1)) ? op->getResult(1) : Value();
  Type type = lowering.shapes.elementTypeOf(op.getOutput());
  lowering.allocate(op.getOutput());
  if (indices)
    lowering.allocate(indices);
  Indexer at(lowering);
  WindowLoops window(op, lowering, at);
  at.forEach(lowering.shapeOf(op.getOutput()), [&](Position output) {
    Values found{at.extreme(/*highest=*/false, type).value()};
    if (indices)
      found.push_back(at.number(-1, builder.getI64Type()).value());
    found = window.reduce(output, found, [&](Position, Position input, ValueRange soFar) {
      Position position = join(output[0], output[1], input);
      Number element = at.read(op.getX(), position), best(builder, soFar[0], element.isUnsigned());
      Values next{best.max(element).value()};
      if (!indices)
        return next;
      AffineExpr flat =
          flatIndex(position, Shape(lowering.shapeOf(op.getX())), op.getStorageOrder(), at);
      Number here(builder,
                  arith::IndexCastOp::create(builder, builder.getI64Type(), at.valueOf(flat)));
      Number bestIndex(builder, soFar[1]);
      Number wins =
          (element > best) | (bestIndex < 0) | (element.differs(element) & best.equals(best));
      next.push_back(wins.choose(here, bestIndex).value());
      return next;
    });
    at.write({builder, found[0]}, op.getOutput(), output);
    if (indices)
      at.write({builder, found[1]}, indices, output);
  });
}

} // namespace

void addWindowLowerings(LoweringTable &table) {
  table.add(lowerConv);
  table.add(lowerAveragePool);
  table.add(lowerMaxPool<onnx::MaxPoolOp>);
  table.add(lowerMaxPool<onnx::MaxPoolSingleOutOp>);
}

} // namespace stairwell
