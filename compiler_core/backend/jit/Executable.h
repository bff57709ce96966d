#pragma once

#include "compiler_core/records/Tensor.pb.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <vector>

namespace stairwell {

/// A model as machine code in this process. It reads its weights in place, so the MLIR context must
/// outlive it. The pool and the output buffers are kept from run to run; use it from one thread.
class Executable {
public:
  /// Compiles, on all cores, a module that has been through `build-entry-point` and
  /// `convert-krnl-to-llvm`. `functions` gives the addresses of functions that it only declares.
  /// `object` is its machine code, if that has been made already.
  static llvm::Expected<std::unique_ptr<Executable>>
  compile(mlir::ModuleOp module, const llvm::StringMap<void *> &functions = {},
          llvm::StringRef object = {});
  ~Executable();

  const records::Signature &signature() const;

  /// The inputs are not changed or copied, and must outlive any `runAgain`. An error is the model's
  /// own message: an input of the wrong shape, or a `krnl.require` that failed. What the model
  /// reads or returns without having written it is NaN, or -1.
  llvm::Expected<std::vector<records::Tensor>> run(llvm::ArrayRef<records::Tensor> inputs);

  /// Repeats the last `run` without copying its outputs: the call to time.
  llvm::Error runAgain();

  /// The generated function that holds a machine address, or "". Safe in a signal handler.
  llvm::StringRef functionAt(uintptr_t address) const;
  uintptr_t entryAddress() const;

private:
  struct State;
  Executable();

  std::unique_ptr<State> state;
};

} // namespace stairwell
