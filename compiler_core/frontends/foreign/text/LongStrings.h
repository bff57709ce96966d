#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace stairwell {

/// Weights in text are long strings, which every stage repeats. This keeps each once, in a file of
/// a folder, and leaves `"__elided_HASH__"` in the text.
class LongStrings {
public:
  /// The strings of the texts in `folder`.
  explicit LongStrings(llvm::StringRef folder) : folder((folder + "/elided").str()) {}

  llvm::Expected<std::string> elide(llvm::StringRef text) const;
  /// A string whose file is missing stays as it is.
  std::string restore(llvm::StringRef text) const;

private:
  std::string folder;
};

} // namespace stairwell
