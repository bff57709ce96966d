#include "compiler_core/frontends/onnx/ir/GeneratorOps.h"
#include "compiler_core/frontends/onnx/ir/GraphOps.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/to_loops/Indexer.h"
#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/sizes/SizeForm.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace stairwell {
namespace {

using onnx::Number;

void lowerConstant(onnx::ConstantOp op, Lowering &lowering) {
  lowering.bind(op.getOutput(),
                krnl::GlobalOp::create(lowering.builder, lowering.bufferType(op.getOutput()),
                                       constantName(op.getValue()), op.getValue()));
}

/// For ops that leave no code of their own: their contents are always known, or they have none.
void lowerToNothing(Operation *, Lowering &) {}

void lowerConstantOfShape(onnx::ConstantOfShapeOp op, Lowering &lowering) {
  Value result = lowering.allocate(op.getOutput());
  TypedAttr value =
      op.getValueAttr() ? onnx::splatOf(op.getValueAttr()) : lowering.builder.getF32FloatAttr(0);
  Indexer at(lowering);
  at.forEach(lowering.shapeOf(op.getOutput()), [&](Indexer::Position position) {
    at.store(arith::ConstantOp::create(lowering.builder, value), result, position);
  });
}

void lowerRange(onnx::RangeOp op, Lowering &lowering) {
  ImplicitLocOpBuilder &builder = lowering.builder;
  Indexer at(lowering);
  Type type = lowering.shapes.elementTypeOf(op.getOutput());
  Type wide = isa<FloatType>(type) ? Type(builder.getF64Type()) : builder.getI64Type();
  auto only = [&](Value operand) {
    return at.read(operand, Indexer::Position(lowering.shapeOf(operand).size(), at.of(Size(0))))
        .to(wide);
  };
  ArrayRef<Size> shape = lowering.shapeOf(op.getOutput());
  if (isRunTimeSizeOf(shape.front(), op.getOutput())) {
    Number start = only(op.getStart()), delta = only(op.getDelta());
    Number count = ((only(op.getLimit()) - start) / delta).apply<math::CeilOp>();
    lowering.require(((count < largestSize) & delta.differs(delta.constant(0))).value(),
                     "the range has no end");
    Number whole = count.max(count.constant(0)).to(builder.getI64Type());
    lowering.allocate(op.getOutput(), Value(arith::IndexCastOp::create(
                                          builder, builder.getIndexType(), whole.value())));
  } else {
    lowering.allocate(op.getOutput());
  }
  at.forEach(shape, [&](Indexer::Position position) {
    Number index(builder, arith::IndexCastOp::create(builder, builder.getI64Type(),
                                                     at.valueOf(position.front())));
    Number start = only(op.getStart());
    at.write(start + only(op.getDelta()) * index.to(wide), op.getOutput(), position);
  });
}

/// The function is that of backend/runtime/Run.h.
void lowerRunSeed(onnx::RunSeedOp op, Lowering &lowering) {
  constexpr StringLiteral name = "stairwellRunSeed";
  ImplicitLocOpBuilder &builder = lowering.builder;
  auto module = op->getParentOfType<ModuleOp>();
  auto source = module.lookupSymbol<func::FuncOp>(name);
  if (!source) {
    auto atEnd = OpBuilder::atBlockEnd(module.getBody());
    source = func::FuncOp::create(atEnd, module.getLoc(), name,
                                  builder.getFunctionType({}, builder.getI64Type()));
    source.setPrivate();
  }
  Value result = lowering.allocate(op.getOutput());
  memref::StoreOp::create(builder, func::CallOp::create(builder, source).getResult(0), result,
                          ValueRange());
}

} // namespace

void addGeneratorLowerings(LoweringTable &table) {
  table.add(lowerConstant);
  table.add(lowerConstantOfShape);
  table.add(lowerRange);
  table.add(lowerRunSeed);
  for (StringRef name : {onnx::NoValueOp::getOperationName(), onnx::ShapeOp::getOperationName(),
                         onnx::SizesOp::getOperationName(), onnx::IndexOp::getOperationName(),
                         onnx::CheckOp::getOperationName()})
    table.add(name, lowerToNothing);
}

} // namespace stairwell
