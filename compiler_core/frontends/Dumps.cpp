#include "compiler_core/frontends/Dumps.h"

#include <llvm/Support/xxhash.h>

namespace stairwell {

void placeDump(records::Dump &dump, llvm::StringRef file, uint64_t offset, llvm::StringRef bytes) {
  dump.set_file(file.str());
  dump.set_offset(offset);
  dump.set_size(bytes.size());
  dump.set_hash(llvm::xxh3_64bits(bytes));
}

} // namespace stairwell
