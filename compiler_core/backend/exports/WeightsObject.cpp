// The file is its header, the section headers, the symbols, all the names, and then the weights.

#include "compiler_core/backend/exports/WeightsObject.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/TargetParser/Triple.h"

#include <bit>

using namespace llvm;
using namespace llvm::ELF;

namespace stairwell {
namespace {

static_assert(std::endian::native == std::endian::little, "the structs are written as they are");

constexpr uint64_t weightAlignment = 64;

/// Past this, x86-64's weights go where they cannot push other data out of a 32-bit offset's reach.
constexpr uint64_t mostNearBytes = uint64_t(1) << 30;

enum Section { Null, Symbols, Names, Data, StackNote, SectionCount };

template <typename T>
void writeStructs(raw_ostream &stream, ArrayRef<T> structs) {
  stream.write(reinterpret_cast<const char *>(structs.data()), structs.size() * sizeof(T));
}

} // namespace

void writeWeightsObject(raw_ostream &stream, ArrayRef<Weight> weights, const krnl::Target &target) {
  std::string names(1, '\0');
  auto named = [&](StringRef name) {
    Elf64_Word start = names.size();
    names.append(name).push_back('\0');
    return start;
  };
  std::vector<Elf64_Sym> symbols(1);
  uint64_t dataBytes = 0;
  for (const Weight &weight : weights) {
    symbols.push_back({.st_name = named(weight.symbol),
                       .st_other = STV_HIDDEN,
                       .st_shndx = Data,
                       .st_value = dataBytes,
                       .st_size = weight.bytes->as().size()});
    symbols.back().setBindingAndType(STB_GLOBAL, STT_OBJECT);
    dataBytes += alignTo(symbols.back().st_size, weightAlignment);
  }

  bool x86 = Triple(target.triple).isX86(), far = x86 && dataBytes > mostNearBytes;
  std::array<Elf64_Shdr, SectionCount> sections{};
  sections[StackNote] = {.sh_name = named(".note.GNU-stack"), .sh_type = SHT_PROGBITS};
  sections[Data] = {.sh_name = named(far ? ".lrodata" : ".rodata"),
                    .sh_type = SHT_PROGBITS,
                    .sh_flags = SHF_ALLOC | (far ? SHF_X86_64_LARGE : 0U),
                    .sh_size = dataBytes,
                    .sh_addralign = weightAlignment};
  sections[Symbols] = {.sh_name = named(".symtab"),
                       .sh_type = SHT_SYMTAB,
                       .sh_offset = sizeof(Elf64_Ehdr) + sizeof(sections),
                       .sh_size = symbols.size() * sizeof(Elf64_Sym),
                       .sh_link = Names,
                       .sh_info = 1,
                       .sh_addralign = alignof(Elf64_Sym),
                       .sh_entsize = sizeof(Elf64_Sym)};
  sections[Names] = {.sh_name = named(".strtab"),
                     .sh_type = SHT_STRTAB,
                     .sh_offset = sections[Symbols].sh_offset + sections[Symbols].sh_size,
                     .sh_size = names.size()};
  uint64_t namesEnd = sections[Names].sh_offset + names.size();
  sections[Data].sh_offset = alignTo(namesEnd, weightAlignment);

  writeStructs<Elf64_Ehdr>(
      stream, Elf64_Ehdr{.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                         .e_type = ET_REL,
                         .e_machine = Elf64_Half(x86 ? EM_X86_64 : EM_AARCH64),
                         .e_version = EV_CURRENT,
                         .e_shoff = sizeof(Elf64_Ehdr),
                         .e_ehsize = sizeof(Elf64_Ehdr),
                         .e_shentsize = sizeof(Elf64_Shdr),
                         .e_shnum = SectionCount,
                         .e_shstrndx = Names});
  writeStructs<Elf64_Shdr>(stream, sections);
  writeStructs<Elf64_Sym>(stream, symbols);
  (stream << names).write_zeros(sections[Data].sh_offset - namesEnd);
  for (const Weight &weight : weights) {
    ArrayRef<char> bytes = weight.bytes->as();
    writeStructs(stream, bytes);
    stream.write_zeros(alignTo(bytes.size(), weightAlignment) - bytes.size());
  }
}

} // namespace stairwell
