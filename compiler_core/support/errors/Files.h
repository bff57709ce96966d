#pragma once

#include "compiler_core/support/FileBatch.h"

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

/// A file could not be written, as opposed to there being nothing to write.
class WriteError : public llvm::ErrorInfo<WriteError> {
public:
  explicit WriteError(WriteFailure failure) : failure(std::move(failure)) {}

  void log(llvm::raw_ostream &stream) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  WriteFailure failure;
  static char ID; // NOLINT(readability-identifier-naming): llvm::ErrorInfo's name for it.
};

llvm::Error toError(const std::optional<WriteFailure> &failure);

/// What `print` gives, as the content of a file in a FileBatch.
FileContent printed(std::function<void(llvm::raw_ostream &)> print);

/// Replaces a file with what `print` gives, by the rules of a FileBatch.
llvm::Error writeFile(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> print);

/// In nanoseconds; 0 for a file that is missing.
int64_t modificationTimeOf(llvm::StringRef path);

/// The extension in lower case, with its dot.
std::string extensionOf(llvm::StringRef path);

/// UTF-8 text without its byte-order mark. Bytes that are not text are an error.
llvm::Expected<llvm::StringRef> asText(llvm::StringRef bytes);

} // namespace stairwell
