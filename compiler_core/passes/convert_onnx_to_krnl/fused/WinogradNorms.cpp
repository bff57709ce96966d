#include "compiler_core/dialects/krnl/LoopNest.h"
#include "compiler_core/dialects/onnx/TunedOps.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/FusibleFloat.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/Kernels.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {
namespace {

using Float = FusibleFloat;

/// More than all that a pixel's squares can lose by underflow.
constexpr float leastSquares = 1e-33f;

/// The sums of scaled magnitudes and of their squares over the channels of one pixel.
SmallVector<Value> sumChannels(WinogradNormsOp op, ValueRange pixel, Float zero,
                               Lowering &lowering) {
  ImplicitLocOpBuilder &builder = lowering.builder;
  auto load = [&](Value tensor, ValueRange at) {
    return Float{&builder, memref::LoadOp::create(builder, lowering.buffer(tensor), at)};
  };
  auto addChannel = [&](ValueRange channel, ValueRange soFar) -> SmallVector<Value> {
    Float scaled =
        load(op.getX(), {pixel[0], pixel[1], pixel[2], channel[0]}) * load(op.getScales(), channel);
    return {(Float{&builder, soFar[0]} + scaled.apply<math::AbsFOp>()).value,
            (Float{&builder, soFar[1]} + scaled * scaled).value};
  };
  SmallVector<Value> sums =
      krnl::LoopNest(builder, builder.getLoc(), lowering.bound(lowering.shapeOf(op.getX()).back()))
          .reduce({zero.value, zero.value}, addChannel);
  Value lost =
      arith::SelectOp::create(builder, zero.compare(arith::CmpFPredicate::OLT, {&builder, sums[0]}),
                              zero.constant(leastSquares).value, zero.value);
  return {sums[0], arith::AddFOp::create(builder, sums[1], lost)};
}

/// Fills the two planes of the padded image.
Operation *measurePixels(WinogradNormsOp op, Value planes, ArrayRef<Size> shape,
                         Lowering &lowering) {
  ImplicitLocOpBuilder &builder = lowering.builder;
  SmallVector<int64_t> pads = integersAttribute(op, "pads");
  Float zero{&builder, arith::ConstantOp::create(builder, builder.getF32FloatAttr(0))};
  auto measure = [&](ValueRange at) {
    SmallVector<Value> pixel(at), fits;
    for (unsigned axis : {1, 2}) {
      pixel[axis] = arith::SubIOp::create(builder, at[axis], lowering.sizeValue(pads[axis - 1]));
      fits.push_back(arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, pixel[axis],
                                           lowering.sizeValue(lowering.shapeOf(op.getX())[axis])));
    }
    auto sums = scf::IfOp::create(
        builder, arith::AndIOp::create(builder, fits[0], fits[1]),
        [&](OpBuilder &, Location) {
          scf::YieldOp::create(builder, sumChannels(op, pixel, zero, lowering));
        },
        [&](OpBuilder &, Location) {
          scf::YieldOp::create(builder, ValueRange{zero.value, zero.value});
        });
    for (OpResult sum : sums.getResults())
      memref::StoreOp::create(
          builder, sum, planes,
          ValueRange{at[0], lowering.sizeValue(sum.getResultNumber()), at[1], at[2]});
  };
  return krnl::LoopNest(builder, builder.getLoc(), lowering.bounds({shape[0], shape[2], shape[3]}))
      .build(measure);
}

Operation *sumWindows(WinogradNormsOp op, Value planes, Lowering &lowering) {
  ImplicitLocOpBuilder &builder = lowering.builder;
  Value windows = lowering.allocate(op.getOutput());
  auto sumWindow = [&](ValueRange at) {
    auto shifted = [&](Value index, int64_t offset) {
      return builder.createOrFold<arith::AddIOp>(index, lowering.sizeValue(offset));
    };
    SmallVector<Float> cells;
    for (int64_t tap = 0; tap < 9; ++tap)
      cells.push_back(
          {&builder, memref::LoadOp::create(builder, planes,
                                            ValueRange{at[0], at[1], shifted(at[2], tap / 3),
                                                       shifted(at[3], tap % 3)})});
    memref::StoreOp::create(builder, sumOf(cells).value, windows, at);
  };
  return krnl::LoopNest(builder, builder.getLoc(),
                        lowering.bounds(lowering.shapeOf(op.getOutput())))
      .build(sumWindow);
}

} // namespace

std::array<Operation *, 2> lowerWinogradNorms(Operation *generic, Lowering &lowering) {
  auto op = cast<WinogradNormsOp>(generic);
  ArrayRef<Size> windows = lowering.shapeOf(op.getOutput());
  Shape padded{windows[0], 2, windows[2] + 2, windows[3] + 2};
  Value planes = lowering.allocateScratch(padded, lowering.builder.getF32Type());
  return {measurePixels(op, planes, padded, lowering), sumWindows(op, planes, lowering)};
}

} // namespace stairwell
