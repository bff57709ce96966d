#include "compiler_core/kernel/transforms/memory/Footprint.h"

#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/support/ir/ElementTypes.h"
#include "compiler_core/support/ir/RowView.h"
#include "compiler_core/support/ir/TensorView.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// So that sums of them cannot overflow.
constexpr double mostBytes = 0x1p44;
constexpr int64_t cacheLineBytes = 64, assumedInnerSize = 128;

bool isConstant(Operation &op) {
  return op.getNumOperands() + op.getNumRegions() == 0 && op.hasAttr("value");
}

/// The operand whose bytes a result has; null if it gets its own.
Value sourceOf(OpResult result) {
  Operation *op = result.getOwner();
  if (op->hasTrait<TensorView>() || op->hasTrait<RowView>() ||
      isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp, tensor::ReshapeOp, tensor::CastOp>(op))
    return op->getOperand(0);
  auto filler = dyn_cast<DestinationStyleOpInterface>(op);
  const Value destination = filler ? filler.getTiedOpOperand(result)->get() : nullptr;
  return destination && destination.hasOneUse() && isa<OpResult>(destination) &&
                 !isConstant(*destination.getDefiningOp())
             ? destination
             : nullptr;
}

int64_t assumedSizeOf(Value tensor, unsigned axis) {
  if (axis == 0)
    return 1;
  // Packing makes a number of panels of a size.
  auto formula = tensor.getDefiningOp<FormulaOp>();
  const Value size =
      formula ? dyn_cast<Value>(sizesOf(formula, cast<OpResult>(tensor).getResultNumber())[axis])
              : nullptr;
  auto derived = size ? size.getDefiningOp<affine::AffineApplyOp>() : nullptr;
  if (!derived)
    return assumedInnerSize;
  const SmallVector<Attribute> operands(derived->getNumOperands(),
                                        Builder(derived).getIndexAttr(assumedInnerSize));
  SmallVector<Attribute> folded;
  return succeeded(derived.getMap().constantFold(operands, folded))
             ? std::max<int64_t>(cast<IntegerAttr>(folded[0]).getInt(), 1)
             : assumedInnerSize;
}

} // namespace

int64_t pooledBytesOf(Value tensor) {
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  if (!type || !storageType(type.getElementType()).isIntOrFloat())
    return 0;
  double bytes = llvm::divideCeil(storageType(type.getElementType()).getIntOrFloatBitWidth(), 8);
  for (auto [axis, size] : llvm::enumerate(type.getShape()))
    bytes *= ShapedType::isStatic(size) ? size : assumedSizeOf(tensor, axis);
  return llvm::alignTo(static_cast<int64_t>(std::min(bytes, mostBytes)), cacheLineBytes);
}

SmallVector<Block *> graphsIn(Operation *module) {
  SmallVector<Block *> graphs;
  for (auto function : module->getRegion(0).getOps<FunctionOpInterface>())
    if (function.getFunctionBody().hasOneBlock())
      graphs.push_back(&function.front());
  return graphs;
}

SetVector<Value> valuesUsedBy(Operation *op) {
  SetVector<Value> used(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  return used;
}

Footprint::Footprint(Block &graph, const Housing &housing) {
  for (Operation &op : graph.without_terminator()) {
    if (isConstant(op))
      continue;
    const int now = steps.size();
    Step &step = steps.emplace_back(Step{&op});
    SetVector<Value> touched = valuesUsedBy(&op);
    for (OpResult result : op.getResults()) {
      const Value source = sourceOf(result), owner = source ? source : housing.wholeOf(result);
      if (!source && isa<TensorType>(result.getType()) &&
          positions.try_emplace(owner, storages.size()).second)
        storages.push_back({owner, pooledBytesOf(owner), now});
      if (auto found = positions.find(owner); found != positions.end())
        positions.try_emplace(result, unsigned{found->second});
      touched.insert(result);
    }
    for (Value value : touched)
      if (auto found = positions.find(value); found != positions.end()) {
        if (std::exchange(storages[found->second].upper, now + 1) != now + 1)
          step.used.push_back(found->second);
      }
  }
  for (Value output : graph.getTerminator()->getOperands())
    if (auto found = positions.find(output); found != positions.end())
      storages[found->second].bytes = 0;

  std::vector<int64_t> changes(steps.size() + 1);
  for (const Storage &storage : storages) {
    changes[storage.lower] += storage.bytes;
    changes[storage.upper] -= storage.bytes;
  }
  int64_t alive = 0;
  for (auto [step, change] : llvm::zip(steps, changes)) {
    step.alive = alive += change;
    findOverwritable(step);
  }
}

/// It claims less than `optimize-memory-pools` will find, and never more.
void Footprint::findOverwritable(Step &step) const {
  auto op = dyn_cast<FormulaOp>(step.op);
  if (!op || op.getNumResults() != 1 || !op.getScheduleAttr() ||
      !op.getBody().getOps<GuardOp>().empty())
    return;
  const Storage *result = storageOf(op.getResult(0));
  const Schedule schedule = Schedule::of(op.getScheduleAttr());
  if (!result || result->tensor != op.getResult(0) ||
      (schedule.algorithm != Algorithm::Loops && !schedule.isProduct()))
    return;
  const Formula formula(op);
  for (unsigned position : step.used) {
    auto isInStep = [&](Operation &member) {
      auto isInStorage = [&](Value operand) { return storageOf(operand) == &storages[position]; };
      auto read = dyn_cast<ReadOp>(member);
      return llvm::none_of(member.getOperands(), isInStorage) ||
             (read && read.getTensor() == storages[position].tensor &&
              read.getTensor().getType() == result->tensor.getType() &&
              formula.placeOf(read).indices == formula.resultPlace().indices);
    };
    if (&storages[position] != result && formula.innerDimsOf(0).empty() &&
        llvm::all_of(op.getBody(), isInStep))
      step.overwritable.push_back(position);
  }
}

const Footprint::Storage *Footprint::storageOf(Value tensor) const {
  auto found = positions.find(tensor);
  return found == positions.end() || storages[found->second].bytes == 0 ? nullptr
                                                                        : &storages[found->second];
}

int64_t Footprint::bytesAt(int step) const {
  int64_t shared = 0;
  for (unsigned position : steps[step].overwritable)
    if (storages[position].upper == step + 1)
      shared = std::max(shared, storages[position].bytes);
  return steps[step].alive - shared;
}

int64_t Footprint::peak() const {
  int64_t most = 0;
  for (int step : llvm::seq<int>(steps.size()))
    most = std::max(most, bytesAt(step));
  return most;
}

} // namespace stairwell::kernel
