// The debug line of an instruction is the position of the op that it came from. A listing keeps
// those lines beside its text, and shows none of the debug information.

#include "compiler_core/backend/llvm/LlvmProgram.h"
#include "compiler_core/backend/llvm/MachineCode.h"

#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Support/FormattedStream.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace stairwell {
namespace {

class OriginRecorder : public AssemblyAnnotationWriter {
public:
  OriginRecorder(const Module &module, std::vector<uint32_t> &origins) : origins(origins) {
    for (const Function &function : module) {
      if (const DISubprogram *subprogram = function.getSubprogram())
        debugLines[&function] = subprogram->getLine();
      for (const Instruction &instruction : instructions(function))
        if (const DebugLoc &location = instruction.getDebugLoc())
          debugLines[&instruction] = location.getLine();
    }
  }

  void emitFunctionAnnot(const Function *function, formatted_raw_ostream &stream) override {
    // A comment that lists the attributes comes before the definition.
    record(function, stream.getLine() + 1);
  }

  void emitInstructionAnnot(const Instruction *instruction,
                            formatted_raw_ostream &stream) override {
    record(instruction, stream.getLine());
  }

private:
  void record(const Value *value, size_t line) {
    origins.resize(line + 1);
    origins[line] = debugLines.lookup(value);
  }

  DenseMap<const Value *, uint32_t> debugLines;
  std::vector<uint32_t> &origins;
};

/// The labels that only debug information refers to.
bool isDebugLabel(StringRef line) {
  return (line.starts_with(".Ltmp") || line.starts_with(".Lfunc_begin")) && line.contains(':');
}

/// The register allocator's remark is a row of counts and costs, of which this keeps the counts.
void addRemark(const DiagnosticInfoOptimizationBase &remark, records::Remarks &all) {
  std::string message = remark.getMsg();
  if (remark.getPassName() == "regalloc") {
    SmallVector<std::string> counts;
    for (auto [count, words] : zip(remark.getArgs(), drop_begin(remark.getArgs())))
      if (StringRef(count.Key).starts_with("Num") && count.Key != "NumVRCopies")
        counts.push_back(StringRef(words.Val).trim().str() + ": " + count.Val);
    if (counts.empty())
      return;
    message = formatv("{0} runs out of registers {1} ({2}).",
                      remark.getFunction().getName().split("..").first,
                      remark.getRemarkName().starts_with("Loop") ? "in a loop" : "as a whole",
                      join(counts, ", "));
  }
  records::Remark &record = *all.add_remarks();
  record.set_kind(remark.isPassed()   ? records::Remark::DONE
                  : remark.isMissed() ? records::Remark::MISSED
                                      : records::Remark::ANALYSIS);
  record.set_topic(remark.getPassName() == "regalloc" ? "registers" : "vectors");
  record.set_message(message);
  const DISubprogram *function = remark.getFunction().getSubprogram();
  for (unsigned op : {remark.isLocationAvailable() ? remark.getLocation().getLine() : 0,
                      function ? function->getLine() : 0})
    if (op != 0 && record.ops().empty())
      record.add_ops(op);
}

} // namespace

Listing LlvmProgram::ir() const {
  std::unique_ptr<Module> copy = CloneModule(*llvmModule);
  Listing listing;
  OriginRecorder recorder(*copy, listing.origins);
  StripDebugInfo(*copy);
  raw_string_ostream stream(listing.text);
  copy->print(stream, &recorder);
  listing.origins.resize(count(listing.text, '\n'));
  return listing;
}

Expected<Listing> LlvmProgram::assembly() const {
  Listing listing;
  auto generator = createTargetMachine(machine);
  // Comments say where loops are, and far to the right nobody would see them.
  const_cast<MCAsmInfo *>(generator->getMCAsmInfo())->setCommentColumn(8);
  auto code = emitMachineCode(*CloneModule(*llvmModule), *generator, CodeGenFileType::AssemblyFile,
                              [&](const auto &remark) { addRemark(remark, listing.remarks); });
  if (!code)
    return code.takeError();
  bool tracked = !llvmModule->debug_compile_units().empty();
  uint32_t origin = 0;
  bool inDebugSection = false;
  for (StringRef line : split((*code)->getBuffer().rtrim(), '\n')) {
    auto [word, rest] = getToken(line);
    if (word == ".section" || word == ".text")
      inDebugSection = rest.ltrim().starts_with(".debug");
    if (word == ".loc")
      to_integer(getToken(getToken(rest).second).first, origin);
    if (word == ".cfi_endproc")
      origin = 0;
    if (tracked && (inDebugSection || word == ".loc" || word == ".file" || isDebugLabel(line)))
      continue;
    bool isInstruction = line.starts_with("\t") && !word.empty() && isAlpha(word.front());
    // What x86 says beside a multiply-add only repeats it, at twice the length.
    if (word.starts_with("vfm") || word.starts_with("vfnm"))
      line = line.contains("-byte ") ? line : line.split(" #").first;
    listing.text.append(line).push_back('\n');
    listing.origins.push_back(isInstruction ? origin : 0);
  }
  return listing;
}

} // namespace stairwell
