#include "compiler_core/frontends/stablehlo/Converter.h"

#include "compiler_core/support/Consent.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/OutsideProgram.h"
#include "compiler_core/support/ir/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace stairwell {
namespace {

constexpr char script[] = {
#embed "run_passes.py"
    , 0};

/// Python would import from the working folder, which may hold anyone's files.
std::vector<std::string> pythonWords(const std::string &python, StringRef code) {
  return {python, "-c", ("import sys; sys.path[:] = filter(None, sys.path)\n" + code).str()};
}

bool hasJaxlib(const std::string &python) {
  OutsideProgram probe{
      .words = pythonWords(
          python, "import importlib.util\nsys.exit(not importlib.util.find_spec('jaxlib'))"),
      .seconds = 30};
  auto end = expectedToOptional(probe.run([](StringRef) {}));
  return end && end->isSuccess();
}

std::vector<Converter> findConverters() {
  std::vector<Converter> found;
  const char *path = std::getenv("PATH");
  for (StringRef folder : split(path ? path : "", ':'))
    if (std::string python =
            folder.starts_with("/") ? findProgram((folder + "/python3").str()) : "";
        found.empty() && !python.empty() && hasJaxlib(python))
      found.push_back({Converter::Jaxlib, python});
  if (std::string iree = findProgram("iree-opt"); !iree.empty())
    found.push_back({Converter::Iree, iree});
  return found;
}

Error complaintIn(StringRef messages, StringRef program) {
  static const Regex placed(R"(:([0-9]+):[0-9]+\)*: (error: )?(.*))", Regex::Newline);
  SmallVector<StringRef> parts;
  const bool hasPlace = placed.match(messages, &parts);
  StringRef cause = hasPlace ? parts[3] : messages.trim().substr(messages.trim().rfind('\n') + 1);
  records::Diagnostic error =
      makeDiagnostic(records::Diagnostic::ERROR,
                     program + ": " + (cause.empty() ? "it crashed" : cause.take_front(400)));
  if (int32_t line = 0; hasPlace && to_integer(parts[1], line))
    error.set_line(line);
  error.set_column(1);
  return make_error<DiagnosedError>(std::vector{error});
}

/// Later versions of MLIR print a byte for each bool of a long constant, where this one reads a
/// bit.
std::string withPackedBools(StringRef text) {
  constexpr StringLiteral opening = "dense<\"0x";
  std::string result;
  for (size_t at = 0; (at = text.find(opening)) != StringRef::npos;) {
    result += text.take_front(at + opening.size());
    text = text.drop_front(at + opening.size());
    StringRef digits = text.take_front(text.find('"'));
    text = text.drop_front(digits.size());
    StringRef sizes = text;
    uint64_t count = sizes.consume_front("\"> : tensor<");
    for (uint64_t size = 0; !sizes.consumeInteger(10, size) && sizes.consume_front("x");)
      count *= size;
    if (!sizes.starts_with("i1>") || count < 2 || digits.size() != 2 * count) {
      result += digits;
      continue;
    }
    SmallVector<uint8_t> bits(divideCeil(count, 8));
    for (auto [position, byte] : enumerate(fromHex(digits)))
      bits[position / 8] |= (byte != 0) << position % 8;
    result += toHex(bits);
  }
  return result += text;
}

} // namespace

bool needsConverter(const Sketch &sketch) {
  return any_of(sketch.ops,
                [](const Sketch::Op &op) { return !op.isGeneric && isStablehlo(op.name); });
}

ArrayRef<Converter> Converter::installed() {
  static const std::vector<Converter> found = findConverters();
  return found;
}

Expected<std::string> Converter::run(StringRef text, Job job) const {
  ScratchFolder folder;
  const std::string input = folder.path() + "/input.mlir", output = folder.path() + "/output.mlir";
  if (folder.failure())
    return toError(folder.failure());
  if (Error error = writeFile(input, [&](raw_ostream &out) { out << text; }))
    return error;
  OutsideProgram outside;
  if (kind == Jaxlib) {
    outside.words = pythonWords(program, script);
    append_values(
        outside.words, input, output,
        job == ToLinalg
            ? "func.func(chlo-legalize-to-stablehlo),canonicalize,stablehlo-legalize-to-linalg"
            : "");
  } else {
    outside.words = {program,
                     input,
                     "-o",
                     output,
                     "--mlir-print-debuginfo",
                     job == ToLinalg ? "--iree-stablehlo-input-transformation-pipeline"
                                     : "--mlir-print-op-generic"};
  }
  std::string messages;
  Expected<OutsideProgram::End> end = outside.run([&](StringRef more) { messages += more; });
  if (!end)
    return end.takeError();
  if (!end->isSuccess())
    return complaintIn(messages, kind == Jaxlib ? "jaxlib" : "iree-opt");
  auto result = readFile(output);
  if (!result)
    return result.takeError();
  return withPackedBools((*result)->getBuffer());
}

Error Converter::convert(StringRef text, Job job, function_ref<Error(StringRef)> take) {
  std::vector<records::Diagnostic> first;
  for (const Converter &converter : installed()) {
    Expected<std::string> result = converter.run(text, job);
    Error error = result ? take(*result) : result.takeError();
    if (!error)
      return Error::success();
    if (std::vector<records::Diagnostic> complaints = toDiagnostics(std::move(error));
        first.empty())
      first = std::move(complaints);
  }
  return first.empty() ? createStringError(whatToInstall)
                       : make_error<DiagnosedError>(std::move(first));
}

} // namespace stairwell
