#include "compiler_core/queries/graph/SizeNames.h"

#include "compiler_core/frontends/onnx/ir/Shapes.h"
#include "compiler_core/queries/graph/NodeText.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

namespace stairwell {
namespace {

/// A formula longer than this explains nothing on an edge.
constexpr size_t longestName = 32;

bool isOpenTensor(mlir::Type type) {
  auto tensor = mlir::dyn_cast<mlir::TensorType>(type);
  return tensor && !tensor.hasStaticShape();
}

} // namespace

SizeNames::SizeNames(mlir::Operation *function) {
  auto known = mlir::dyn_cast<mlir::FunctionOpInterface>(function);
  auto needsInference = [](mlir::Operation &op) {
    return op.getName().getDialectNamespace() == "onnx" &&
           llvm::any_of(op.getResultTypes(), isOpenTensor);
  };
  if (!known || llvm::none_of(known.front(), needsInference))
    return;
  // The pipeline reports wrong shapes. Here they only leave the sizes after them without names.
  mlir::ScopedDiagnosticHandler quiet(function->getContext(), [](mlir::Diagnostic &) {});
  shapes = std::make_unique<onnx::Shapes>(known);
  (void)shapes->inferBlock(known.front());
}

SizeNames::~SizeNames() = default;

std::string SizeNames::labelOf(mlir::Value value) const {
  if (!shapes || mlir::isa<mlir::BlockArgument>(value) || !isOpenTensor(value.getType()))
    return shapeLabel(value.getType(), declaredSizeNames(value));
  std::vector<std::string> names;
  for (Size size : shapes->shapeOf(value)) {
    std::string name = llvm::join(llvm::split(size.str(), " * "), "·");
    names.push_back(size.dependsOnData() || name.size() > longestName ? "?" : validText(name));
  }
  return shapeLabel(shapes->typeOf(value), names);
}

} // namespace stairwell
