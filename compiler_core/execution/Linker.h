#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace stairwell {

/// Joins object files with lld, in a temporary folder that goes when this does.
class Linker {
public:
  using Writer = llvm::function_ref<void(llvm::raw_ostream &)>;

  Linker() = default;
  Linker(const Linker &) = delete;
  Linker &operator=(const Linker &) = delete;
  ~Linker();

  llvm::Error add(Writer object);

  /// Makes a shared library need another, such as "libm.so.6". The real one is not read, since it
  /// may be for another architecture: `emptyObject` is linked into a stand-in of that name.
  llvm::Error need(llvm::StringRef library, Writer emptyObject);

  /// Writes a shared library, or else one relocatable object. On failure an old file stays whole.
  llvm::Error link(llvm::StringRef path, bool shared);

private:
  llvm::Expected<std::string> save(Writer object);

  std::string folder;
  unsigned saved = 0;
  std::vector<std::string> inputs;
};

} // namespace stairwell
