#include "compiler_core/frontends/legacy/lmhlo/LmhloOps.h"
#include "compiler_core/loops/ir/KrnlOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/Pass.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_LHLOLEGALIZETOPARALLELLOOPS
#define GEN_PASS_DEF_LHLOLEGALIZETOPARALLELLOOPS
#include "compiler_core/frontends/legacy/lhlo_legalize_to_parallel_loops/Pass.h.inc"

namespace {

using Values = SmallVector<Value>;

/// Builds the loops of one op, in front of it.
class LoopLowering {
public:
  explicit LoopLowering(Operation *op) : op(op), builder(op->getLoc(), op) {}

  void lowerElementwise() {
    Values sizes = sizesOf(op->getOperands().back());
    requireSizes(op->getOperands().drop_back(), sizes, "an input");
    forEach(sizes, [&](ValueRange indices) { lmhlo::buildElement(builder, op, indices); });
  }

  void lower(lmhlo::ReduceOp reduce) {
    Values sizes = sizesOf(reduce.getInputs().front());
    Values kept;
    Values reduced;
    for (auto [axis, size] : llvm::enumerate(sizes))
      (reduce.reduces(axis) ? reduced : kept).push_back(size);
    buildReduction(reduce, sizes, kept, reduced,
                   [&](ValueRange outer, ValueRange inner, ValueRange) {
                     Values indices;
                     auto nextOuter = outer.begin();
                     auto nextInner = inner.begin();
                     for (size_t axis = 0; axis < sizes.size(); ++axis)
                       indices.push_back(reduce.reduces(axis) ? *nextInner++ : *nextOuter++);
                     return loadAll(reduce.getInputs(), indices);
                   });
  }

  void lower(lmhlo::ReduceWindowOp reduce) {
    Values sizes = sizesOf(reduce.getInputs().front());
    Values windowCounts;
    Values windowSizes;
    for (auto [axis, size] : llvm::enumerate(sizes)) {
      windowCounts.push_back(countWindows(reduce.windowAxis(axis), size));
      windowSizes.push_back(index(reduce.windowAxis(axis).size));
    }
    buildReduction(reduce, sizes, windowCounts, windowSizes,
                   [&](ValueRange outer, ValueRange inner, ValueRange inits) {
                     return loadWindowCell(reduce, sizes, outer, inner, inits);
                   });
  }

private:
  using LoadElements = function_ref<Values(ValueRange outer, ValueRange inner, ValueRange inits)>;

  Value index(int64_t value) { return arith::ConstantIndexOp::create(builder, value); }

  template <typename Op>
  Value apply(Value lhs, int64_t rhs) {
    return builder.createOrFold<Op>(lhs, index(rhs));
  }

  Value compare(arith::CmpIPredicate predicate, Value lhs, Value rhs) {
    return builder.createOrFold<arith::CmpIOp>(predicate, lhs, rhs);
  }

  Values sizesOf(Value buffer) {
    Values sizes;
    for (auto [axis, size] : llvm::enumerate(cast<MemRefType>(buffer.getType()).getShape()))
      sizes.push_back(ShapedType::isDynamic(size) ? memref::DimOp::create(builder, buffer, axis)
                                                  : index(size));
    return sizes;
  }

  Values loadAll(ValueRange buffers, ValueRange indices) {
    Values values;
    for (Value buffer : buffers)
      values.push_back(memref::LoadOp::create(builder, buffer, indices));
    return values;
  }

  void requireSizes(ValueRange buffers, ValueRange sizes, StringRef role) {
    for (Value buffer : buffers) {
      Values actual = sizesOf(buffer);
      for (auto [axis, size] : llvm::enumerate(sizes)) {
        Value equal = compare(arith::CmpIPredicate::eq, actual[axis], size);
        if (!matchPattern(equal, m_One()))
          krnl::RequireOp::create(
              builder, equal,
              llvm::formatv("{0}: {1} has the wrong size along axis {2}", op->getName(), role, axis)
                  .str());
      }
    }
  }

  Value countWindows(lmhlo::WindowAxis window, Value size) {
    Value dilated =
        apply<arith::MaxSIOp>(apply<arith::SubIOp>(apply<arith::MulIOp>(size, window.baseDilation),
                                                   window.baseDilation - 1),
                              0);
    Value starts = apply<arith::AddIOp>(dilated, window.padLow + window.padHigh - window.extent() +
                                                     window.stride);
    return apply<arith::DivSIOp>(apply<arith::MaxSIOp>(starts, 0), window.stride);
  }

  Values loadWindowCell(lmhlo::ReduceWindowOp reduce, ValueRange sizes, ValueRange outer,
                        ValueRange inner, ValueRange inits) {
    Values indices;
    Value inside = arith::ConstantOp::create(builder, builder.getBoolAttr(true));
    auto also = [&](Value condition) {
      inside = builder.createOrFold<arith::AndIOp>(inside, condition);
    };
    for (auto [axis, size] : llvm::enumerate(sizes)) {
      lmhlo::WindowAxis window = reduce.windowAxis(axis);
      Value start = apply<arith::MulIOp>(outer[axis], window.stride);
      Value offset = apply<arith::MulIOp>(inner[axis], window.windowDilation);
      Value position =
          apply<arith::SubIOp>(arith::AddIOp::create(builder, start, offset), window.padLow);
      if (window.baseDilation > 1) {
        Value phase = apply<arith::RemUIOp>(position, window.baseDilation);
        also(compare(arith::CmpIPredicate::eq, phase, index(0)));
        position = apply<arith::DivUIOp>(position, window.baseDilation);
      }
      // As an unsigned number, a position before the start is far past the end.
      also(compare(arith::CmpIPredicate::ult, position, size));
      indices.push_back(position);
    }
    auto choice = scf::IfOp::create(builder, inits.getTypes(), inside, /*withElseRegion=*/true);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(choice.thenBlock());
    scf::YieldOp::create(builder, loadAll(reduce.getInputs(), indices));
    builder.setInsertionPointToStart(choice.elseBlock());
    scf::YieldOp::create(builder, inits);
    return choice.getResults();
  }

  /// A loop from zero, whose body has a terminator unless it reduces.
  scf::ParallelOp parallelLoop(ValueRange sizes, ValueRange inits) {
    Values zeros(sizes.size(), index(0));
    Values ones(sizes.size(), index(1));
    return scf::ParallelOp::create(builder, zeros, sizes, ones, inits);
  }

  void forEach(ValueRange sizes, function_ref<void(ValueRange)> body) {
    if (sizes.empty())
      return body({});
    scf::ParallelOp loop = parallelLoop(sizes, {});
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    body(loop.getInductionVars());
  }

  Values callReducer(ValueRange accumulators, ValueRange elements) {
    Block &reducer = op->getRegion(0).front();
    Values buffers;
    for (Type type : reducer.getArgumentTypes())
      buffers.push_back(memref::AllocOp::create(builder, cast<MemRefType>(type)));
    Values arguments(accumulators);
    llvm::append_range(arguments, elements);
    for (auto [value, buffer] : llvm::zip(arguments, buffers))
      memref::StoreOp::create(builder, value, buffer);
    IRMapping mapping;
    mapping.map(reducer.getArguments(), buffers);
    for (Operation &step : reducer.without_terminator())
      builder.clone(step, mapping);
    Values results = loadAll(ArrayRef(buffers).drop_front(arguments.size()), {});
    for (Value buffer : buffers)
      memref::DeallocOp::create(builder, buffer);
    return results;
  }

  Values fold(ValueRange sizes, ValueRange inits, function_ref<Values(ValueRange)> load) {
    OpBuilder::InsertionGuard guard(builder);
    if (sizes.empty() || inits.size() > 1) {
      Values zeros(sizes.size(), index(0));
      Values ones(sizes.size(), index(1));
      // The callback's builder is ours, placed in the innermost loop.
      return scf::buildLoopNest(builder, op->getLoc(), zeros, sizes, ones, inits,
                                [&](OpBuilder &, Location, ValueRange inner, ValueRange carried) {
                                  return callReducer(carried, load(inner));
                                })
          .results;
    }
    scf::ParallelOp loop = parallelLoop(sizes, inits);
    builder.setInsertionPointToStart(loop.getBody());
    auto reduce = scf::ReduceOp::create(builder, load(loop.getInductionVars()));
    Block &combine = reduce.getReductions().front().front();
    builder.setInsertionPointToStart(&combine);
    scf::ReduceReturnOp::create(
        builder, callReducer(combine.getArgument(0), combine.getArgument(1)).front());
    return loop.getResults();
  }

  template <typename Op>
  void buildReduction(Op reduce, ValueRange inputSizes, ValueRange outerSizes,
                      ValueRange innerSizes, LoadElements load) {
    requireSizes(reduce.getInputs().drop_front(), inputSizes, "an input");
    requireSizes(reduce.getOutputs(), outerSizes, "the output");
    Values inits = loadAll(reduce.getInits(), {});
    forEach(outerSizes, [&](ValueRange outer) {
      Values results =
          fold(innerSizes, inits, [&](ValueRange inner) { return load(outer, inner, inits); });
      for (auto [result, output] : llvm::zip(results, ValueRange(reduce.getOutputs()))) {
        Values indices(outer);
        if (cast<MemRefType>(output.getType()).getRank() > std::ssize(indices))
          indices.push_back(index(0));
        memref::StoreOp::create(builder, result, output, indices);
      }
    });
  }

  Operation *op;
  ImplicitLocOpBuilder builder;
};

struct LhloLegalizeToParallelLoops
    : impl::LhloLegalizeToParallelLoopsBase<LhloLegalizeToParallelLoops> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      if (auto reduce = dyn_cast<lmhlo::ReduceOp>(op))
        LoopLowering(op).lower(reduce);
      else if (auto window = dyn_cast<lmhlo::ReduceWindowOp>(op))
        LoopLowering(op).lower(window);
      else if (op->hasTrait<lmhlo::Elementwise>() &&
               cast<MemRefType>(op->getOperand(0).getType()).getRank() > 0)
        LoopLowering(op).lowerElementwise();
      else
        return;
      op->erase();
    });
  }
};

} // namespace
} // namespace stairwell
