#include "compiler_core/queries/graph/NodeText.h"

#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/support/ir/Weights.h"

#include "compiler_core/support/errors/Utf8.h"
#include "compiler_core/support/ir/PrintedType.h"
#include "compiler_core/support/ir/UnknownOps.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

namespace stairwell {
namespace {

using Node = records::Graph::Node;

constexpr int64_t mostValuesShown = 5;

std::string scalarText(mlir::Attribute value) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (auto real = mlir::dyn_cast<mlir::FloatAttr>(value))
    stream << llvm::format("%.4g", real.getValueAsDouble());
  else if (auto string = mlir::dyn_cast<mlir::StringAttr>(value))
    stream << string.getValue();
  else
    value.print(stream, /*elideType=*/true);
  return text;
}

std::string sizeTextWithin(mlir::OpFoldResult size, int depth) {
  if (!size)
    return "?";
  if (std::optional<int64_t> known = mlir::getConstantIntValue(size))
    return std::to_string(*known);
  auto value = mlir::dyn_cast<mlir::Value>(size);
  if (!value || depth == 0)
    return "?";
  if (auto product = value.getDefiningOp<mlir::arith::MulIOp>()) {
    std::string left = sizeTextWithin(product.getLhs(), depth - 1);
    std::string right = sizeTextWithin(product.getRhs(), depth - 1);
    return left == "?" || right == "?" ? "?" : left + "·" + right;
  }
  auto dim = value.getDefiningOp<mlir::memref::DimOp>();
  if (!dim || !mlir::isa<mlir::BlockArgument>(dim.getSource()))
    return "?";
  std::vector<std::string> names = declaredSizeNames(dim.getSource());
  size_t index = dim.getConstantIndex().value_or(-1);
  return index < names.size() ? names[index] : "?";
}

/// Null for a formula.
mlir::OpFoldResult boundOf(mlir::AffineMap map, mlir::ValueRange operands) {
  if (map.isSingleConstant())
    return mlir::getAsIndexOpFoldResult(map.getContext(), map.getSingleConstantResult());
  bool isOperand = map.getNumResults() == 1 && operands.size() == 1 &&
                   mlir::isa<mlir::AffineDimExpr, mlir::AffineSymbolExpr>(map.getResult(0));
  return isOperand ? operands.front() : mlir::OpFoldResult();
}

/// False if `op` is not a loop.
bool appendRanges(mlir::Operation *op, std::vector<std::string> &ranges) {
  llvm::SmallVector<mlir::OpFoldResult> lower, upper, steps;
  if (auto iterate = mlir::dyn_cast<krnl::IterateOp>(op)) {
    lower = iterate.getLowerBounds();
    upper = iterate.getUpperBounds();
  } else if (auto affine = mlir::dyn_cast<mlir::affine::AffineForOp>(op)) {
    lower = {boundOf(affine.getLowerBoundMap(), affine.getLowerBoundOperands())};
    upper = {boundOf(affine.getUpperBoundMap(), affine.getUpperBoundOperands())};
    steps = {mlir::getAsIndexOpFoldResult(op->getContext(), affine.getStepAsInt())};
  } else if (auto loop = mlir::dyn_cast<mlir::LoopLikeOpInterface>(op)) {
    lower = loop.getLoopLowerBounds().value_or(lower);
    upper = loop.getLoopUpperBounds().value_or(upper);
    steps = loop.getLoopSteps().value_or(steps);
    if (lower.empty() || lower.size() != upper.size()) {
      ranges.emplace_back("?");
      return true;
    }
  } else {
    return false;
  }
  for (size_t loop = 0; loop < upper.size(); ++loop) {
    std::string range = sizeText(upper[loop]);
    if (sizeText(lower[loop]) != "0")
      range = sizeText(lower[loop]) + ".." + range;
    if (loop < steps.size() && !mlir::isOneInteger(steps[loop]))
      range += "/" + sizeText(steps[loop]);
    ranges.push_back(range);
  }
  return true;
}

/// The one op in `body` that does any work, or null.
mlir::Operation *onlyWorkIn(mlir::Block &body) {
  mlir::Operation *only = nullptr;
  for (mlir::Operation &op : body.without_terminator()) {
    if (mlir::isa<krnl::DefineLoopsOp, krnl::OptimizeLoopsOp>(op) ||
        (op.getNumRegions() == 0 && op.getNumResults() == 1 && op.getResult(0).getType().isIndex()))
      continue;
    if (only)
      return nullptr;
    only = &op;
  }
  return only;
}

} // namespace

std::string validText(llvm::StringRef text, size_t limit) {
  std::string line = text.take_front(limit).str();
  llvm::replace_copy_if(line, line.begin(), [](unsigned char c) { return c < ' '; }, ' ');
  line = validUtf8(line);
  return text.size() > limit ? line + "…" : line;
}

std::string opTitle(mlir::Operation *op) {
  llvm::StringRef name = op->getName().getStringRef();
  if (auto custom = op->getAttrOfType<mlir::StringAttr>("function_name");
      custom && name == "onnx.Custom")
    return validText(custom);
  if (name.consume_front("onnx."))
    for (llvm::StringRef variant : {"SingleOut", "InferenceMode", "V11"})
      name.consume_back(variant);
  return validText(name);
}

std::string joinedTitle(llvm::ArrayRef<std::string> titles) {
  constexpr size_t mostParts = 3;
  std::string title = llvm::join(titles.take_front(mostParts), " + ");
  return titles.size() > mostParts ? title + " + …" : title;
}

Node::Category categoryOf(llvm::StringRef title) {
  // Parts of names, so that linalg, tosa and other dialects are coloured too. The first row wins.
  static const std::pair<Node::Category, llvm::StringRef> table[] = {
      {Node::OTHER, "convert conversion"},
      {Node::CONTRACTION, "conv winograd gemm matmul contract einsum attention lstm gru rnn dot"},
      {Node::NORMALIZATION, "norm softmax lrn"},
      {Node::REDUCTION, "pool reduce argmax argmin topk"},
      {Node::ACTIVATION, "elu sigmoid tanh erf clip clamp swish mish softplus"},
      {Node::MOVEMENT, "shape flatten squeeze transpose concat slice split gather scatter expand "
                       "pad tile identity load store copy memcpy transfer"}};
  std::string name = title.lower();
  for (auto [category, parts] : table)
    for (llvm::StringRef part : llvm::split(parts, ' '))
      if (llvm::StringRef(name).contains(part))
        return category;
  return Node::OTHER;
}

mlir::IntegerAttr bandHeightOf(mlir::Operation *op) {
  return op->getAttrOfType<mlir::IntegerAttr>(
      op->getName().getStringRef() == "kernel.bands" ? "rows" : krnl::bandsAttrName.data());
}

bool isConstant(mlir::Operation *op) {
  llvm::StringRef name = op->getName().getStringRef();
  return op->getNumResults() == 1 && op->getNumOperands() == 0 &&
         (op->hasTrait<mlir::OpTrait::ConstantLike>() || mlir::isa<krnl::GlobalOp>(op) ||
          mlir::isa<mlir::NoneType>(op->getResult(0).getType()) ||
          name.ends_with_insensitive(".constant") || looksLikeConstant(op));
}

mlir::ElementsAttr weightOf(mlir::Value value) {
  mlir::Operation *op = value.getDefiningOp();
  if (!op || !isConstant(op))
    return {};
  for (mlir::NamedAttribute attribute : op->getAttrDictionary())
    if (auto elements = mlir::dyn_cast<mlir::ElementsAttr>(attribute.getValue()))
      return elements;
  return {};
}

std::string constantText(mlir::Operation *constant) {
  mlir::ElementsAttr weight = weightOf(constant->getResult(0));
  if (!weight) {
    mlir::Attribute value = constant->getAttr("value");
    return value && !mlir::isa<mlir::UnitAttr>(value) ? validText(scalarText(value)) : "";
  }
  std::string shape = "⟨" + shapeLabel(weight.getType()) + "⟩";
  auto dense = mlir::dyn_cast<mlir::DenseElementsAttr>(weight);
  if (!dense) {
    // Exporters number the weights that they derive, and such a name tells nothing.
    llvm::StringRef name = constantName(weight);
    for (llvm::StringRef role :
         {"weight", "bias", "running_mean", "running_var", "scale", "zero_point"})
      if (name.contains(role))
        return role.str() + " " + shape;
    return shape;
  }
  if (dense.getType().getRank() > 1 || dense.getNumElements() > mostValuesShown)
    return dense.isSplat() ? scalarText(dense.getSplatValue<mlir::Attribute>()) + " " + shape
                           : shape;
  std::string values =
      llvm::join(llvm::map_range(dense.getValues<mlir::Attribute>(), scalarText), ", ");
  return validText(dense.getType().getRank() == 0 ? values : "[" + values + "]");
}

std::string typeText(mlir::Type type) { return validText(spellingOf(type)); }

std::string shapeLabel(mlir::Type type, llvm::ArrayRef<std::string> sizeNames) {
  auto shaped = mlir::dyn_cast<mlir::ShapedType>(type);
  if (!shaped)
    return typeText(type);
  if (!shaped.hasRank())
    return "* " + typeText(shaped.getElementType());
  std::vector<std::string> sizes;
  for (auto [axis, size] : llvm::enumerate(shaped.getShape()))
    sizes.push_back(mlir::ShapedType::isStatic(size) ? std::to_string(size)
                    : axis < sizeNames.size()        ? sizeNames[axis]
                                                     : "?");
  std::string label = llvm::join(sizes, "×");
  if (sizes.empty() || !shaped.getElementType().isF32())
    label += (sizes.empty() ? "" : " ") + typeText(shaped.getElementType());
  return label;
}

std::string sizeText(mlir::OpFoldResult size) { return sizeTextWithin(size, 4); }

std::vector<std::string> declaredSizeNames(mlir::Value value) {
  auto type = mlir::dyn_cast<mlir::ShapedType>(value.getType());
  if (!type || !type.hasRank() || type.hasStaticShape())
    return {};
  std::vector<std::string> names(type.getRank(), "?");
  if (auto argument = mlir::dyn_cast<mlir::BlockArgument>(value)) {
    auto function = mlir::dyn_cast<mlir::FunctionOpInterface>(argument.getOwner()->getParentOp());
    if (!function || !argument.getOwner()->isEntryBlock())
      return {};
    if (auto list =
            function.getArgAttrOfType<mlir::StringAttr>(argument.getArgNumber(), "onnx.dim_params"))
      for (llvm::StringRef entry : llvm::split(list.getValue(), ',')) {
        auto [position, name] = entry.split(':');
        if (size_t axis = 0; !position.getAsInteger(10, axis) && axis < names.size())
          names[axis] = validText(name);
      }
    return names;
  }
  mlir::Operation *op = value.getDefiningOp();
  if (!mlir::isa<mlir::memref::AllocOp, krnl::GetRefOp>(op))
    return {};
  auto size = op->getOperands().take_back(type.getNumDynamicDims()).begin();
  for (int64_t axis = 0; axis < type.getRank(); ++axis)
    if (type.isDynamicDim(axis))
      names[axis] = sizeText(*size++);
  return names;
}

mlir::Block *bodyOfNest(mlir::Operation *op, std::vector<std::string> &ranges) {
  mlir::Block *body = nullptr;
  while (op && op->getNumRegions() == 1 && op->getRegion(0).hasOneBlock() &&
         (!body || op->getNumResults() == 0) && appendRanges(op, ranges)) {
    body = &op->getRegion(0).front();
    op = op->getNumResults() == 0 ? onlyWorkIn(*body) : nullptr;
  }
  return body;
}

} // namespace stairwell
