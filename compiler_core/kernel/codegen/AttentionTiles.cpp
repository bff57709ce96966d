// A tile of queries meets the keys block by block. Each query keeps an offset above its highest
// score so far, and the sums of exp(score - offset), alone and times each column of the values.
// When the offset rises, the sums shrink to match: an online softmax.

#include "compiler_core/kernel/codegen/FormulaCode.h"
#include "compiler_core/kernel/codegen/FusibleFloat.h"
#include "compiler_core/kernel/ir/Attention.h"
#include "compiler_core/loops/ir/ContractionOps.h"
#include "compiler_core/loops/ir/LoopNest.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// The weights of a block then add up to less than 1, so its sums cannot overflow.
constexpr double headroom = 6;
static_assert(mostKeysInBlock < 403, "exp(headroom)");
constexpr int64_t cacheLineBytes = 64;

/// The code for `width` queries in the lanes of vectors. A single one leaves the lanes to its keys
/// and columns.
class QueryTile {
public:
  QueryTile(const Attention &attention, const FormulaCode &outer, int64_t width, Value first,
            Value count)
      : attention(attention), outer(outer), builder(outer.builder), schedule(outer.schedule),
        depth(outer.formula.pointsOf(attention.depth)),
        columns(outer.formula.pointsOf(attention.column)), width(width), first(first), count(count),
        f32(builder.getF32Type()), f64(builder.getF64Type()) {}

  void build() {
    queries = scratch({1, depth, width}, f32);
    weights = scratch({1, schedule.block, width}, f32);
    totals = scratch({columns, width}, f64);
    sums = scratch(width, f64);
    offsets = scratch(width, f32);
    shrinking = scratch(width, f64);
    // Each step belongs to the node that it computes.
    Location whole = builder.getLoc();
    builder.setLoc(attention.products.getLoc());
    start();
    Value keys = outer.valueOf(outer.tripsOf(attention.key)), block = index(schedule.block);
    loop(builder.createOrFold<arith::CeilDivUIOp>(keys, block), false, [&](Value number) {
      Value firstKey = builder.createOrFold<arith::MulIOp>(number, block);
      Value length = extentFrom(builder, firstKey, block, keys);
      score(firstKey, length);
      builder.setLoc(attention.output.getLeft().getLoc());
      weigh(length);
      builder.setLoc(attention.output.getLoc());
      addValues(firstKey, length);
    });
    finish();
    builder.setLoc(whole);
  }

  /// The length of the piece of `total` that starts at `begin`, a multiple of `piece`.
  static Value extentFrom(ImplicitLocOpBuilder &builder, Value begin, Value piece, Value total) {
    std::optional<int64_t> known = getConstantIntValue(total), step = getConstantIntValue(piece);
    if (known && (*known % *step == 0 || *known < *step))
      return *known < *step ? total : piece;
    return arith::MinUIOp::create(builder, arith::SubIOp::create(builder, total, begin), piece);
  }

private:
  using Term = function_ref<void(Value row, Value lane, Value sum)>;

  void start() {
    // A tile reads all lanes, also those that hold no query.
    if (width > 1 && count != index(width)) {
      Value isPartial =
          arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, count, index(width));
      scf::IfOp::create(builder, isPartial, [&](OpBuilder &, Location) {
        fill(queries, 0);
        fill(weights, 0);
        scf::YieldOp::create(builder);
      });
    }
    loop(index(depth), width == 1, [&](Value step) {
      loop(count, false, [&](Value lane) {
        FormulaCode code = at(lane, attention.depth, step);
        Value element = code.compute(attention.products.getLeft());
        if (attention.keys.scale)
          element = arith::MulFOp::create(builder, element, code.compute(attention.keys.scale));
        store(element, queries, {index(0), step, lane});
      });
    });
    fill(totals, 0);
    fill(offsets, -INFINITY);
    // With no keys at all, the result is then 0. The first block shrinks it to nothing.
    fill(sums, 1);
  }

  void score(Value firstKey, Value length) {
    auto keep = [&](Value key, Value lane, Value product) {
      FormulaCode code = at(lane, attention.key, add(firstKey, key));
      code.assume(attention.products, product);
      store(code.compute(attention.score), weights, {index(0), key, lane});
    };
    Indices inKeys = indicesOf(attention.keys.read, 0, attention.depth);
    if (width > 1)
      return multiply(attention.keys.read, inKeys, firstKey, queries, length, count, index(depth),
                      schedule.tile[0], keep);
    loop(length, false, [&](Value key) {
      Value product = fold(index(depth), true, real(0, f32), [&](Value step, Value sum) {
        FormulaCode code = at(index(0), attention.key, add(firstKey, key));
        code.setCounter(attention.depth, step);
        return multiplyAdd(code.compute(attention.keys.read),
                           load(queries, {index(0), step, index(0)}), sum);
      });
      store(product, weights, {index(0), key, index(0)});
    });
    loop(length, true,
         [&](Value key) { keep(key, index(0), load(weights, {index(0), key, index(0)})); });
  }

  void weigh(Value length) {
    loop(index(width), width > 1, [&](Value lane) {
      Value masked = real(-INFINITY, f32);
      Value highest = fold(length, width == 1, masked, [&](Value key, Value soFar) {
        return higher(load(weights, {index(0), key, lane}), soFar);
      });
      Value before = load(offsets, lane);
      Value offset = higher(arith::AddFOp::create(builder, highest, real(headroom, f32)), before);
      store(offset, offsets, lane);
      // A later block may still hold a key that the query sees.
      Value isBlind = arith::CmpFOp::create(builder, arith::CmpFPredicate::OEQ, offset, masked);
      offset = arith::SelectOp::create(builder, isBlind, real(0, f32), offset);
      auto power = [&](Value exponent) -> Value {
        return math::ExpOp::create(builder, arith::SubFOp::create(builder, exponent, offset));
      };
      Value added = fold(length, width == 1, real(0, f32), [&](Value key, Value soFar) {
        Value weight = power(load(weights, {index(0), key, lane}));
        store(weight, weights, {index(0), key, lane});
        return arith::AddFOp::create(builder, soFar, weight);
      });
      Value factor = widened(power(before));
      store(factor, shrinking, lane);
      store(multiplyAdd(load(sums, lane), factor, widened(added)), sums, lane);
    });
  }

  void addValues(Value firstKey, Value length) {
    auto include = [&](Value column, Value lane, Value sum) {
      store(multiplyAdd(load(totals, {column, lane}), load(shrinking, lane), widened(sum)), totals,
            {column, lane});
    };
    if (width > 1)
      return multiply(attention.values, indicesOf(attention.values, 1, attention.column), firstKey,
                      weights, index(columns), index(width), length, schedule.tile[2], include);
    loop(index(columns), true, [&](Value column) {
      include(column, index(0), fold(length, false, real(0, f32), [&](Value key, Value sum) {
                FormulaCode code = at(index(0), attention.key, add(firstKey, key));
                code.setCounter(attention.column, column);
                return multiplyAdd(code.compute(attention.values),
                                   load(weights, {index(0), key, index(0)}), sum);
              }));
    });
  }

  void finish() {
    Value outputs = scratch({columns, width}, f32);
    loop(index(width), width > 1, [&](Value lane) {
      Value sum = load(sums, lane), zero = real(0, f64);
      Value scale = arith::DivFOp::create(builder, real(1, f64), sum);
      Value isSound = arith::CmpFOp::create(builder, arith::CmpFPredicate::OGT, sum, zero);
      loop(index(columns), width == 1, [&](Value column) {
        Value output = arith::MulFOp::create(builder, load(totals, {column, lane}), scale);
        if (attention.dropsNans)
          output = arith::SelectOp::create(builder, isSound, output, zero);
        store(arith::TruncFOp::create(builder, f32, output), outputs, {column, lane});
      });
    });
    loop(count, false, [&](Value lane) {
      loop(index(columns), width == 1, [&](Value column) {
        at(lane, attention.column, column)
            .storeResults(attention.output, load(outputs, {column, lane}));
      });
    });
  }

  /// In a contraction's terms: the key, counted from the first symbol, is dimension `keyDim`, and
  /// `other` the other one. The batch and the formula's symbols follow as symbols.
  Indices indicesOf(ReadOp read, unsigned keyDim, unsigned other) const {
    Indices dims(outer.formula.extents.size(), builder.getAffineConstantExpr(0)), symbols;
    dims[attention.key] = builder.getAffineDimExpr(keyDim) + builder.getAffineSymbolExpr(0);
    dims[other] = builder.getAffineDimExpr(1 - keyDim);
    for (auto [position, dim] : llvm::enumerate(attention.batch))
      dims[dim] = builder.getAffineSymbolExpr(1 + position);
    for (size_t position = 0; position < outer.symbols.size(); ++position)
      symbols.push_back(builder.getAffineSymbolExpr(1 + attention.batch.size() + position));
    return llvm::map_to_vector<4>(outer.formula.placeOf(read).indices, [&](AffineExpr own) {
      return own.replaceDimsAndSymbols(dims, symbols);
    });
  }

  void multiply(ReadOp left, const Indices &indices, Value firstKey, Value panel, Value rows,
                Value lanes, Value steps, int64_t tileRows, Term take) {
    SmallVector<Value> symbols{firstKey};
    for (unsigned dim : attention.batch)
      symbols.push_back(outer.compute(outer.formula.op.getBody().getArgument(dim)));
    symbols.append(outer.symbols);
    MLIRContext *context = builder.getContext();
    auto contract = krnl::ContractOp::create(
        builder, outer.elementOf(outer.formula.placeOf(left)).buffer, panel, ValueRange(), rows,
        lanes, steps, symbols, AffineMap::get(2, symbols.size(), indices, context),
        AffineMap::get(0, symbols.size(), context), tileRows,
        Schedule{.algorithm = Algorithm::ProductByRows, .microkernel = "f32"}.toAttr(context),
        /*decodeCount=*/0);
    OpBuilder::InsertionGuard guard(builder);
    Type counter = builder.getIndexType();
    Block *epilogue = builder.createBlock(&contract.getEpilogue(), {}, {counter, counter, f32},
                                          SmallVector<Location>(3, builder.getLoc()));
    take(epilogue->getArgument(0), epilogue->getArgument(1), epilogue->getArgument(2));
  }

  /// The formula's code for the query in `lane`, with one more dimension known.
  FormulaCode at(Value lane, unsigned dim, Value counter) {
    FormulaCode code = outer;
    code.setCounter(attention.query, add(first, lane));
    code.setCounter(dim, counter);
    return code;
  }

  void loop(Value end, bool inVectors, function_ref<void(Value)> body) {
    krnl::LoopNest nest(builder, builder.getLoc(), getAsOpFoldResult(end));
    nest.build([&](ValueRange counters) { body(counters[0]); });
    if (inVectors)
      krnl::Schedule::give(nest.get(), 0, 0, 0, lanesFor(end));
  }

  Value fold(Value end, bool inVectors, Value initial, function_ref<Value(Value, Value)> step) {
    krnl::LoopNest nest(builder, builder.getLoc(), getAsOpFoldResult(end));
    Value total = nest.reduce(initial,
                              [&](ValueRange counters, ValueRange carried) {
                                return SmallVector<Value>{step(counters[0], carried[0])};
                              })
                      .front();
    if (inVectors)
      krnl::Schedule::give(nest.get(), 0, 0, 0, lanesFor(end));
    return total;
  }

  int64_t lanesFor(Value trips) const {
    int64_t most = schedule.lanes.front();
    return llvm::bit_ceil<uint64_t>(std::min(getConstantIntValue(trips).value_or(most), most));
  }

  void fill(Value buffer, double number) {
    auto type = cast<MemRefType>(buffer.getType());
    krnl::LoopNest nest(builder, builder.getLoc(),
                        getAsIndexOpFoldResult(builder.getContext(), type.getShape()));
    nest.build(
        [&](ValueRange place) { store(real(number, type.getElementType()), buffer, place); });
    if (width > 1)
      krnl::Schedule::give(nest.get(), 0, 0, type.getRank() - 1, schedule.lanes.front());
  }

  /// Either may do for a NaN, whose weight is NaN anyway. Only a maximum can be split among lanes.
  Value higher(Value a, Value b) {
    if (width == 1)
      return arith::MaximumFOp::create(builder, b, a, arith::FastMathFlags::nsz);
    return arith::SelectOp::create(
        builder, arith::CmpFOp::create(builder, arith::CmpFPredicate::OGT, a, b), a, b);
  }

  Value scratch(ArrayRef<int64_t> shape, Type type) {
    return memref::AllocaOp::create(builder, MemRefType::get(shape, type),
                                    builder.getI64IntegerAttr(cacheLineBytes));
  }
  Value load(Value buffer, ValueRange place) {
    return memref::LoadOp::create(builder, buffer, place);
  }
  void store(Value value, Value buffer, ValueRange place) {
    memref::StoreOp::create(builder, value, buffer, place);
  }
  Value multiplyAdd(Value a, Value b, Value sum) {
    return (FusibleFloat{&builder, sum} + FusibleFloat{&builder, a} * FusibleFloat{&builder, b})
        .value;
  }
  Value widened(Value value) { return arith::ExtFOp::create(builder, f64, value); }
  Value real(double number, Type type) {
    return arith::ConstantOp::create(builder, builder.getFloatAttr(type, number));
  }
  Value add(Value a, Value b) { return builder.createOrFold<arith::AddIOp>(a, b); }
  Value index(int64_t number) { return outer.index(number); }

  Attention attention;
  FormulaCode outer;
  ImplicitLocOpBuilder &builder;
  const Schedule &schedule;
  const int64_t depth, columns, width;
  /// The first query, and how many of the lanes hold one.
  Value first, count;
  Type f32, f64;
  /// Each has the lanes last. `weights` holds a block's scores until they are weighed.
  Value queries, weights, totals, sums, offsets, shrinking;
};

} // namespace

void emitAttention(FormulaCode &code) {
  Attention attention = llvm::cantFail(Attention::of(code.formula));
  ImplicitLocOpBuilder &builder = code.builder;
  int64_t width = code.schedule.tile[1];
  Value queries = code.valueOf(code.tripsOf(attention.query));
  Extents tasks =
      llvm::map_to_vector<4>(attention.batch, [&](unsigned dim) { return code.tripsOf(dim); });
  tasks.push_back(
      getAsOpFoldResult(builder.createOrFold<arith::CeilDivUIOp>(queries, code.index(width))));

  auto buildTask = [&](ValueRange task) {
    for (auto [dim, counter] : llvm::zip(attention.batch, task))
      code.setCounter(dim, counter);
    Value first = arith::MulIOp::create(builder, task.back(), code.index(width));
    Value count = QueryTile::extentFrom(builder, first, code.index(width), queries);
    if (!code.schedule.singleRow)
      return QueryTile(attention, code, width, first, count).build();
    auto arm = [&](int64_t lanes, Value filled) {
      return [&, lanes, filled](OpBuilder &, Location) {
        QueryTile(attention, code, lanes, first, filled).build();
        scf::YieldOp::create(builder);
      };
    };
    scf::IfOp::create(
        builder, arith::CmpIOp::create(builder, arith::CmpIPredicate::ugt, count, code.index(1)),
        arm(width, count), arm(1, code.index(1)));
  };
  krnl::Schedule::give(krnl::LoopNest(builder, builder.getLoc(), tasks).build(buildTask),
                       code.schedule.parallel > 0 ? tasks.size() : 0);
}

} // namespace stairwell::kernel
