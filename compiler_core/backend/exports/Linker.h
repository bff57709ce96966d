#pragma once

#include "compiler_core/support/FileBatch.h"

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace stairwell {

/// Joins object files with lld, in a temporary folder that goes when this does.
class Linker {
public:
  using Writer = llvm::function_ref<void(llvm::raw_ostream &)>;

  llvm::Error add(Writer object);
  /// One that the caller has written to `pathOf(name)`.
  void addWritten(std::string name) { inputs.push_back(std::move(name)); }

  /// Makes a shared library need another, such as "libm.so.6". The real one is not read, since it
  /// may be for another architecture: `emptyObject` is linked into a stand-in of that name.
  llvm::Error need(llvm::StringRef library, Writer emptyObject);

  /// Makes a shared library, or else one relocatable object, and gives its path.
  llvm::Expected<std::string> link(bool shared);

  std::string pathOf(llvm::StringRef name) const { return (folder.path() + "/" + name).str(); }
  const std::optional<WriteFailure> &failure() const { return folder.failure(); }

private:
  llvm::Expected<std::string> save(Writer object);
  llvm::Error runLld(std::vector<std::string> arguments) const;

  ScratchFolder folder;
  unsigned saved = 0;
  /// Relative to the folder.
  std::vector<std::string> inputs;
};

} // namespace stairwell
