#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/Support/Error.h>

namespace stairwell {

/// Makes the changes from `base` to `edited` in `current`, for IR that is known only as text. Lines
/// are matched however their values are numbered.
llvm::Expected<std::string> mergeTextEdit(llvm::StringRef base, llvm::StringRef edited,
                                          llvm::StringRef current);

/// `line` is of the edited text, from 1; 0 if it is not known.
llvm::Error editConflict(int line, const llvm::Twine &reason);

} // namespace stairwell
