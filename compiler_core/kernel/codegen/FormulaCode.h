#pragma once

#include "compiler_core/kernel/codegen/Emitters.h"
#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/support/ir/Weights.h"

namespace stairwell::kernel {

/// Builds the scalar code of a formula's values, each where it is first needed and once for a point
/// of the loops. Loops are those of the schedule, by their numbers.
class FormulaCode {
public:
  /// Allocates the results and finds the buffers, so it is made outside any loop.
  FormulaCode(const Formula &formula, const Schedule &schedule, Buffers &buffers,
              mlir::ImplicitLocOpBuilder &builder, std::optional<Band> band = std::nullopt);

  /// The outer loops around `storeResults`.
  void emitLoops();

  /// Says where a loop stands, for an emitter that builds its own.
  void setCounter(unsigned loop, mlir::Value counter);
  /// Computes the results at the current point of the outer loops, and stores them. `given` is the
  /// value of the op `anchor`.
  void storeResults(mlir::Operation *anchor = nullptr, mlir::Value given = {});

  /// A value of the body at the current point; and what it is there, if an emitter has built that.
  mlir::Value compute(mlir::Value value);
  void assume(mlir::Value value, mlir::Value built) { scope.values[value] = built; }

  /// Where a read or a result lies. Axes that one loop runs through are one axis of the buffer.
  struct Element {
    mlir::Value buffer;
    /// After the formula's dimensions come the counters of its loops.
    Indices indices;
  };
  const Element &elementOf(const Place &place) const { return elements.at(&place); }
  llvm::SmallVector<mlir::Value> indicesOf(const Element &element);

  /// The loop over a band has fewer trips than points, and starts later; others start at null.
  mlir::OpFoldResult tripsOf(unsigned loop) const { return trips[loop]; }
  mlir::Value startOf(unsigned loop) const { return starts[loop]; }
  mlir::Value counterAt(unsigned loop, mlir::Value trip);
  mlir::OpFoldResult extentOf(unsigned dim) const { return extents[dim]; }
  mlir::AffineExpr symbolFor(mlir::OpFoldResult number);

  /// A tensor that an emitter reads by itself. It is made outside any loop.
  struct Operand {
    mlir::Value buffer;
    llvm::SmallVector<mlir::OpFoldResult> shifts, sizes;
  };
  Operand operandOf(mlir::Value tensor);
  mlir::Value load(const Operand &operand, llvm::SmallVector<mlir::Value> indices);

  mlir::Value index(int64_t value) { return buffers.index(value); }
  mlir::Value valueOf(mlir::OpFoldResult number);

  const Formula &formula;
  const Schedule &schedule;
  Buffers &buffers;
  mlir::ImplicitLocOpBuilder &builder;
  llvm::SmallVector<mlir::Value> symbols;

private:
  using Values = llvm::SmallVector<mlir::Value>;
  /// What is known where the builder is.
  struct Scope {
    llvm::DenseMap<mlir::Value, mlir::Value> values;
    /// The dimensions, then the counters. A dimension is null until it is asked for.
    Values point;
    bool isParked = false;
  };
  /// The loops of one pass over some dimensions, and the checks that their bounds cannot make.
  struct Sweep {
    Dims dims, loops;
    Extents lowers, uppers;
    Place outerChecks, innerChecks;
    mlir::Value innerCondition;
  };

  mlir::OpFoldResult lowered(mlir::OpFoldResult number);
  mlir::OpFoldResult multiply(llvm::ArrayRef<mlir::OpFoldResult> factors);
  Element locate(const Place &place, mlir::Value buffer, llvm::ArrayRef<mlir::OpFoldResult> shifts);
  mlir::Value dimension(unsigned dim);
  mlir::Value expand(mlir::AffineExpr index);

  Values computeAll(mlir::ValueRange values);
  void build(mlir::Operation *op);
  mlir::Value isInside(const Place &place);
  Values either(mlir::Value condition, llvm::function_ref<Values()> taken,
                llvm::function_ref<Values()> otherwise);
  void store(mlir::Value value, unsigned result);

  Sweep plan(llvm::ArrayRef<unsigned> dims, mlir::Value where = {});
  void narrow(Sweep &sweep, mlir::AffineExpr index, mlir::OpFoldResult size);
  void hoist(mlir::ValueRange roots, llvm::ArrayRef<unsigned> dims);
  Values run(const Sweep &sweep, unsigned ordinal, mlir::ValueRange initial,
             llvm::function_ref<Values(mlir::ValueRange)> step);
  Values buildFold(FoldOp fold);
  mlir::Value buildDot(DotOp dot);
  mlir::Value buildCount(CountOp count);
  Values runFold(mlir::Operation *fold, mlir::ValueRange initial,
                 llvm::function_ref<Values(mlir::ValueRange terms, mlir::ValueRange totals)> step);

  Extents extents, trips;
  Values starts;
  llvm::DenseMap<const Place *, Element> elements;
  llvm::DenseMap<std::pair<mlir::Value, mlir::Value>, mlir::Value> products;
  std::optional<Parking> parking;
  Scope scope;
};

/// The loops of a product's tiles: one for each dimension, but rows that lie one after another
/// share one.
llvm::SmallVector<Dims> contractionLoops(const Product &product, const Formula &formula);

// The kernels whose loops are an algorithm's own.
void emitContraction(const Product &product, FormulaCode &code);
void emitAttention(FormulaCode &code);
void emitTransposition(FormulaCode &code);
void emitWinogradInput(WinogradInputOp op, FormulaCode &code);
void emitWinogradOutput(WinogradOutputOp op, FormulaCode &code);

} // namespace stairwell::kernel
