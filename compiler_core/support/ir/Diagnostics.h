#pragma once

#include "compiler_core/records/Diagnostic.pb.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace stairwell {

/// An error that knows its places.
class DiagnosedError : public llvm::ErrorInfo<DiagnosedError> {
public:
  explicit DiagnosedError(std::vector<records::Diagnostic> diagnostics)
      : diagnostics(std::move(diagnostics)) {}

  void log(llvm::raw_ostream &stream) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  std::vector<records::Diagnostic> diagnostics;
  static char ID; // NOLINT(readability-identifier-naming): llvm::ErrorInfo's name for it.
};

std::vector<records::Diagnostic> toDiagnostics(llvm::Error error);

records::Diagnostic makeDiagnostic(records::Diagnostic::Severity severity,
                                   const llvm::Twine &message);

/// As compilers print them: "file:line:column: error: message".
std::string toText(const records::Diagnostic &diagnostic);

/// Takes a context's diagnostics while it lives.
class DiagnosticCollector {
public:
  /// `pass` and `stage` are put in each diagnostic.
  explicit DiagnosticCollector(mlir::MLIRContext &context, llvm::StringRef pass = "",
                               llvm::StringRef stage = "");

  /// All of them as one error; `fallback` is its message if none is an error.
  llvm::Error takeError(const llvm::Twine &fallback);
  std::vector<records::Diagnostic> take() { return std::exchange(diagnostics, {}); }

private:
  void add(const mlir::Diagnostic &diagnostic);

  std::string pass;
  std::string stage;
  std::vector<records::Diagnostic> diagnostics;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace stairwell
