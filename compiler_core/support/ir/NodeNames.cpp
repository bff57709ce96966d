#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace stairwell {

SmallVector<StringRef> nodeNames(Location location) {
  llvm::SmallSetVector<StringRef, 4> names;
  location->walk([&](Location part) {
    if (auto named = dyn_cast<NameLoc>(part))
      names.insert(named.getName());
    return WalkResult::advance();
  });
  return SmallVector<StringRef>(names.getArrayRef());
}

NameLoc nodeLocation(StringAttr name, std::optional<StringRef> module) {
  MLIRContext *context = name.getContext();
  if (!module)
    return NameLoc::get(name);
  return NameLoc::get(name, FusedLoc::get(context, Location(UnknownLoc::get(context)),
                                          StringAttr::get(context, *module)));
}

std::optional<StringRef> sourceModuleOf(Location location) {
  auto named = location->findInstanceOf<NameLoc>();
  auto scope = named ? dyn_cast<FusedLocWith<StringAttr>>(named.getChildLoc()) : nullptr;
  return scope ? std::optional(scope.getMetadata().getValue()) : std::nullopt;
}

void printNodeName(OpAsmPrinter &printer, Operation *op) {
  if (auto named = op->getLoc()->findInstanceOf<NameLoc>()) {
    printer << ' ';
    printer.printString(named.getName());
  }
}

void parseNodeName(OpAsmParser &parser, OperationState &state) {
  if (std::string name; succeeded(parser.parseOptionalString(&name)) && !name.empty())
    state.location = NameLoc::get(parser.getBuilder().getStringAttr(name), state.location);
}

} // namespace stairwell
