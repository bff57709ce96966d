// A tile is `tileRows` rows of the result by one panel of its columns. Each step of depth loads one
// row of the panel and broadcasts one element for each row of the tile. By rows, each tile of rows
// visits all the panels. By panels, each panel visits a block of rows, and the next panel may be
// fetched a little at each step.
//
// A tile runs through all of the depth, so its sums are finished when it is and the epilogue runs
// once. A tile that reaches past the last row repeats that row, which keeps to one form of the
// inner loop.

#include "compiler_core/kernel/codegen/expand_contractions/Decoding.h"
#include "compiler_core/kernel/codegen/expand_contractions/SeparateFunction.h"
#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/kernel/microkernels/Microkernels.h"
#include "compiler_core/loops/ir/ContractionOps.h"
#include "compiler_core/support/ir/ElementTypes.h"
#include "compiler_core/support/ir/RewriteWatch.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_EXPANDCONTRACTIONS
#define GEN_PASS_DEF_EXPANDCONTRACTIONS
#include "compiler_core/kernel/codegen/expand_contractions/Pass.h.inc"

namespace {

constexpr int64_t cacheLineBytes = 64;
constexpr int64_t mostCodesInWord = 16;

class TiledContraction {
public:
  TiledContraction(krnl::ContractOp op, kernel::Schedule schedule, const krnl::Target &target,
                   SymbolTable &symbols)
      : builder(op.getLoc(), op), op(op), schedule(std::move(schedule)),
        microkernel(*kernel::Microkernel::named(this->schedule.microkernel)), target(target),
        symbols(symbols), element(op.getLhs().getType().getElementType()),
        weight(op.getRhs().getType().getElementType()), width(op.getPanelWidth()),
        height(op.getTileRows()),
        vectorType(VectorType::get(
            std::gcd(width, std::max<int64_t>(target.vectorBytes / elementBytes(element), 1)),
            element)) {}

  void build() {
    rowCount = product(op.getRows());
    depthCount = product(op.getDepth());
    tileCount = ceilDiv(rowCount, index(height));
    panelCount = ceilDiv(op.getColumns(), index(width));

    if (schedule.algorithm == kernel::Algorithm::ProductByRows)
      buildByRows();
    else
      buildByPanels();
    // In one function with the epilogue, LLVM gives its constants the registers that the sums need.
    for (scf::ExecuteRegionOp loops : tileLoops)
      moveToSeparateFunction(loops, symbols, "_tile", tile);
    op.erase();
  }

private:
  /// The indices of each row of a tile.
  using TileRows = SmallVector<SmallVector<Value>>;

  using Step = function_ref<scf::ValueVector(OpBuilder &, Location, ValueRange, ValueRange)>;

  /// A tile's share of the next panel: `pace` elements at each step of depth, from `first` on.
  struct Fetch {
    Value first, pace;
  };

  void buildByRows() {
    forEachTask({tileCount}, [&](ValueRange batch, ValueRange task) {
      Value firstRow = mul(task[0], index(height));
      loop(panelCount, [&](Value panel) {
        fillTile(batch, firstRow, panel, {});
        finish(batch, firstRow, panel);
      });
    });
  }

  void buildByPanels() {
    Value blockCount = index(1);
    if (schedule.block > 0)
      blockCount = fold<arith::MaxUIOp>(ceilDiv(tileCount, index(schedule.block)), index(1));
    Value blockTiles = ceilDiv(tileCount, blockCount);
    forEachTask({blockCount, panelCount, blockTiles}, [&](ValueRange batch, ValueRange task) {
      Value firstRow = mul(add(mul(task[0], blockTiles), task[2]), index(height));
      auto buildTile = [&] {
        fillTile(batch, firstRow, task[1], fetchOf(batch, task[1], task[2], blockTiles));
        finish(batch, firstRow, task[1]);
      };
      if (isOneInteger(blockCount))
        return buildTile();
      Value exists = arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, firstRow, rowCount);
      scf::IfOp::create(builder, exists, [&](OpBuilder &, Location) {
        buildTile();
        scf::YieldOp::create(builder);
      });
    });
  }

  Fetch fetchOf(ValueRange batch, Value panel, Value tile, Value blockTiles) {
    MemRefType type = op.getRhs().getType();
    if (!schedule.prefetch || op.getDecoder() || !type.hasStaticShape() || isOneInteger(blockTiles))
      return {};
    Value position = index(0);
    for (auto [size, at] : llvm::zip(type.getShape(), panelIndices(batch, panel)))
      position = add(mul(position, index(size)), at);
    Value pace = ceilDiv(index(width), blockTiles);
    Value share = mul(pace, depthCount);
    Value next = mul(add(position, index(1)), mul(depthCount, index(width)));
    Value lastStart = fold<arith::SubIOp>(index(type.getNumElements()), share);
    return {fold<arith::MinUIOp>(add(next, mul(tile, share)), lastStart), pace};
  }

  void fetchAhead(Fetch fetch, Value step) {
    Value flat = krnl::ViewOp::create(
        builder, MemRefType::get(op.getRhs().getType().getNumElements(), weight), op.getRhs(),
        ValueRange());
    Value at = add(fetch.first, mul(step, fetch.pace));
    for (int64_t offset = 0; offset < getConstantIntValue(fetch.pace).value_or(1);
         offset += cacheLineBytes / elementBytes(weight))
      memref::PrefetchOp::create(builder, flat, add(at, index(offset)), /*isWrite=*/false,
                                 /*localityHint=*/2, /*isDataCache=*/true);
  }

  void fillTile(ValueRange batch, Value firstRow, Value panel, Fetch fetch) {
    auto fill = [&](int64_t rows) {
      OpBuilder::InsertionGuard guard(builder);
      tileLoops.push_back(scf::ExecuteRegionOp::create(builder, TypeRange()));
      builder.createBlock(&tileLoops.back().getRegion());
      multiply(batch, rowsFrom(firstRow, rows), panel, fetch);
    };
    if (!schedule.singleRow)
      return fill(height);
    auto arm = [&](int64_t rows) {
      return [&, rows](OpBuilder &, Location) {
        fill(rows);
        scf::YieldOp::create(builder);
      };
    };
    Value left = fold<arith::SubIOp>(rowCount, firstRow);
    scf::IfOp::create(builder,
                      arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, left, index(1)),
                      arm(1), arm(height));
  }

  void forEachTask(ArrayRef<Value> counts, function_ref<void(ValueRange, ValueRange)> body) {
    SmallVector<Value> ends(op.getBatch());
    llvm::append_range(ends, counts);
    SmallVector<Value> zeros(ends.size(), index(0));
    SmallVector<Value> ones(ends.size(), index(1));
    auto task = [&](OpBuilder &, Location, ValueRange indices) {
      if (schedule.parallel > 0)
        allocateTile();
      body(indices.drop_back(counts.size()), indices.take_back(counts.size()));
    };
    if (schedule.parallel > 0) {
      scf::ParallelOp::create(builder, zeros, ends, ones, task);
      return;
    }
    allocateTile();
    scf::buildLoopNest(builder, op.getLoc(), zeros, ends, ones, task);
  }

  void allocateTile() {
    tile = memref::AllocaOp::create(builder, MemRefType::get({height, width}, element),
                                    builder.getI64IntegerAttr(cacheLineBytes));
  }

  TileRows rowsFrom(Value firstRow, int64_t count) {
    TileRows rows;
    for (int64_t offset = 0; offset < count; ++offset) {
      Value row = add(firstRow, index(offset));
      if (offset > 0 && !divides(height, rowCount))
        row = fold<arith::MinUIOp>(row, fold<arith::SubIOp>(rowCount, index(1)));
      rows.push_back(rowIndices(row));
    }
    return rows;
  }

  SmallVector<Value> rowIndices(Value row) {
    SmallVector<Value> indices(op.getRows().size());
    for (size_t dim = indices.size() - 1; dim > 0; --dim) {
      indices[dim] = fold<arith::RemUIOp>(row, op.getRows()[dim]);
      row = fold<arith::DivUIOp>(row, op.getRows()[dim]);
    }
    indices[0] = isOneInteger(op.getRows()[0]) ? index(0) : row;
    return indices;
  }

  SmallVector<Value> panelIndices(ValueRange batch, Value panel) {
    SmallVector<Value> indices = apply(op.getRhsMap(), batch);
    indices.push_back(panel);
    return indices;
  }

  void multiply(ValueRange batch, const TileRows &rows, Value panel, Fetch fetch) {
    SmallVector<Value> panelAt = panelIndices(batch, panel);
    int64_t lanes = vectorType.getNumElements();
    Value nextPanel;
    if (schedule.prefetch && op.getDecoder())
      nextPanel =
          fold<arith::MinUIOp>(add(panel, index(1)), fold<arith::SubIOp>(panelCount, index(1)));
    auto step = [&](OpBuilder &, Location, ValueRange depth, ValueRange sums) {
      Value flatDepth = index(0);
      for (auto [size, at] : llvm::zip(op.getDepth(), depth))
        flatDepth = add(mul(flatDepth, size), at);
      if (fetch.first)
        fetchAhead(fetch, flatDepth);

      SmallVector<Value> right;
      for (int64_t column = 0; column < width; column += lanes) {
        if (Block *decoder = op.getDecoder()) {
          SmallVector<Value> at(depth);
          at.append({panel, index(column)});
          bool startsWord = getConstantIntValue(depth.back()).value_or(0) == 0;
          right.push_back(
              decodeVector(builder, *decoder, at, lanes, startsWord ? nextPanel : nullptr));
          continue;
        }
        SmallVector<Value> at = panelAt;
        at.append({flatDepth, index(column)});
        right.push_back(vector::LoadOp::create(builder, vectorType.clone(weight), op.getRhs(), at));
        if (weight != element)
          right.back() = arith::ExtFOp::create(builder, vectorType, right.back());
      }
      scf::ValueVector next;
      for (const SmallVector<Value> &row : rows) {
        SmallVector<Value> point(batch);
        point.append(row);
        llvm::append_range(point, depth);
        Value left = memref::LoadOp::create(builder, op.getLhs(), apply(op.getLhsMap(), point));
        left = vector::BroadcastOp::create(builder, vectorType, left);
        for (Value columns : right)
          next.push_back(microkernel.step(builder, left, columns, sums[next.size()], target));
      }
      return next;
    };
    // The codes of a word are written out, so that their shifts are constants.
    ValueRange sizes = op.getDepth();
    bool isUnrolled =
        op.getDecoder() && sizes.size() > 1 && isBelow(sizes.back(), mostCodesInWord + 1);
    int64_t unrolled = isUnrolled ? *getConstantIntValue(sizes.back()) : 1;
    auto steps = [&](OpBuilder &, Location loc, ValueRange outer, ValueRange before) {
      scf::ValueVector sums(before.begin(), before.end());
      for (int64_t last = 0; last < unrolled; ++last) {
        SmallVector<Value> depth(outer);
        if (isUnrolled)
          depth.push_back(index(last));
        sums = step(builder, loc, depth, sums);
      }
      return sums;
    };
    sizes = sizes.drop_back(isUnrolled);
    SmallVector<Value> zeros(rows.size() * width / lanes,
                             arith::ConstantOp::create(builder, builder.getZeroAttr(vectorType)));
    auto bounded = depthCount.getDefiningOp<arith::MinUIOp>();
    if (!element.isF32() || isBelow(bounded ? bounded.getRhs() : depthCount, longestNarrowSum + 1))
      return storeTile(nest(origin(sizes), sizes, zeros, steps));
    storeTile(zeros);
    sumInPieces(sizes, longestNarrowSum / std::max<int64_t>(unrolled, 1), zeros, steps);
  }

  /// Each piece of the depth is summed in registers and then added to the tile. What that addition
  /// rounds away starts the next piece, so the error does not grow with the depth.
  void sumInPieces(ValueRange sizes, int64_t pieceLength, ValueRange zeros, Step step) {
    size_t cut = sizes.size() - 1;
    for (; cut > 0 && isBelow(sizes[cut], pieceLength + 1); --cut)
      pieceLength /= std::max<int64_t>(*getConstantIntValue(sizes[cut]), 1);
    SmallVector<Value> pieceCounts(sizes.take_front(cut));
    pieceCounts.push_back(ceilDiv(sizes[cut], index(pieceLength)));
    auto addPiece = [&](OpBuilder &, Location, ValueRange piece, ValueRange remainders) {
      SmallVector<Value> begins = origin(sizes.drop_front(cut)), ends(sizes.drop_front(cut));
      begins[0] = mul(piece.back(), index(pieceLength));
      ends[0] = add(begins[0], extentFrom(begins[0], pieceLength, sizes[cut]));
      return addToTile(nest(begins, ends, remainders,
                            [&](OpBuilder &, Location loc, ValueRange inner, ValueRange sums) {
                              SmallVector<Value> depth(piece.drop_back());
                              llvm::append_range(depth, inner);
                              return step(builder, loc, depth, sums);
                            }));
    };
    nest(origin(pieceCounts), pieceCounts, zeros, addPiece);
  }

  /// Returns what was rounded away, or 0 where a sum is not finite.
  scf::ValueVector addToTile(ArrayRef<Value> sums) {
    scf::ValueVector remainders;
    Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(vectorType));
    for (auto [position, sum] : llvm::enumerate(sums)) {
      Value before = vector::LoadOp::create(builder, vectorType, tile, placeInTile(position));
      Value after = fold<arith::AddFOp>(before, sum);
      vector::StoreOp::create(builder, after, tile, placeInTile(position));
      Value lost = fold<arith::SubFOp>(sum, fold<arith::SubFOp>(after, before));
      Value isFinite = arith::CmpFOp::create(builder, arith::CmpFPredicate::ORD, lost,
                                             fold<arith::SubFOp>(after, after));
      remainders.push_back(arith::SelectOp::create(builder, isFinite, lost, zero));
    }
    return remainders;
  }

  SmallVector<Value> origin(ValueRange sizes) { return SmallVector<Value>(sizes.size(), index(0)); }

  scf::ValueVector nest(ValueRange begins, ValueRange ends, ValueRange initial, Step step) {
    SmallVector<Value> ones(ends.size(), index(1));
    return scf::buildLoopNest(builder, op.getLoc(), begins, ends, ones, initial, step).results;
  }

  SmallVector<Value> placeInTile(int64_t vector) {
    int64_t offset = vector * vectorType.getNumElements();
    return {index(offset / width), index(offset % width)};
  }

  void storeTile(ArrayRef<Value> sums) {
    for (auto [position, sum] : llvm::enumerate(sums))
      vector::StoreOp::create(builder, sum, tile, placeInTile(position));
  }

  void finish(ValueRange batch, Value firstRow, Value panel) {
    Value firstColumn = mul(panel, index(width));
    Value columns = extentFrom(firstColumn, width, op.getColumns());
    loop(extentFrom(firstRow, height, rowCount), [&](Value row) {
      SmallVector<Value> arguments(batch);
      arguments.append(rowIndices(add(firstRow, row)));
      scf::ForOp overColumns = loop(columns, [&](Value column) {
        arguments.push_back(add(firstColumn, column));
        arguments.push_back(memref::LoadOp::create(builder, tile, ValueRange{row, column}));
        IRMapping copies;
        copies.map(op.getBody()->getArguments(), arguments);
        for (Operation &inner : *op.getBody())
          builder.clone(inner, copies);
      });
      if (!isOneInteger(columns))
        overColumns->setAttr(krnl::vectorizeAttrName,
                             builder.getI64IntegerAttr(vectorType.getNumElements()));
    });
  }

  /// The length of the piece of `total` that starts at `first`, a multiple of `piece`.
  Value extentFrom(Value first, int64_t piece, Value total) {
    if (divides(piece, total))
      return index(piece);
    if (isBelow(total, piece))
      return total;
    return fold<arith::MinUIOp>(fold<arith::SubIOp>(total, first), index(piece));
  }

  scf::ForOp loop(Value end, function_ref<void(Value)> body) {
    Value begin = index(0);
    return scf::ForOp::create(builder, begin, end, index(1), ValueRange(),
                              [&](OpBuilder &, Location, Value counter, ValueRange) {
                                body(counter);
                                scf::YieldOp::create(builder);
                              });
  }

  SmallVector<Value> apply(AffineMap map, ValueRange indices) {
    return llvm::map_to_vector(map.getResults(), [&](AffineExpr expr) {
      return affine::expandAffineExpr(builder, op.getLoc(), expr, indices, op.getSymbols());
    });
  }

  static bool isBelow(Value value, int64_t limit) {
    return getConstantIntValue(value).value_or(limit) < limit;
  }
  static bool divides(int64_t divisor, Value value) {
    std::optional<int64_t> known = getConstantIntValue(value);
    return divisor == 1 || (known && *known % divisor == 0);
  }

  template <typename Op>
  Value fold(Value left, Value right) {
    return builder.createOrFold<Op>(left, right);
  }
  Value add(Value left, Value right) { return fold<arith::AddIOp>(left, right); }
  Value mul(Value left, Value right) { return fold<arith::MulIOp>(left, right); }
  Value ceilDiv(Value left, Value right) {
    return fold<arith::DivUIOp>(add(left, fold<arith::SubIOp>(right, index(1))), right);
  }
  Value product(ValueRange sizes) {
    Value total = index(1);
    for (Value size : sizes)
      total = mul(total, size);
    return total;
  }
  Value index(int64_t value) { return arith::ConstantIndexOp::create(builder, value); }

  ImplicitLocOpBuilder builder;
  krnl::ContractOp op;
  kernel::Schedule schedule;
  const kernel::Microkernel &microkernel;
  const krnl::Target &target;
  SymbolTable &symbols;
  /// Of the sums, and of the panels.
  Type element, weight;
  int64_t width;
  int64_t height;
  VectorType vectorType;
  Value rowCount, depthCount, tileCount, panelCount;
  /// Holds a tile's sums for the epilogue, which is then one short loop and not a copy a register.
  Value tile;
  SmallVector<scf::ExecuteRegionOp, 2> tileLoops;
};

FailureOr<kernel::Schedule> scheduleOf(krnl::ContractOp op) {
  auto config = dyn_cast_if_present<kernel::ScheduleAttr>(op.getConfigAttr());
  kernel::Schedule schedule = config ? kernel::Schedule::of(config) : kernel::Schedule();
  const kernel::Microkernel *microkernel = kernel::Microkernel::named(schedule.microkernel);
  MemRefType weights = op.getDecoder() ? op.getLhs().getType() : op.getRhs().getType();
  if (!schedule.isProduct() || !microkernel ||
      microkernel->left(op.getContext()) != op.getLhs().getType().getElementType() ||
      microkernel->right(op.getContext()) != weights.getElementType())
    return op.emitOpError("needs a product's schedule as its config, with a microkernel for the "
                          "types of its operands");
  return schedule;
}

struct ExpandContractionsPass : impl::ExpandContractionsBase<ExpandContractionsPass> {
  void runOnOperation() override {
    krnl::Target target = krnl::Target::of(getOperation());
    SmallVector<krnl::ContractOp> contractions;
    getOperation().walk([&](krnl::ContractOp op) { contractions.push_back(op); });
    SymbolTable symbols(getOperation());
    for (krnl::ContractOp op : contractions) {
      FailureOr<kernel::Schedule> schedule = scheduleOf(op);
      if (failed(schedule))
        return signalPassFailure();
      RewriteStep step("ExpandContraction", op);
      TiledContraction(op, *schedule, target, symbols).build();
    }
  }
};

} // namespace
} // namespace stairwell
