#include "compiler_core/kernel/codegen/Emitters.h"

#include "compiler_core/kernel/codegen/FormulaCode.h"
#include "compiler_core/loops/ir/ContractionOps.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// One loop can run through several axes only if all but the first are whole.
void splitLoopsAtParts(Schedule &schedule, const Formula &formula, Buffers &buffers) {
  auto split = [&](const Place &place, Value tensor) {
    bool isCut = false;
    for (auto [index, shift] : llvm::zip(place.indices, buffers.shiftsOf(tensor))) {
      isCut |= !shift.isNull();
      if (std::optional<unsigned> dim = plainDim(index); dim && std::exchange(isCut, false))
        schedule.startLoopAt(*dim);
    }
  };
  for (OpResult result : formula.op.getResults())
    split(formula.resultPlace(result.getResultNumber()), result);
  for (ReadOp read : formula.op.getBody().getOps<ReadOp>())
    split(formula.placeOf(read), read.getTensor());
}

/// Returns whether it followed the schedule.
bool emit(const Formula &formula, Buffers &buffers, ImplicitLocOpBuilder &builder,
          std::optional<Band> band) {
  ScheduleAttr given = formula.op.getScheduleAttr();
  Schedule schedule = given ? Schedule::of(given) : Schedule();
  std::optional<Product> product;
  if (schedule.isProduct())
    product = llvm::cantFail(Product::of(formula));
  bool isFollowed =
      given && (product ? product->panelWidth > 0
                        : formula.winograd || schedule.algorithm != Algorithm::Winograd);
  if (!isFollowed)
    schedule = {};
  if (isFollowed && product)
    schedule.loops = contractionLoops(*product, formula);
  else if (!isFollowed || formula.winograd || schedule.algorithm == Algorithm::Attention)
    schedule.loops = llvm::map_to_vector(llvm::seq(formula.op.getNumDims()),
                                         [](unsigned dim) { return Dims{dim}; });

  splitLoopsAtParts(schedule, formula, buffers);
  if (band)
    schedule.startLoopAt(band->dim);
  FormulaCode code(formula, schedule, buffers, builder, band);
  if (auto input = dyn_cast_if_present<WinogradInputOp>(formula.winograd))
    emitWinogradInput(input, code);
  else if (formula.winograd)
    emitWinogradOutput(cast<WinogradOutputOp>(formula.winograd), code);
  else if (schedule.isProduct())
    emitContraction(*product, code);
  else if (schedule.algorithm == Algorithm::Attention)
    emitAttention(code);
  else if (schedule.algorithm == Algorithm::Transpose)
    emitTransposition(code);
  else
    code.emitLoops();
  return isFollowed;
}

} // namespace

void emitKernel(FormulaOp formula, Buffers &buffers, ImplicitLocOpBuilder &builder,
                std::optional<Band> band) {
  // A marker, since constants may be put anywhere before it.
  Operation *start = arith::ConstantIndexOp::create(builder, 0);
  bool isScheduled = emit(Formula(formula), buffers, builder, band);

  constexpr int mostNames = 4;
  SmallVector<StringRef> names;
  formula.getLabel().split(names, '_', -1, /*KeepEmpty=*/false);
  names.truncate(std::min<size_t>(names.size(), mostNames));
  for (Operation &op : llvm::make_range(start->getIterator(), builder.getInsertionPoint())) {
    if (!isa<krnl::IterateOp, krnl::ContractOp>(op))
      continue;
    op.setAttr(krnl::labelAttrName, builder.getStringAttr(blobKey(llvm::join(names, "_"))));
    if (isScheduled && isa<krnl::IterateOp>(op))
      op.setAttr(krnl::scheduledAttrName, builder.getUnitAttr());
  }
  IRRewriter(builder).eraseOp(start);
}

} // namespace stairwell::kernel
