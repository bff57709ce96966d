// The file is a header of 64 bytes and then the weights. As an object it goes on with the section
// headers, the symbols and all the names.

#include "compiler_core/backend/exports/WeightsFile.h"

#include "compiler_core/support/errors/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/TargetParser/Triple.h"

#include <bit>

using namespace llvm;
using namespace llvm::ELF;

namespace stairwell {
namespace {

static_assert(std::endian::native == std::endian::little, "the structs are written as they are");

constexpr uint64_t headerBytes = sizeof(Elf64_Ehdr), weightAlignment = 64, largestPage = 64 << 10;
/// Past this, x86-64's weights go where they cannot push other data out of a 32-bit offset's reach.
constexpr uint64_t mostNearBytes = uint64_t(1) << 30;

constexpr StringLiteral magic = "Stairwell weights 1";

enum Section { Null, Symbols, Names, Data, StackNote, SectionCount };

template <typename T>
StringRef bytesOf(ArrayRef<T> structs) {
  return {reinterpret_cast<const char *>(structs.data()), structs.size() * sizeof(T)};
}

class Tables {
public:
  explicit Tables(const krnl::Target &target) : isX86(Triple(target.triple).isX86()) {}

  void define(StringRef name, uint64_t offset, uint64_t size) {
    symbols.push_back({.st_name = named(name),
                       .st_other = STV_HIDDEN,
                       .st_shndx = Data,
                       .st_value = offset,
                       .st_size = size});
    symbols.back().setBindingAndType(STB_GLOBAL, STT_OBJECT);
  }

  /// The data lies between the header and the tables, unless only room is kept for it.
  std::pair<std::string, std::string> headerAndTables(uint64_t bytes, bool isRoom) {
    const bool isFar = isX86 && bytes > mostNearBytes;
    const uint64_t start = headerBytes + (isRoom ? 0 : bytes);
    std::array<Elf64_Shdr, SectionCount> sections{};
    sections[StackNote] = {.sh_name = named(".note.GNU-stack"), .sh_type = SHT_PROGBITS};
    sections[Data] = {
        .sh_name = named((isFar ? ".l" : ".") + std::string(isRoom ? "bss" : "rodata")),
        .sh_type = isRoom ? SHT_NOBITS : SHT_PROGBITS,
        .sh_flags = SHF_ALLOC | (isRoom ? SHF_WRITE : 0U) | (isFar ? SHF_X86_64_LARGE : 0U),
        .sh_offset = headerBytes,
        .sh_size = bytes,
        .sh_addralign = isRoom ? largestPage : weightAlignment};
    sections[Symbols] = {.sh_name = named(".symtab"),
                         .sh_type = SHT_SYMTAB,
                         .sh_offset = start + sizeof(sections),
                         .sh_size = symbols.size() * sizeof(Elf64_Sym),
                         .sh_link = Names,
                         .sh_info = 1,
                         .sh_addralign = alignof(Elf64_Sym),
                         .sh_entsize = sizeof(Elf64_Sym)};
    sections[Names] = {.sh_name = named(".strtab"),
                       .sh_type = SHT_STRTAB,
                       .sh_offset = sections[Symbols].sh_offset + sections[Symbols].sh_size,
                       .sh_size = names.size()};
    const Elf64_Ehdr header{.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                            .e_type = ET_REL,
                            .e_machine = Elf64_Half(isX86 ? EM_X86_64 : EM_AARCH64),
                            .e_version = EV_CURRENT,
                            .e_shoff = start,
                            .e_ehsize = sizeof(Elf64_Ehdr),
                            .e_shentsize = sizeof(Elf64_Shdr),
                            .e_shnum = SectionCount,
                            .e_shstrndx = Names};
    return {bytesOf<Elf64_Ehdr>(header).str(),
            (bytesOf<Elf64_Shdr>(sections) + bytesOf<Elf64_Sym>(symbols) + names).str()};
  }

private:
  Elf64_Word named(StringRef name) {
    const Elf64_Word start = names.size();
    names.append(name).push_back('\0');
    return start;
  }

  bool isX86;
  std::string names = std::string(1, '\0');
  std::vector<Elf64_Sym> symbols = std::vector<Elf64_Sym>(1);
};

} // namespace

WeightsFile::WeightsFile(std::string path, std::string startSymbol)
    : path(std::move(path)), stream(this->path, notOpened), end(headerBytes),
      startSymbol(std::move(startSymbol)) {
  if (!notOpened)
    stream.write_zeros(headerBytes);
}

void WeightsFile::add(const std::string &symbol, ArrayRef<char> bytes) {
  const auto [known, isNew] =
      offsets.try_emplace(BLAKE3::hash(arrayRefFromStringRef(bytesOf(bytes))), end);
  symbols.push_back({symbol, known->second, bytes.size()});
  if (!isNew || notOpened)
    return;
  (stream << bytesOf(bytes)).write_zeros(offsetToAlignment(bytes.size(), Align(weightAlignment)));
  end += alignTo(bytes.size(), weightAlignment);
}

std::string WeightsFile::header() const {
  BLAKE3 all;
  for (const auto &[digest, offset] : offsets) {
    all.update(digest);
    all.update(bytesOf<uint64_t>(offset));
  }
  return formatv("{0,-31}\n", magic).str() + toStringRef(all.final()).str();
}

bool WeightsFile::isOwn(StringRef path) {
  auto start = MemoryBuffer::getFileSlice(path, magic.size(), /*Offset=*/0);
  return start && (*start)->getBuffer() == magic;
}

Error WeightsFile::finish(StringRef header, StringRef tables) {
  if (!notOpened) {
    (stream << tables).flush();
    stream.pwrite(header.data(), header.size(), 0);
    stream.close();
  }
  const std::error_code cause = notOpened ? notOpened : stream.error();
  return cause ? toError({{path, cause.message()}}) : Error::success();
}

Error WeightsFile::finishAsObject(const krnl::Target &target) {
  Tables tables(target);
  tables.define(startSymbol, 0, 0);
  for (const Symbol &symbol : symbols)
    tables.define(symbol.name, symbol.offset - headerBytes, symbol.size);
  const auto [header, rest] = tables.headerAndTables(end - headerBytes, /*isRoom=*/false);
  return finish(header, rest);
}

Error WeightsFile::finishAsData() { return finish(header(), ""); }

void WeightsFile::writeRoom(raw_ostream &object, const krnl::Target &target) const {
  Tables tables(target);
  tables.define(startSymbol, 0, 0);
  for (const Symbol &symbol : symbols)
    tables.define(symbol.name, symbol.offset, symbol.size);
  const auto [header, rest] = tables.headerAndTables(alignTo(end, largestPage), /*isRoom=*/true);
  object << header << rest;
}

void writeEmptyObject(raw_ostream &stream, const krnl::Target &target) {
  const auto [header, rest] = Tables(target).headerAndTables(0, /*isRoom=*/false);
  stream << header << rest;
}

} // namespace stairwell
