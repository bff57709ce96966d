#pragma once

#include "compiler_core/records/StageText.pb.h"
#include "compiler_core/stages/text/ScannedText.h"

#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

namespace stairwell {

/// Where the name at a place is defined and used. Its type is left for `typeOfValue`.
records::Symbol findSymbol(const ScannedText &text, int32_t line, int32_t column);

/// The type of the result or region argument of `op` that is printed as `name`, if it has one.
std::string typeOfValue(mlir::Operation *op, llvm::StringRef name, mlir::AsmState &state);

/// Counts the lines that match a request's pattern.
llvm::Expected<records::Matches> findMatches(llvm::StringRef text,
                                             const records::FindRequest &request);

/// The same for text that need not parse. Empty if its syntax does not say.
std::string typeInText(llvm::StringRef text, const records::Symbol &value);

} // namespace stairwell
