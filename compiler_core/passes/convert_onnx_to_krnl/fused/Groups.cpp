#include "compiler_core/dialects/krnl/ContractionOps.h"
#include "compiler_core/dialects/onnx/Fusion.h"
#include "compiler_core/dialects/onnx/GraphOps.h"
#include "compiler_core/dialects/onnx/TunedOps.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/Kernels.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/TermBuilder.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {
namespace {

void label(Operation *nest, Operation *group) {
  constexpr size_t mostNames = 4;
  llvm::SmallSetVector<StringRef, mostNames> names;
  for (Operation *op : opsOfGroup(group)) {
    StringRef name = op->getName().stripDialect();
    name.consume_front("Packed") || name.consume_front("ChannelsLast");
    if (names.size() < mostNames)
      names.insert(name);
  }
  if (nest)
    nest->setAttr(krnl::labelAttrName, StringAttr::get(nest->getContext(), llvm::join(names, "_")));
}

Operation *lowerLoops(Formula &formula, Lowering &lowering) {
  formula.merge(formula.outer);
  formula.merge(formula.inner);
  if (Operation *tiled = lowerTransposition(formula, lowering))
    return tiled;
  TermBuilder terms(formula, lowering);
  return terms.forEachPoint(formula.outer, [&] { terms.storeResult(); });
}

LogicalResult lowerGroup(Operation *group, Lowering &lowering) {
  if (auto fused = dyn_cast<FusedOp>(group); fused && !isOneKernel(fused, lowering.shapes))
    return emitNodeError(group) << "holds ops that cannot be one kernel";
  Formula formula(group, lowering.shapes);
  label(!formula.given ? lowerLoops(formula, lowering)
        : formula.given->tensor.getDefiningOp<WinogradOutputOp>()
            ? lowerWinogradOutput(formula, lowering)
            : lowerContraction(formula, lowering),
        group);
  return success();
}

void lowerPatches(Operation *op, Lowering &lowering) {
  label(lowerWinogradInput(op, lowering), op);
}

void lowerNorms(Operation *op, Lowering &lowering) {
  for (Operation *nest : lowerWinogradNorms(op, lowering))
    label(nest, op);
}

} // namespace

void addFusedLowerings(LoweringTable &table) {
  for (StringRef name :
       {FusedOp::getOperationName(), ChannelsLastConvOp::getOperationName(),
        ChannelsLastAveragePoolOp::getOperationName(), ChannelsLastMaxPoolOp::getOperationName(),
        PackColumnsOp::getOperationName(), PackedMatMulOp::getOperationName(),
        PackedConvOp::getOperationName(), WinogradOutputOp::getOperationName()})
    table.add(name, lowerGroup);
  table.add(WinogradInputOp::getOperationName(), lowerPatches);
  table.add(WinogradNormsOp::getOperationName(), lowerNorms);
}

} // namespace stairwell
