// A tensor that a chain does not keep has a window: the rows of one round, after the halo of
// earlier rows that are read again. Most windows live within a round, so they share bytes in the
// pool like any other buffers, and their halos wait for the next round in buffers of their own.

#include "compiler_core/kernel/codegen/Emitters.h"
#include "compiler_core/kernel/ir/Chain.h"
#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/loops/ir/ContractionOps.h"
#include "compiler_core/loops/ir/LoopNest.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/support/ir/ElementTypes.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

class Rounds : public Buffers {
public:
  Rounds(BandsOp op, Buffers &outer, ImplicitLocOpBuilder &builder)
      : op(op), chain(llvm::cantFail(Chain::of(op))), outer(outer), builder(builder) {}

  void emit() {
    for (auto [kept, result] : llvm::zip(op.getKept(), op->getResults())) {
      builder.setLoc(kept.getLoc());
      const Value buffer = outer.allocate(result);
      homes[kept] = {buffer, outer.shiftsOf(result)};
    }
    for (const Chain::Member &member : chain.members)
      for (OpResult result : member.op->getResults())
        if (int64_t halo = member.halos[result.getResultNumber()];
            halo > 0 && !homes.contains(result))
          halos[result] = allocateRows(member, result,
                                       halo + (member.slides(result.getResultNumber(), op.getRows())
                                                   ? member.rowsAt(op.getRows())
                                                   : 0));

    const auto [first, end] = chain.roundsAt(op.getRows());
    builder.setLoc(op.getLoc());
    auto loop = scf::ForOp::create(builder, index(first), index(end), index(1));
    loop->setAttr(krnl::bandsAttrName, op.getRowsAttr());
    builder.setInsertionPoint(loop.getBody()->getTerminator());
    round = loop.getInductionVar();
    auto member = chain.members.begin();
    for (Operation &each : op.getBody()->without_terminator())
      if (isRowView(&each))
        addView(each.getResult(0), each.getOperand(0));
      else
        advance(*member++);
    for (Value window : windows)
      outer.release(window);
    builder.setInsertionPointAfter(loop);
    for (Value halo : llvm::make_second_range(halos))
      outer.release(halo);
  }

  Value bufferOf(Value tensor) override {
    return homes.contains(tensor) ? homes[tensor].buffer : outer.bufferOf(tensor);
  }
  SmallVector<OpFoldResult> shiftsOf(Value tensor) override {
    return homes.contains(tensor) ? homes[tensor].shifts : outer.shiftsOf(tensor);
  }
  Value allocate(OpResult result) override { return bufferOf(result); }
  Value scalarOf(Value outside) override { return outer.scalarOf(outside); }
  Value index(int64_t value) override { return outer.index(value); }

private:
  struct Home {
    Value buffer;
    SmallVector<OpFoldResult> shifts;
  };

  struct Row {
    Value buffer;
    int64_t number;
  };

  void advance(const Chain::Member &member) {
    if (!placeInJoin(member))
      openWindows(member);
    builder.setLoc(member.op->getLoc());
    const int64_t rows = member.rowsAt(op.getRows());
    const Value steps = arith::MulIOp::create(builder, round, index(rows));
    auto rowAt = [&](int64_t offset) -> Value {
      const Value row = arith::AddIOp::create(builder, steps, index(member.lead + offset));
      return arith::MinSIOp::create(builder, arith::MaxSIOp::create(builder, row, index(0)),
                                    index(member.banding.extent));
    };
    const Value first = rowAt(0);
    const Band band{member.banding.dim, first, arith::SubIOp::create(builder, rowAt(rows), first)};
    if (auto formula = dyn_cast<FormulaOp>(member.op))
      emitKernel(formula, *this, builder, band);
    else
      copyParts(cast<AssembleOp>(member.op), band);
    for (auto [result, axis, halo] :
         llvm::zip(member.op->getResults(), member.banding.axes, member.halos))
      if (halos.contains(result) && halos[result] != homes[result].buffer)
        copyRows({homes[result].buffer, rows}, {halos[result], 0}, axis, halo);
  }

  void openWindows(const Chain::Member &member) {
    builder.setLoc(member.op->getLoc());
    const int64_t rows = member.rowsAt(op.getRows());
    for (auto [result, axis, halo] :
         llvm::zip(member.op->getResults(), member.banding.axes, member.halos)) {
      if (homes.contains(result))
        continue;
      Home &home = homes[result];
      home.shifts.resize(cast<ShapedType>(result.getType()).getRank());
      const Value steps = arith::MulIOp::create(builder, round, index(rows));
      home.shifts[axis] = Value(arith::SubIOp::create(builder, index(halo - member.lead), steps));
      if (member.slides(result.getResultNumber(), op.getRows())) {
        home.buffer = halos[result];
        copyRows({home.buffer, rows}, {home.buffer, 0}, axis, halo);
        continue;
      }
      home.buffer = windows.emplace_back(allocateRows(member, result, halo + rows));
      if (halo > 0)
        copyRows({halos[result], 0}, {home.buffer, 0}, axis, halo);
    }
  }

  Home homeOfPart(AssembleOp join, unsigned part) {
    Home home = homes.at(join);
    const int64_t axis = join.getAt()[0];
    home.shifts.resize(join.getType().getRank());
    home.shifts[axis] = builder.getIndexAttr(join.getCorners()[part][axis]);
    return home;
  }

  /// False if the member's result needs a buffer of its own.
  bool placeInJoin(const Chain::Member &member) {
    if (!member.join)
      return false;
    auto join = cast<AssembleOp>(member.join->op);
    const unsigned part = member.op->use_begin()->getOperandNumber();
    if (!llvm::is_contained(join.getInPlace(), part))
      return false;
    openWindows(*member.join);
    Home home = homeOfPart(join, part);
    homes[member.op->getResult(0)] = std::move(home);
    return true;
  }

  void copyParts(AssembleOp join, const Band &band) {
    for (auto [position, part] : llvm::enumerate(join.getParts())) {
      const Home from{bufferOf(part), shiftsOf(part)}, to = homeOfPart(join, position);
      const auto type = cast<ShapedType>(part.getType());
      if (from.buffer == to.buffer || type.getNumElements() == 0)
        continue;
      SmallVector<OpFoldResult> sizes = getAsIndexOpFoldResult(join.getContext(), type.getShape());
      sizes[band.dim] = band.count;
      krnl::LoopNest nest(builder, builder.getLoc(), sizes);
      nest.build([&](ValueRange at) {
        auto inside = [&](const Home &home) {
          SmallVector<Value> indices(at);
          indices[band.dim] = arith::AddIOp::create(builder, at[band.dim], band.first);
          for (auto [own, shift] : llvm::zip(indices, home.shifts))
            if (shift)
              own = builder.createOrFold<arith::AddIOp>(own, valueOf(shift));
          return indices;
        };
        const Value value = memref::LoadOp::create(builder, from.buffer, inside(from));
        memref::StoreOp::create(builder, value, to.buffer, inside(to));
      });
      scheduleCopy(nest.get(), "Concat", krnl::Target::of(op).threads > 1 ? type.getRank() - 1 : 0,
                   getElementTypeOrSelf(to.buffer));
    }
  }

  void addView(Value result, Value source) {
    builder.setLoc(result.getLoc());
    const Value buffer = bufferOf(source);
    SmallVector<OpFoldResult> sizes = memref::getMixedSizes(builder, builder.getLoc(), buffer);
    sizes.back() = builder.getIndexAttr(cast<ShapedType>(result.getType()).getShape().back());
    Home home{viewOf(buffer, sizes, storageType(getElementTypeOrSelf(result))), shiftsOf(source)};
    homes[result] = std::move(home);
  }

  Value viewOf(Value buffer, ArrayRef<OpFoldResult> sizes, Type element) {
    const auto [shape, dynamic] = decomposeMixedValues(sizes);
    return krnl::ViewOp::create(builder, MemRefType::get(shape, element), buffer, dynamic);
  }

  Value allocateRows(const Chain::Member &member, OpResult result, int64_t rows) {
    SmallVector<int64_t> shape(cast<ShapedType>(result.getType()).getShape());
    shape[member.banding.axes[result.getResultNumber()]] = rows;
    SmallVector<Value> dynamic;
    auto formula = dyn_cast<FormulaOp>(member.op);
    for (auto [stated, size] :
         llvm::zip(shape, formula ? sizesOf(formula, result.getResultNumber()) : Extents())) {
      if (std::optional<int64_t> known = getConstantIntValue(size);
          known && ShapedType::isDynamic(stated))
        stated = *known;
      if (ShapedType::isDynamic(stated))
        dynamic.push_back(scalarOf(cast<Value>(size)));
    }
    return memref::AllocOp::create(
        builder, result.getLoc(), MemRefType::get(shape, storageType(getElementTypeOrSelf(result))),
        dynamic);
  }

  Value valueOf(OpFoldResult size) {
    return isa<Value>(size) ? cast<Value>(size) : index(*getConstantIntValue(size));
  }

  OpFoldResult productOf(ArrayRef<OpFoldResult> sizes) {
    Value product = index(1);
    for (OpFoldResult size : sizes)
      product = builder.createOrFold<arith::MulIOp>(product, valueOf(size));
    return getAsOpFoldResult(product);
  }

  /// One row after the other, so the two may overlap. Axes before and after `axis` become one each.
  void copyRows(Row from, Row to, unsigned axis, int64_t count) {
    const SmallVector<OpFoldResult> sizes =
        memref::getMixedSizes(builder, builder.getLoc(), to.buffer);
    const OpFoldResult planes = productOf(ArrayRef(sizes).take_front(axis));
    const OpFoldResult length = productOf(ArrayRef(sizes).drop_front(axis + 1));
    const Type element = getElementTypeOrSelf(to.buffer);
    auto asRows = [&](Value buffer) -> Value {
      const int64_t rows = cast<MemRefType>(buffer.getType()).getDimSize(axis);
      return viewOf(buffer, {planes, builder.getIndexAttr(rows), length}, element);
    };
    const Value source = asRows(from.buffer);
    const Value target = from.buffer == to.buffer ? source : asRows(to.buffer);
    krnl::LoopNest nest(builder, builder.getLoc(), {planes, builder.getIndexAttr(count), length});
    nest.build([&](ValueRange at) {
      auto after = [&](Row first) {
        return SmallVector<Value>{
            at[0], builder.createOrFold<arith::AddIOp>(at[1], index(first.number)), at[2]};
      };
      const Value value = memref::LoadOp::create(builder, source, after(from));
      memref::StoreOp::create(builder, value, target, after(to));
    });
    scheduleCopy(nest.get(), "Halo", 0, element);
  }

  void scheduleCopy(krnl::IterateOp nest, StringRef label, int64_t parallel, Type element) {
    krnl::Schedule::give(nest, parallel, 0, nest.getInductionVars().size() - 1,
                         2 * krnl::Target::of(op).vectorBytes / elementBytes(element));
    nest->setAttr(krnl::labelAttrName, builder.getStringAttr(label));
    nest->setAttr(krnl::scheduledAttrName, builder.getUnitAttr());
  }

  BandsOp op;
  const Chain chain;
  Buffers &outer;
  ImplicitLocOpBuilder &builder;
  Value round;
  DenseMap<Value, Home> homes;
  /// What lasts from round to round: a halo, or a window that slides.
  llvm::MapVector<Value, Value> halos;
  SmallVector<Value> windows;
};

} // namespace

void emitBands(BandsOp op, Buffers &buffers, ImplicitLocOpBuilder &builder) {
  Rounds(op, buffers, builder).emit();
}

} // namespace stairwell::kernel
