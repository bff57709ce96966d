#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/to_loops/Lowering.h"
#include "compiler_core/support/ir/RowView.h"

using namespace mlir;

namespace stairwell {

void lowerElementwise(Operation *op, Lowering &lowering);
void addControlFlowLowerings(LoweringTable &table);
void addFourierLowerings(LoweringTable &table);
void addKernelLowerings(LoweringTable &table);
void addGeneratorLowerings(LoweringTable &table);
void addIndexingLowerings(LoweringTable &table);
void addMovementLowerings(LoweringTable &table);
void addReductionLowerings(LoweringTable &table);
void addSelectionLowerings(LoweringTable &table);
void addSuppressionLowerings(LoweringTable &table);
void addWindowLowerings(LoweringTable &table);

static void lowerView(Operation *op, Lowering &lowering) {
  Value result = op->getResult(0);
  lowering.bind(result, lowering.view(lowering.buffer(op->getOperand(0)), lowering.shapeOf(result),
                                      lowering.bufferType(result).getElementType()));
}

const LoweringTable &LoweringTable::get() {
  static const LoweringTable all = [] {
    LoweringTable table;
    table.add("Elementwise", lowerElementwise);
    table.add("View", lowerView);
    addControlFlowLowerings(table);
    addFourierLowerings(table);
    addKernelLowerings(table);
    addGeneratorLowerings(table);
    addIndexingLowerings(table);
    addMovementLowerings(table);
    addReductionLowerings(table);
    addSelectionLowerings(table);
    addSuppressionLowerings(table);
    addWindowLowerings(table);
    return table;
  }();
  return all;
}

const LoweringTable::Rule *LoweringTable::find(Operation *op) const {
  auto found = rules.find(op->getName().getStringRef());
  if (found == rules.end() && op->hasTrait<onnx::Elementwise>())
    found = rules.find("Elementwise");
  if (found == rules.end() && (op->hasTrait<TensorView>() || op->hasTrait<RowView>()))
    found = rules.find("View");
  return found == rules.end() ? nullptr : &found->second;
}

} // namespace stairwell
