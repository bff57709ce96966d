#include "compiler_core/frontends/onnx/to_loops/Indexer.h"
#include "compiler_core/kernel/codegen/Emitters.h"
#include "compiler_core/loops/ir/KrnlOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace stairwell {
namespace {

ArrayRef<int64_t> staticShapeOf(Value tensor) {
  return cast<ShapedType>(tensor.getType()).getShape();
}

struct GraphBuffers : kernel::Buffers {
  explicit GraphBuffers(Lowering &lowering) : lowering(lowering) {}

  Value bufferOf(Value tensor) override { return lowering.buffer(housing().wholeOf(tensor)); }
  Value allocate(OpResult result) override {
    const Value whole = housing().wholeOf(result), made = lowering.buffer(whole);
    return made ? made : lowering.allocate(whole);
  }
  SmallVector<OpFoldResult> shiftsOf(Value tensor) override {
    const kernel::Housing::Home *home = housing().homeOf(tensor);
    SmallVector<OpFoldResult> shifts;
    if (home)
      for (auto [start, size, room] :
           llvm::zip(home->corner, staticShapeOf(tensor), staticShapeOf(home->whole)))
        shifts.push_back(size == room ? OpFoldResult() : lowering.builder.getIndexAttr(start));
    // So that layers which differ only in their channels of a Concat share their code.
    if (!shifts.empty() && shifts.back())
      shifts.back() = parameter(home->corner.back());
    return shifts;
  }
  void release(Value buffer) override {
    memref::DeallocOp::create(lowering.builder, buffer.getLoc(), buffer);
  }
  Value index(int64_t value) override { return lowering.sizeValue(value); }

  Value scalarOf(Value outside) override {
    return outside.getType().isIndex() ? lowering.sizeValue(*lowering.shapes.indexOf(outside))
                                       : lowering.buffer(outside);
  }

  Value parameter(int64_t value) {
    const Value constant = index(value);
    for (Operation *user : constant.getUsers())
      if (auto known = dyn_cast<krnl::ParameterOp>(user))
        return known;
    const OpBuilder::InsertionGuard guard(lowering.builder);
    lowering.builder.setInsertionPointAfterValue(constant);
    return krnl::ParameterOp::create(lowering.builder, constant.getLoc(), constant.getType(),
                                     constant);
  }

  const kernel::Housing &housing() const { return lowering.housing; }

  Lowering &lowering;
};

void lowerFormula(kernel::FormulaOp op, Lowering &lowering) {
  GraphBuffers buffers(lowering);
  kernel::emitKernel(op, buffers, lowering.builder);
}

void lowerBands(kernel::BandsOp op, Lowering &lowering) {
  GraphBuffers buffers(lowering);
  kernel::emitBands(op, buffers, lowering.builder);
}

/// Where a tensor starts in its buffer.
SmallVector<int64_t, 4> cornerOf(Value tensor, const Lowering &lowering) {
  const kernel::Housing::Home *home = lowering.housing.homeOf(tensor);
  return home ? home->corner : SmallVector<int64_t, 4>(staticShapeOf(tensor).size(), 0);
}

void lowerAssemble(kernel::AssembleOp op, Lowering &lowering) {
  using Position = Indexer::Position;
  GraphBuffers buffers(lowering);
  const Value whole = buffers.allocate(op->getResult(0));
  const SmallVector<int64_t, 4> origin = cornerOf(op, lowering);
  auto moved = [](Position position, ArrayRef<int64_t> by) {
    for (auto [index, more] : llvm::zip(position, by))
      index = index + more;
    return position;
  };
  auto write = [&](ArrayRef<int64_t> corner, ArrayRef<int64_t> shape,
                   function_ref<Value(Indexer &, Position)> element) {
    Indexer at(lowering);
    if (!llvm::is_contained(shape, 0))
      at.forEach(Shape(shape.begin(), shape.end()), [&](Position position) {
        at.store(element(at, position), whole, moved(moved(position, corner), origin));
      });
  };
  for (auto [part, corner] : llvm::zip(op.getParts(), op.getCorners())) {
    const SmallVector<int64_t, 4> source = cornerOf(part, lowering);
    auto isThere = [&](size_t axis) { return source[axis] == origin[axis] + corner[axis]; };
    const Value buffer = buffers.bufferOf(part);
    if (buffer != whole || !llvm::all_of(llvm::seq(source.size()), isThere))
      write(corner, staticShapeOf(part), [&](Indexer &at, Position position) {
        return at.load(buffer, moved(position, source));
      });
  }
  if (!op.getFill())
    return;
  const Value fill = arith::ConstantOp::create(lowering.builder, *op.getFill());
  SmallVector<int64_t, 4> corner(origin.size(), 0), shape(staticShapeOf(op));
  for (auto [axis, start, size] : llvm::enumerate(op.getAt(), staticShapeOf(op.getParts()[0]))) {
    const int64_t room = shape[axis];
    for (auto [from, to] : {std::pair<int64_t, int64_t>(0, start), {start + size, room}}) {
      std::tie(corner[axis], shape[axis]) = std::pair(from, to - from);
      write(corner, shape, [&](Indexer &, const Position &) { return fill; });
    }
    std::tie(corner[axis], shape[axis]) = std::pair(start, size);
  }
}

/// Its value is a size, which is computed where a kernel asks for it.
void lowerIndexArithmetic(affine::AffineApplyOp, Lowering &) {}

LogicalResult lowerScalar(arith::ConstantOp op, Lowering &lowering) {
  if (!op.getType().isIntOrIndexOrFloat())
    return op.emitOpError("must be a scalar among onnx ops; a tensor is an onnx.Constant");
  lowering.bind(op, lowering.builder.clone(*op)->getResult(0));
  return success();
}

} // namespace

void addKernelLowerings(LoweringTable &table) {
  table.add(lowerAssemble);
  table.add(lowerBands);
  table.add(lowerFormula);
  table.add(lowerIndexArithmetic);
  table.add(lowerScalar);
}

} // namespace stairwell
