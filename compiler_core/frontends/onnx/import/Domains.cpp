#include "compiler_core/frontends/onnx/import/Domains.h"

#include "compiler_core/frontends/onnx/import/MicrosoftOps.h"
#include "compiler_core/frontends/onnx/import/Opsets.h"

using namespace mlir;

namespace stairwell {

const Domain &Domain::standard() {
  static constexpr Domain domain{[](StringRef opType, int64_t opset, MLIRContext *context) {
                                   return isSupportedOp(opType, context) &&
                                          isKnownInOpset(opType, opset);
                                 },
                                 buildFromOpset};
  return domain;
}

const Domain *Domain::named(StringRef name) {
  static const llvm::StringMap<const Domain *> table{
      {"", &standard()}, {"ai.onnx", &standard()}, {"com.microsoft", &microsoftDomain()}};
  return table.lookup(name);
}

} // namespace stairwell
