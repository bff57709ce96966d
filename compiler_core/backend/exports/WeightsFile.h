#pragma once

#include "compiler_core/loops/ir/Target.h"

#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/raw_ostream.h"

#include <map>

namespace stairwell {

/// The weights of an export, which go to a file as they come; LLVM's own object writer would hold
/// three copies of them. Equal weights are stored once.
class WeightsFile {
public:
  /// The symbol at the start of the pages that a separate file is mapped over.
  WeightsFile(std::string path, std::string startSymbol);
  WeightsFile(const WeightsFile &) = delete;
  WeightsFile &operator=(const WeightsFile &) = delete;
  /// An export that has failed already must not end the process for this file too.
  ~WeightsFile() {
    stream.flush();
    stream.clear_error();
  }

  void add(const std::string &symbol, llvm::ArrayRef<char> bytes);

  /// Makes the file an ELF object that defines each weight's symbol, hidden.
  llvm::Error finishAsObject(const krnl::Target &target);

  /// Makes it a file to be mapped. `writeRoom` then gives the object that has its symbols.
  llvm::Error finishAsData();
  void writeRoom(llvm::raw_ostream &object, const krnl::Target &target) const;

  /// Of the file to be mapped, whose header tells it from any other.
  uint64_t size() const { return end; }
  std::string header() const;
  /// Whether a file is one to be mapped, of any model.
  static bool isOwn(llvm::StringRef path);

  const std::string path;

private:
  struct Symbol {
    std::string name;
    uint64_t offset, size;
  };
  llvm::Error finish(llvm::StringRef header, llvm::StringRef tables);

  std::error_code notOpened;
  llvm::raw_fd_ostream stream;
  uint64_t end;
  std::string startSymbol;
  std::vector<Symbol> symbols;
  std::map<llvm::BLAKE3Result<>, uint64_t> offsets;
};

/// An ELF object that defines nothing.
void writeEmptyObject(llvm::raw_ostream &stream, const krnl::Target &target);

} // namespace stairwell
