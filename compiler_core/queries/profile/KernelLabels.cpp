#include "compiler_core/queries/profile/KernelLabels.h"

#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace stairwell {
namespace {

/// The outermost module that is one of a numbered row, such as "layer.3"; or else the outermost.
std::string layerOf(const ModelNode &node) {
  auto numbered = llvm::find_if(node.modules, [](StringRef name) {
    return name.contains('.') && llvm::isDigit(name.back());
  });
  return numbered != node.modules.end() ? *numbered
         : node.modules.empty()         ? ""
                                        : node.modules.front();
}

/// Of the buffers that it uses and does not make, each shape once.
std::string shapesOf(Operation *op) {
  constexpr size_t mostShapes = 4;
  SetVector<ArrayRef<int64_t>> shapes;
  op->walk<WalkOrder::PreOrder>([&](Operation *inner) {
    for (Value operand : inner->getOperands())
      if (auto type = dyn_cast<MemRefType>(operand.getType());
          type && type.getRank() > 0 && !op->isAncestor(operand.getParentBlock()->getParentOp()))
        shapes.insert(type.getShape());
  });
  auto sizeText = [](int64_t size) {
    return ShapedType::isDynamic(size) ? "?" : std::to_string(size);
  };
  auto shapeText = [&](ArrayRef<int64_t> shape) {
    return llvm::join(llvm::map_range(shape, sizeText), "x");
  };
  return llvm::join(llvm::map_range(shapes.getArrayRef().take_front(mostShapes), shapeText), ", ");
}

/// A product with what was fused around it counts as the product.
bool isProduct(StringRef kind) {
  return kind.contains("Conv") || kind.contains("MatMul") || kind == "Gemm" || kind == "Einsum";
}

} // namespace

void labelKernel(Operation *op, const ModelOutline &outline, records::Profile::Kernel &kernel) {
  auto call = dyn_cast<func::CallOp>(op);
  kernel.set_name((call ? call.getCallee() : op->getName().getStringRef()).str());
  kernel.set_shapes(shapesOf(op));
  for (StringRef name : nodeNames(op->getLoc())) {
    kernel.add_nodes(name.str());
    auto node = outline.find(name);
    if (node == outline.end() ||
        (!kernel.op().empty() && (isProduct(kernel.op()) || !isProduct(node->second.kind))))
      continue;
    kernel.set_op(node->second.kind);
    kernel.set_layer(layerOf(node->second));
  }
  op->getLoc()->walk([&](Location inner) {
    if (auto place = dyn_cast<FileLineColLoc>(inner); place && kernel.nodes().empty())
      kernel.add_lines(place.getLine());
    return WalkResult::advance();
  });
}

} // namespace stairwell
