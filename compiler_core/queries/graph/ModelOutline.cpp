#include "compiler_core/queries/graph/ModelOutline.h"

#include "compiler_core/queries/graph/NodeText.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/support/ir/Weights.h"

#include "llvm/ADT/StringExtras.h"

namespace stairwell {
namespace {

using Path = std::vector<std::string>;

/// Bounds the nesting of groups, whatever a name holds.
constexpr size_t deepestModule = 12;

/// All parts of a name but the last. A number belongs to the part before it, as in "layer.0".
Path modulesIn(llvm::StringRef name, char separator) {
  llvm::SmallVector<llvm::StringRef> parts;
  name.rsplit(separator).first.split(parts, separator, -1, /*KeepEmpty=*/false);
  Path path;
  if (!name.contains(separator))
    return path;
  for (llvm::StringRef part : parts) {
    if (!path.empty() && llvm::all_of(part, llvm::isDigit))
      path.push_back(path.back() + "." + part.str());
    else
      path.push_back(validText(part));
    if (path.size() == deepestModule)
      break;
  }
  return path;
}

/// Exporters keep one of several equal weights, whose name is right only for its first user.
Path modulesOfWeights(mlir::Operation *op, llvm::DenseSet<mlir::Attribute> &used) {
  Path path;
  for (mlir::Value operand : op->getOperands())
    if (mlir::ElementsAttr weight = weightOf(operand);
        weight && used.insert(weight).second && path.empty())
      path = modulesIn(constantName(weight), '.');
  return path;
}

} // namespace

ModelOutline outlineOf(mlir::ModuleOp input) {
  std::vector<std::pair<llvm::StringRef, mlir::Operation *>> nodes;
  input.walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
    if (op->getName().getDialectNamespace() != "onnx" || isConstant(op))
      return;
    if (auto names = nodeNames(op->getLoc()); names.size() == 1)
      nodes.emplace_back(names.front(), op);
  });
  size_t withPath = llvm::count_if(nodes, [](auto &node) { return node.first.contains('/'); });
  bool namesHavePaths = 2 * withPath > nodes.size();

  ModelOutline outline;
  // A node that tells no module, such as an activation, sits beside the last one that did.
  Path surroundings;
  llvm::DenseSet<mlir::Attribute> usedWeights;
  for (auto [name, op] : nodes) {
    std::optional<llvm::StringRef> recorded = sourceModuleOf(op->getLoc());
    Path path = recorded         ? modulesIn(recorded->str() + ".", '.')
                : namesHavePaths ? modulesIn(name, '/')
                                 : modulesOfWeights(op, usedWeights);
    if (recorded || !path.empty() || name.contains('/'))
      surroundings.assign(path.begin(), path.end() - !path.empty());
    else
      path = surroundings;
    // The importer may build one node from several ops; the last gives its result.
    outline[name] = {opTitle(op), std::move(path)};
  }
  return outline;
}

} // namespace stairwell
