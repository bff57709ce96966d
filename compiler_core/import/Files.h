#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

namespace stairwell {

/// An error with a message in `llvm::formatv`'s syntax.
template <typename... Arguments>
llvm::Error badInput(const char *format, Arguments &&...arguments) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Arguments>(arguments)...).str());
}

/// The same error with "`place`: " before its message.
llvm::Error withPlace(const llvm::Twine &place, llvm::Error error);

/// A file's bytes, mapped if it is large. An empty file and a Git LFS pointer are errors. Every
/// error starts with the path.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(llvm::StringRef path);

/// Has `make` write a draft beside `path`, and then puts it there. On any failure the old file
/// stays whole. A link is written through, permissions are kept, and a protected file is refused.
llvm::Error replaceFile(llvm::StringRef path,
                        llvm::function_ref<llvm::Error(llvm::StringRef draft)> make);

/// Replaces a file with what `write` gives.
llvm::Error writeFile(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write);

/// The extension in lower case, with its dot.
std::string extensionOf(llvm::StringRef path);

/// UTF-8 text without its byte-order mark. Bytes that are not text are an error.
llvm::Expected<llvm::StringRef> asText(llvm::StringRef bytes);

} // namespace stairwell
