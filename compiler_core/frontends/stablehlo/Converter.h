#pragma once

#include "compiler_core/frontends/foreign/text/Sketch.h"

#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

namespace stairwell {

inline bool isStablehlo(llvm::StringRef opName) {
  return opName.starts_with("stablehlo.") || opName.starts_with("chlo.");
}

inline bool isStablehlo(mlir::Operation *op) { return isStablehlo(op->getName().getStringRef()); }

/// Whether only StableHLO's own parser can read the text.
bool needsConverter(const Sketch &sketch);

/// An outside program that has StableHLO's parser and passes.
class Converter {
public:
  enum Kind { Jaxlib, Iree };
  enum Job { ToGenericForm, ToLinalg };

  /// Those along PATH, in the order in which to try them.
  static llvm::ArrayRef<Converter> installed();
  static constexpr llvm::StringLiteral whatToInstall =
      "to compile StableHLO, install JAX (pip install jax) or IREE (pip install "
      "iree-base-compiler), "
      "so that its python3 or iree-opt is on PATH";

  /// Passes the result of each converter to `take` until that accepts one. The error is the first
  /// one's. Its line is one of `text`, or that of a location which `text` gives to an op.
  static llvm::Error convert(llvm::StringRef text, Job job,
                             llvm::function_ref<llvm::Error(llvm::StringRef)> take);

  Kind kind;
  std::string program;

private:
  llvm::Expected<std::string> run(llvm::StringRef text, Job job) const;
};

} // namespace stairwell
