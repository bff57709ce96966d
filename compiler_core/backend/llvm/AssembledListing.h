#pragma once

#include "compiler_core/loops/ir/Target.h"

#include "llvm/Support/MemoryBuffer.h"

#include <vector>

namespace stairwell {

/// The machine code of an assembly listing, which knows the line of each instruction.
class AssembledListing {
public:
  static llvm::Expected<AssembledListing> of(llvm::ArrayRef<llvm::StringRef> lines,
                                             const krnl::Target &target);

  llvm::StringRef object() const { return file->getBuffer(); }
  /// Of an address that is so far past the entry point; -1 if it is not in this code.
  int32_t lineAt(int64_t distance) const;
  /// The instructions on these lines, one after another.
  llvm::ArrayRef<uint8_t> bytesOf(int32_t firstLine, int32_t lastLine) const;

private:
  std::unique_ptr<llvm::MemoryBuffer> file;
  llvm::StringRef code;
  uint64_t entry = 0;
  /// Ascending in both.
  std::vector<std::pair<uint64_t, int32_t>> lineOfOffset;
};

bool isInstruction(llvm::StringRef line);

} // namespace stairwell
