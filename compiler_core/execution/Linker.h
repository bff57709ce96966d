#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <string>
#include <vector>

namespace stairwell {

/// Joins object files with lld, in a temporary folder that goes when this does.
class Linker {
public:
  Linker() = default;
  Linker(const Linker &) = delete;
  Linker &operator=(const Linker &) = delete;
  ~Linker();

  llvm::Error add(const llvm::MemoryBuffer &object);

  /// Makes a shared library need another, such as "libm.so.6". The real one is not read, since it
  /// may be for another architecture: `emptyObject` is linked into a stand-in of that name.
  llvm::Error need(llvm::StringRef library, const llvm::MemoryBuffer &emptyObject);

  /// Writes a shared library, or else one relocatable object.
  llvm::Error link(llvm::StringRef path, bool shared);

private:
  llvm::Expected<std::string> save(const llvm::MemoryBuffer &object);

  std::string folder;
  unsigned saved = 0;
  std::vector<std::string> inputs;
};

} // namespace stairwell
