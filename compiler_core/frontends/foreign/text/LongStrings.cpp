#include "compiler_core/frontends/foreign/text/LongStrings.h"

#include "compiler_core/support/errors/Files.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace stairwell {

namespace {

constexpr size_t longestKept = 4096, hashDigits = 16;
constexpr StringLiteral mark = "\"__elided_", endMark = "__\"";

} // namespace

Expected<std::string> LongStrings::elide(StringRef text) const {
  std::string result;
  size_t copied = 0;
  for (size_t open = 0; (open = text.find('"', open)) != StringRef::npos; ++open) {
    if (!text.substr(open).starts_with("\"0x"))
      continue;
    StringRef string = text.slice(open, text.find('"', open + 1));
    if (string.size() <= longestKept || string.end() == text.end() || string.contains('\n'))
      continue;
    const std::string hash = utohexstr(xxh3_64bits(string), /*LowerCase=*/true, hashDigits);
    if (const std::string path = folder + "/" + hash; !sys::fs::exists(path)) {
      // If it cannot be made, writing says so.
      (void)sys::fs::create_directory(folder);
      if (Error error = writeFile(path, [&](raw_ostream &stream) { stream << string << '"'; }))
        return error;
    }
    result.append(text.slice(copied, open)).append(mark).append(hash).append(endMark);
    open += string.size();
    copied = open + 1;
  }
  return result.append(text.substr(copied));
}

std::string LongStrings::restore(StringRef text) const {
  std::vector<std::unique_ptr<MemoryBuffer>> files;
  std::vector<StringRef> parts;
  size_t copied = 0;
  for (size_t open = 0; (open = text.find(mark, open)) != StringRef::npos; ++open) {
    StringRef hash = text.substr(open + mark.size()).take_front(hashDigits);
    if (!all_of(hash, isHexDigit) || !text.substr(hash.end() - text.begin()).starts_with(endMark))
      continue;
    if (auto file = MemoryBuffer::getFile(folder + "/" + hash)) {
      parts.push_back(text.slice(copied, open));
      parts.push_back(files.emplace_back(std::move(*file))->getBuffer());
      copied = open + mark.size() + hashDigits + endMark.size();
    }
  }
  parts.push_back(text.substr(copied));
  return join(parts, "");
}

} // namespace stairwell
