#pragma once

#include "compiler_core/records/Store.pb.h"
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace stairwell {

/// Takes the stages that a file holds as text, a few at a time, and says whether it wants more.
/// Each has its `dump`, and of its `stage` what the file tells: pass, scope, options and changed.
using DumpSink = llvm::function_ref<bool(llvm::MutableArrayRef<records::StoredStage>)>;

/// What is known once a file has been listed to its end.
struct DumpsListed {
  /// A pass that began after the last stage. It is the one that crashed, if any did.
  std::string unfinishedPass;
};

/// Says where a dump is, and remembers enough to notice a change there.
void placeDump(records::Dump &dump, llvm::StringRef file, uint64_t offset, llvm::StringRef bytes);

} // namespace stairwell
