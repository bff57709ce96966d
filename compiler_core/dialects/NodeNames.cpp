#include "compiler_core/dialects/NodeNames.h"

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

} // namespace stairwell
