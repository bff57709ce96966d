#include "compiler_core/queries/graph/OpDetails.h"

#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/queries/graph/NodeText.h"
#include "compiler_core/queries/graph/ValueAccess.h"
#include "compiler_core/records/TensorStatistics.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/support/ir/Weights.h"

namespace stairwell {
namespace {

constexpr int histogramBins = 48, mostWeights = 12;
constexpr size_t longestAttribute = 400;

void describeWeight(mlir::ElementsAttr constant, records::OpDetails::Weight &weight) {
  weight.set_name(validText(constantName(constant)));
  weight.set_type(typeText(constant.getType()));
  records::Tensor tensor;
  tensor.set_type(recordedType(constant.getElementType()));
  weight.set_elided(true);
  if (tensor.type() == records::UNDEFINED)
    return;
  // One value stands for all of a splat, however large its shape.
  auto splat = mlir::dyn_cast<mlir::SplatElementsAttr>(constant);
  int64_t repeats = splat ? constant.getNumElements() : 1;
  ConstantBytes bytes(splat ? splat.resizeSplat(splat.getType().clone(llvm::ArrayRef<int64_t>{1}))
                            : constant);
  if (!bytes)
    return;
  weight.set_elided(false);
  tensor.add_shape(splat ? 1 : constant.getNumElements());
  tensor.set_data(bytes.as().data(), bytes.as().size());
  TensorStatistics statistics = statisticsOf(tensor);
  weight.set_count(statistics.count * repeats);
  weight.set_zeros(statistics.zeroCount * repeats);
  weight.set_not_finite((statistics.nanCount + statistics.infinityCount) * repeats);
  weight.set_minimum(statistics.minimum);
  weight.set_maximum(statistics.maximum);
  weight.set_mean(statistics.mean);
  weight.set_deviation(statistics.deviation);
  for (int64_t count : histogramOf(tensor, statistics, histogramBins))
    weight.add_histogram(count);
}

} // namespace

records::OpDetails detailsOf(mlir::Operation *op) {
  records::OpDetails details;
  details.set_name(validText(op->getName().getStringRef()));
  for (llvm::StringRef name : nodeNames(op->getLoc()))
    details.add_nodes(validText(name));
  for (mlir::NamedAttribute attribute : op->getAttrDictionary()) {
    if (auto elements = mlir::dyn_cast<mlir::ElementsAttr>(attribute.getValue());
        (elements && elements.getNumElements() > largestInlineConstantBytes) ||
        attribute.getName() == "operandSegmentSizes")
      continue;
    std::string text;
    llvm::raw_string_ostream stream(text);
    attribute.getValue().print(stream, /*elideType=*/true);
    records::OpDetails::Field &field = *details.add_attributes();
    field.set_name(validText(attribute.getName()));
    field.set_value(validText(text, longestAttribute));
  }
  for (mlir::Type type : op->getOperandTypes())
    details.add_operands(typeText(type));
  for (mlir::Type type : op->getResultTypes())
    details.add_results(typeText(type));
  for (auto [value, access] : ValueAccess().of(op))
    if (mlir::ElementsAttr constant = weightOf(value);
        constant && details.weights_size() < mostWeights)
      describeWeight(constant, *details.add_weights());
  return details;
}

} // namespace stairwell
