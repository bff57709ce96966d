#include "compiler_core/loops/vectorize_loops/WideIteration.h"

#include "compiler_core/loops/ir/KrnlOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace stairwell {
namespace {

/// A buffer holds a bool in a byte, but a vector holds it in a bit.
Value asBytes(OpBuilder &builder, Location loc, Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  if (!type.getElementType().isInteger(1))
    return buffer;
  SmallVector<Value> sizes;
  for (int64_t dim = 0; dim < type.getRank(); ++dim)
    if (type.isDynamicDim(dim))
      sizes.push_back(memref::DimOp::create(builder, loc, buffer, dim));
  return krnl::ViewOp::create(builder, loc, type.clone(builder.getI8Type()), buffer, sizes);
}

Type elementOf(Value buffer) { return cast<MemRefType>(buffer.getType()).getElementType(); }

} // namespace

SmallVector<Value> WideIteration::build(scf::ForOp loop, Value first, ValueRange carried) {
  copies.map(loop.getInductionVar(), first);
  copies.map(loop.getRegionIterArgs(), carried);
  SmallVector<Value> next = widenBlock(*loop.getBody());
  if (mask)
    for (auto [value, before] : llvm::zip(next, carried))
      value = arith::SelectOp::create(builder, loop.getLoc(), mask, value, before);
  return next;
}

SmallVector<Value> WideIteration::widenBlock(Block &block) {
  for (Operation &op : block.without_terminator())
    widen(&op);
  Operation *yield = block.getTerminator();
  return llvm::map_to_vector(yield->getOperands(),
                             [&](Value value) { return vectorOf(yield->getLoc(), value); });
}

void WideIteration::widen(Operation *op) {
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return widenStore(op->getLoc(), store.getValue(), store.getMemref(), store.getIndices());
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return widenLoop(loop);
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return lanes.isUniform(branch.getCondition()) ? widenSharedBranch(branch)
                                                  : widenDivergentBranch(branch);
  if (llvm::all_of(op->getResults(), [&](Value result) { return lanes.stride(result); })) {
    builder.clone(*op, copies);
    return;
  }
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return widenLoad(op, load.getMemref(), load.getIndices());
  widenElementwise(op);
}

void WideIteration::widenElementwise(Operation *op) {
  Location loc = op->getLoc();
  SmallVector<Value> operands =
      llvm::map_to_vector(op->getOperands(), [&](Value value) { return vectorOf(loc, value); });
  // An idle lane must not divide by zero.
  if (mask && isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp,
                  arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp>(op)) {
    Value ones = splat(loc, builder.getIntegerAttr(op->getResult(0).getType(), 1));
    operands[1] = arith::SelectOp::create(builder, loc, mask, operands[1], ones);
  }
  Operation *wide = builder.clone(*op, copies);
  wide->setOperands(operands);
  for (Value result : wide->getResults())
    result.setType(vectorType(result.getType()));
}

void WideIteration::widenLoad(Operation *op, Value buffer, ValueRange indices) {
  Location loc = op->getLoc();
  Address at = addressOf(loc, buffer, indices);
  VectorType type = vectorType(elementOf(at.buffer));
  std::optional<int64_t> stride = distanceBetweenLanes(buffer, indices);
  Value loaded;
  if (!mask && stride > 1 && stride <= 4)
    loaded = loadEveryNth(loc, at, *stride);
  else if (at.offsets)
    loaded = vector::GatherOp::create(builder, loc, type, at.buffer, at.indices, at.offsets,
                                      activeLanes(loc), zeros(loc, type.getElementType()));
  else if (mask)
    loaded = vector::MaskedLoadOp::create(builder, loc, type, at.buffer, at.indices, mask,
                                          zeros(loc, type.getElementType()));
  else
    loaded = vector::LoadOp::create(builder, loc, type, at.buffer, at.indices);
  if (elementOf(buffer).isInteger(1))
    loaded = arith::TruncIOp::create(builder, loc, vectorType(builder.getI1Type()), loaded);
  copies.map(op->getResult(0), loaded);
}

/// In elements, if it is fixed.
std::optional<int64_t> WideIteration::distanceBetweenLanes(Value buffer, ValueRange indices) const {
  int64_t distance = 0;
  for (auto [size, index] : llvm::zip(cast<MemRefType>(buffer.getType()).getShape(), indices)) {
    std::optional<int64_t> stride = lanes.stride(index);
    if (!stride || (distance != 0 && ShapedType::isDynamic(size)))
      return std::nullopt;
    distance = distance * size + *stride;
  }
  return distance;
}

/// Loading all that lies between close lanes and dropping it is several times faster than a gather.
Value WideIteration::loadEveryNth(Location loc, const Address &at, int64_t stride) {
  auto type = VectorType::get(width * stride, elementOf(at.buffer));
  Value upToLastLane = vector::ConstantMaskOp::create(builder, loc, type.clone(builder.getI1Type()),
                                                      ArrayRef<int64_t>{(width - 1) * stride + 1});
  Value all = vector::MaskedLoadOp::create(
      builder, loc, type, at.buffer, at.indices, upToLastLane,
      arith::ConstantOp::create(builder, loc, builder.getZeroAttr(type)));
  return vector::ShuffleOp::create(
      builder, loc, all, all,
      llvm::map_to_vector(llvm::seq(width), [&](int64_t lane) { return lane * stride; }));
}

void WideIteration::widenStore(Location loc, Value value, Value buffer, ValueRange indices) {
  Address at = addressOf(loc, buffer, indices);
  Value stored = vectorOf(loc, value);
  if (value.getType().isInteger(1))
    stored = arith::ExtUIOp::create(builder, loc, vectorType(builder.getI8Type()), stored);
  if (at.offsets)
    vector::ScatterOp::create(builder, loc, Type(), at.buffer, at.indices, at.offsets,
                              activeLanes(loc), stored);
  else if (mask)
    vector::MaskedStoreOp::create(builder, loc, at.buffer, at.indices, mask, stored);
  else
    vector::StoreOp::create(builder, loc, stored, at.buffer, at.indices);
}

void WideIteration::widenLoop(scf::ForOp loop) {
  Location loc = loop.getLoc();
  SmallVector<Value> initial =
      llvm::map_to_vector(loop.getInitArgs(), [&](Value value) { return vectorOf(loc, value); });
  auto wide = scf::ForOp::create(builder, loc, copies.lookupOrDefault(loop.getLowerBound()),
                                 copies.lookupOrDefault(loop.getUpperBound()),
                                 copies.lookupOrDefault(loop.getStep()), initial,
                                 [&](OpBuilder &, Location, Value index, ValueRange carried) {
                                   copies.map(loop.getInductionVar(), index);
                                   copies.map(loop.getRegionIterArgs(), carried);
                                   scf::YieldOp::create(builder, loc, widenBlock(*loop.getBody()));
                                 });
  copies.map(loop.getResults(), wide.getResults());
}

void WideIteration::widenSharedBranch(scf::IfOp branch) {
  auto copyOf = [&](Block *block) {
    return [this, block](OpBuilder &, Location loc) {
      scf::YieldOp::create(builder, loc, block ? widenBlock(*block) : SmallVector<Value>());
    };
  };
  auto wide =
      scf::IfOp::create(builder, branch.getLoc(), copies.lookupOrDefault(branch.getCondition()),
                        copyOf(branch.thenBlock()), copyOf(branch.elseBlock()));
  copies.map(branch.getResults(), wide.getResults());
}

void WideIteration::widenDivergentBranch(scf::IfOp branch) {
  Location loc = branch.getLoc();
  Value condition = vectorOf(loc, branch.getCondition());
  SmallVector<Value> taken = widenUnder(condition, *branch.thenBlock());
  if (!branch.elseBlock())
    return;
  Value opposite = arith::XOrIOp::create(builder, loc, condition,
                                         splat(loc, cast<TypedAttr>(builder.getBoolAttr(true))));
  SmallVector<Value> otherwise = widenUnder(opposite, *branch.elseBlock());
  for (auto [result, yes, no] : llvm::zip(branch.getResults(), taken, otherwise))
    copies.map(result, arith::SelectOp::create(builder, loc, condition, yes, no).getResult());
}

SmallVector<Value> WideIteration::widenUnder(Value condition, Block &block) {
  if (block.without_terminator().empty())
    return widenBlock(block);
  Location loc = block.getParentOp()->getLoc();
  llvm::SaveAndRestore narrowed(
      mask, mask ? arith::AndIOp::create(builder, loc, mask, condition).getResult() : condition);
  // What the lanes share is computed without a mask, which is safe only if one of them wants it.
  Value anyLane = vector::ReductionOp::create(builder, loc, vector::CombiningKind::OR, mask);
  auto guard = scf::IfOp::create(
      builder, loc, anyLane,
      [&](OpBuilder &, Location) { scf::YieldOp::create(builder, loc, widenBlock(block)); },
      [&](OpBuilder &, Location) {
        scf::YieldOp::create(builder, loc,
                             llvm::map_to_vector(block.getParentOp()->getResultTypes(),
                                                 [&](Type type) { return zeros(loc, type); }));
      });
  return guard.getResults();
}

WideIteration::Address WideIteration::addressOf(Location loc, Value buffer, ValueRange indices) {
  Address at{.buffer = asBytes(builder, loc, copies.lookupOrDefault(buffer))};
  auto type = cast<MemRefType>(buffer.getType());
  auto differs = [&](Value index) { return !lanes.isUniform(index); };
  int64_t first = llvm::find_if(indices, differs) - indices.begin();
  bool isAdjacent =
      llvm::count_if(indices, differs) == 1 && lanes.stride(indices[first]) == 1 &&
      llvm::all_of(type.getShape().drop_front(first + 1), [](int64_t size) { return size == 1; });

  for (auto [dim, index] : llvm::enumerate(indices)) {
    bool hasFirstLane = lanes.stride(index).has_value();
    at.indices.push_back(hasFirstLane ? copies.lookupOrDefault(index)
                                      : arith::ConstantIndexOp::create(builder, loc, 0));
    if (isAdjacent)
      continue;
    if (at.offsets) {
      Value size = builder.createOrFold<memref::DimOp>(loc, at.buffer, dim);
      size = builder.createOrFold<vector::BroadcastOp>(loc, at.offsets.getType(), size);
      at.offsets = builder.createOrFold<arith::MulIOp>(loc, at.offsets, size);
    }
    if (!differs(index))
      continue;
    Value own = hasFirstLane ? laneSteps(loc, *lanes.stride(index)) : vectorOf(loc, index);
    at.offsets = at.offsets ? builder.createOrFold<arith::AddIOp>(loc, at.offsets, own) : own;
  }
  return at;
}

Value WideIteration::vectorOf(Location loc, Value value) {
  Value copy = copies.lookupOrDefault(value);
  std::optional<int64_t> stride = lanes.stride(value);
  if (!stride)
    return copy;
  Value first = builder.createOrFold<vector::BroadcastOp>(loc, vectorType(value.getType()), copy);
  return *stride == 0 ? first : arith::AddIOp::create(builder, loc, first, laneSteps(loc, *stride));
}

Value WideIteration::laneSteps(Location loc, int64_t stride) {
  SmallVector<int64_t> steps =
      llvm::map_to_vector(llvm::seq(width), [&](int64_t lane) { return lane * stride; });
  return arith::ConstantOp::create(builder, loc, builder.getIndexVectorAttr(steps));
}

VectorType WideIteration::vectorType(Type element) const { return VectorType::get(width, element); }

Value WideIteration::splat(Location loc, TypedAttr value) {
  return arith::ConstantOp::create(builder, loc,
                                   DenseElementsAttr::get(vectorType(value.getType()), value));
}

Value WideIteration::zeros(Location loc, Type element) {
  return splat(loc, builder.getZeroAttr(element));
}

Value WideIteration::activeLanes(Location loc) {
  return mask ? mask : splat(loc, cast<TypedAttr>(builder.getBoolAttr(true)));
}

} // namespace stairwell
