#include "compiler_core/backend/llvm/AssembledListing.h"

#include "compiler_core/backend/llvm/MachineCode.h"
#include "compiler_core/backend/signature/EntrySignature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace stairwell {

static constexpr StringLiteral lineLabel = "stairwell.line.";

bool isInstruction(StringRef line) {
  return line.size() > 1 && line[0] == '\t' && (isAlpha(line[1]) || line[1] == '{');
}

Expected<AssembledListing> AssembledListing::of(ArrayRef<StringRef> lines,
                                                const krnl::Target &target) {
  std::string labelled;
  for (auto [number, line] : enumerate(lines))
    labelled +=
        ((isInstruction(line) ? (lineLabel + Twine(number) + ":").str() : "") + line + "\n").str();
  LLVMContext context;
  Module holder("model", context);
  const std::unique_ptr<TargetMachine> machine = createTargetMachine(target);
  holder.setTargetTriple(machine->getTargetTriple());
  holder.setDataLayout(machine->createDataLayout());
  holder.setModuleInlineAsm(labelled);
  AssembledListing made;
  if (Error error =
          emitMachineCode(holder, *machine, CodeGenFileType::ObjectFile).moveInto(made.file))
    return error;
  const auto object = cantFail(object::ObjectFile::createELFObjectFile(*made.file));
  for (const object::SymbolRef &symbol : object->symbols()) {
    StringRef name = cantFail(symbol.getName());
    if (int32_t line = 0; name.consume_front(lineLabel) && to_integer(name, line)) {
      made.lineOfOffset.emplace_back(cantFail(symbol.getValue()), line);
    } else if (name == entryPointName) {
      made.entry = cantFail(symbol.getValue());
      made.code = cantFail(cantFail(symbol.getSection())->getContents());
    }
  }
  sort(made.lineOfOffset);
  return made;
}

int32_t AssembledListing::lineAt(int64_t distance) const {
  const uint64_t offset = entry + distance;
  const auto after = upper_bound(lineOfOffset, std::pair(offset, INT32_MAX));
  return offset < code.size() && after != lineOfOffset.begin() ? after[-1].second : -1;
}

ArrayRef<uint8_t> AssembledListing::bytesOf(int32_t firstLine, int32_t lastLine) const {
  auto offsetOf = [&](int32_t line) {
    const auto found =
        partition_point(lineOfOffset, [&](const auto &each) { return each.second < line; });
    return found == lineOfOffset.end() ? code.size() : found->first;
  };
  return arrayRefFromStringRef(code.slice(offsetOf(firstLine), offsetOf(lastLine + 1)));
}

} // namespace stairwell
