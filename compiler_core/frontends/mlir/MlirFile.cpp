#include "compiler_core/frontends/mlir/MlirFile.h"

#include "compiler_core/frontends/legacy/ForeignIr.h"
#include "compiler_core/frontends/legacy/OldSyntax.h"
#include "compiler_core/frontends/legacy/released/Migration.h"
#include "compiler_core/frontends/mlir/RunLine.h"
#include "compiler_core/frontends/stablehlo/Converter.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include "compiler_core/support/ir/Tokens.h"

#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/support/Colours.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using llvm::Error;
using llvm::Expected;

namespace stairwell {
namespace {

constexpr StringLiteral versionHint =
    "; if a tool wrote this file, the likely cause is that it has another version of MLIR than "
    "Stairwell, which reads MLIR ";

bool holdsBytecode(StringRef contents) {
  return mlir::isBytecode(llvm::MemoryBufferRef(contents, ""));
}

/// The name in a function's generic form, if it has a body.
StringRef genericFunctionName(Tokens tokens) {
  tokens.skipPast("sym_name");
  tokens.next();
  StringRef name = tokens.next();
  tokens.skipPast("(");
  tokens.next();
  return tokens.next() == "}" ? "" : name;
}

std::vector<std::string> listFunctions(StringRef text) {
  std::vector<std::string> publicNames;
  std::vector<std::string> otherNames;
  Tokens tokens(text);
  for (StringRef token; !(token = tokens.next()).empty();) {
    if (token == "\"func.func\"") {
      if (StringRef name = genericFunctionName(tokens); !name.empty())
        publicNames.push_back(name.trim('"').str());
    } else if (token == "func" || token.ends_with(".func")) {
      StringRef visibility = tokens.peek().starts_with("@") ? "public" : tokens.next();
      if (StringRef name = tokens.next(); name.consume_front("@") && hasBody(tokens))
        (visibility == "public" ? publicNames : otherNames).push_back(name.trim('"').str());
    }
  }
  llvm::append_range(publicNames, otherNames);
  return publicNames;
}

std::vector<MlirPart> splitParts(StringRef text) {
  std::vector<MlirPart> parts;
  const char *start = text.begin();
  unsigned startLine = 1;
  auto endPart = [&](const char *end) {
    StringRef contents(start, end - start);
    if (!Tokens(contents).next().empty())
      parts.push_back({startLine, listFunctions(contents), contents.str()});
  };
  unsigned number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (line.trim() != "// -----")
      continue;
    endPart(line.begin());
    start = line.begin();
    startLine = number;
  }
  endPart(text.end());
  return parts;
}

OwningOpRef<ModuleOp> parseUnverified(StringRef contents, StringRef name,
                                      const ParserConfig &config) {
  // Bytecode asks for a buffer that is aligned like its blobs.
  auto buffer =
      llvm::WritableMemoryBuffer::getNewUninitMemBuffer(contents.size(), name, llvm::Align(4096));
  llvm::copy(contents, buffer->getBufferStart());
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(buffer), SMLoc());
  return parseSourceFile<ModuleOp>(sources, config);
}

OwningOpRef<ModuleOp> parseRespelled(StringRef text, StringRef name, const ParserConfig &config) {
  MLIRContext &context = *config.getContext();
  if (const char *bracket = findTooDeepNesting(text)) {
    auto [line, column] = lineAndColumn(text, bracket);
    emitError(FileLineColLoc::get(&context, name, line, column))
        << "brackets are nested deeper than the limit of " << deepestNesting;
    return nullptr;
  }
  RespelledText respelled = respellOldSyntax(text);
  std::vector<Diagnostic> diagnostics;
  OwningOpRef<ModuleOp> module;
  {
    ScopedDiagnosticHandler collect(
        &context, [&](Diagnostic &diagnostic) { diagnostics.push_back(std::move(diagnostic)); });
    module = parseUnverified(respelled.text, name, config);
  }
  for (Diagnostic &diagnostic : diagnostics) {
    Location location = diagnostic.getLocation();
    if (auto place = dyn_cast<FileLineColLoc>(location); place && place.getLine() > 0)
      location = FileLineColLoc::get(place.getFilename(), place.getLine(),
                                     respelled.originalColumn(place.getLine(), place.getColumn()));
    InFlightDiagnostic again = context.getDiagEngine().emit(location, diagnostic.getSeverity());
    again << diagnostic.str();
    for (Diagnostic &note : diagnostic.getNotes())
      again.attachNote(note.getLocation()) << note.str();
  }
  return module;
}

/// Ops are renamed between versions, and gain and lose operands, attributes and keywords. Undefined
/// values, and types or shapes that do not match, are mistakes in any version.
bool suggestsAnotherVersion(const Diagnostic &diagnostic) {
  static const llvm::Regex signs(
      "^custom op '|^unregistered operation|bytecode version|dialect version|^invalid properties|"
      "^unknown (attribute|type)|^expected attribute value|^failed to parse|' op (requires "
      "attribute|"
      "attribute '.*' failed to satisfy|(expected|requires) (a single|zero|one|[0-9]+)( or more)? "
      "(operand|result|region))");
  return diagnostic.getSeverity() == DiagnosticSeverity::Error && signs.match(diagnostic.str());
}

Error noSuchFunction(StringRef function, ArrayRef<std::string> functions) {
  if (functions.empty())
    return badInput("there is no function '{0}', nor any other", function);
  return badInput("there is no function '{0}'; the functions are: {1}", function,
                  llvm::join(functions, ", "));
}

} // namespace

Expected<MlirFile> MlirFile::read(StringRef path) {
  auto file = readFile(path);
  return file ? fromContents((*file)->getBuffer(), path) : file.takeError();
}

Expected<MlirFile> MlirFile::fromContents(StringRef contents, StringRef name) {
  MlirFile file;
  file.name = name.str();
  if (holdsBytecode(contents)) {
    file.allParts.push_back({.contents = contents.str()});
    return file;
  }
  Expected<StringRef> text = asText(contents);
  if (!text)
    return withPlace(name + ": not MLIR", text.takeError());
  if (text->rtrim().contains('\r') && !text->contains('\n'))
    return badInput("{0}: its lines end in CR alone; save it with LF or CRLF", name);
  const std::string plain = hasColours(*text) ? withoutColours(*text) : "";
  file.allParts = splitParts(plain.empty() ? *text : plain);
  if (file.allParts.empty())
    return badInput("{0}: there is nothing in it but comments and blank lines", name);
  file.firstCommand = firstRunLine(*text);
  return file;
}

Expected<size_t> MlirFile::partOf(StringRef function) const {
  if (function.empty() || allParts.size() == 1)
    return 0;
  std::vector<std::string> functions;
  for (auto [index, part] : llvm::enumerate(allParts)) {
    if (llvm::is_contained(part.functions, function))
      return index;
    llvm::append_range(functions, part.functions);
  }
  return withPlace(name, noSuchFunction(function, functions));
}

std::string MlirFile::runLinePipeline() const { return pipelineOfCommand(firstCommand); }

bool MlirFile::isBytecode() const { return holdsBytecode(allParts.front().contents); }

Expected<size_t> MlirFile::choosePart(const records::Recipe &recipe) const {
  if (recipe.function() == wholeFile)
    return 0;
  if (!recipe.has_part())
    return partOf(recipe.function());
  if (recipe.part() < 0 || std::cmp_greater_equal(recipe.part(), allParts.size()))
    return badInput("{0} has {1} parts, numbered from 0, so there is no part {2}", name,
                    allParts.size(), recipe.part());
  return recipe.part();
}

void MlirFile::describe(size_t part, records::Opened &opened,
                        std::optional<std::vector<std::string>> functions) const {
  opened.set_format(records::Opened::MLIR);
  opened.set_part(part);
  opened.set_run_line_tool(toolOfRunLine(firstCommand));
  for (auto [index, other] : llvm::enumerate(allParts))
    for (const std::string &function : index == part && functions ? *functions : other.functions) {
      records::Opened::Entry &entry = *opened.add_entries();
      entry.set_part(index);
      entry.set_function(function);
    }
}

bool blamesAnotherVersion(const records::Diagnostic &error) {
  return StringRef(error.message()).contains(versionHint);
}

OwningOpRef<ModuleOp> MlirFile::parse(MLIRContext &context, size_t part,
                                      std::string *savedPipeline) const {
  context.allowUnregisteredDialects();
  ParserConfig config(&context, /*verifyAfterParse=*/false);
  config.attachResourceParser("mlir_reproducer", [&](AsmParsedResourceEntry &entry) {
    if (!savedPipeline || entry.getKey() != "pipeline")
      return success();
    FailureOr<std::string> pipeline = entry.parseAsString();
    *savedPipeline = pipeline.value_or("");
    return LogicalResult(pipeline);
  });
  // Failing passes each diagnostic on to the caller's handler. An edit is in today's spelling.
  ScopedDiagnosticHandler hint(&context, [&](Diagnostic &diagnostic) {
    if (!name.empty() && suggestsAnotherVersion(diagnostic))
      diagnostic << versionHint << LLVM_VERSION_MAJOR;
    if (!name.empty() && diagnostic.str().starts_with("Dialect `"))
      diagnostic << "; the dialect's own opt tool can lower it (--tool PROGRAM)";
    if (!name.empty() && (diagnostic.str().starts_with("Dialect `stablehlo") ||
                          diagnostic.str().starts_with("Dialect `chlo")))
      diagnostic << "; " << Converter::whatToInstall;
    return failure();
  });
  const MlirPart &chosen = allParts[part];
  OwningOpRef<ModuleOp> module = isBytecode()
                                     ? parseUnverified(chosen.contents, name, config)
                                     : parseRespelled(chosen.contentsInPlace(), name, config);
  // An edit has no name, and its nodes get theirs from the stage that was edited.
  if (module && !name.empty())
    nameUnnamedNodes(*module);
  if (!module || failed(adoptForeignIr(*module)) || failed(verify(*module)) ||
      failed(migrateReleasedKernels(*module)))
    return nullptr;
  return module;
}

llvm::Expected<OwnedModule> parseText(StringRef text) {
  llvm::Expected<MlirFile> file = MlirFile::fromContents(text, "");
  if (!file)
    return file.takeError();
  if (file->parts().size() > 1)
    return badInput("a stage is one module, but this text has {0} parts", file->parts().size());
  OwnedModule module;
  DiagnosticCollector diagnostics(module.context());
  module.reset(file->parse(module.context()));
  if (!module.get())
    return diagnostics.takeError("the text cannot be parsed");
  return module;
}

std::vector<std::string> entryFunctions(ModuleOp module) {
  std::vector<std::string> publicNames;
  std::vector<std::string> otherNames;
  for (auto function : module.getOps<FunctionOpInterface>())
    if (!function.isExternal() && !function->hasAttr("krnl.sizes_pool"))
      (function.isPublic() ? publicNames : otherNames).push_back(function.getName().str());
  return publicNames.empty() ? otherNames : publicNames;
}

Error keepOnlyFunction(ModuleOp module, StringRef function) {
  SymbolTable symbols(module);
  auto entry = symbols.lookup<FunctionOpInterface>(function);
  if (!entry || entry.isExternal())
    return noSuchFunction(function, entryFunctions(module));

  // Attributes are walked directly, since MLIR will not list the uses inside an unknown op.
  SetVector<Operation *> used;
  used.insert(entry);
  for (Operation &op : module.getOps())
    if (!isa<FunctionOpInterface>(op) || op.hasAttr("krnl.sizes_pool"))
      used.insert(&op);
  for (size_t index = 0; index < used.size(); ++index)
    used[index]->walk([&](Operation *op) {
      op->getAttrDictionary().walk([&](SymbolRefAttr reference) {
        if (Operation *symbol = symbols.lookup(reference.getRootReference()))
          used.insert(symbol);
      });
    });
  for (auto each : llvm::make_early_inc_range(module.getOps<FunctionOpInterface>())) {
    if (!used.contains(each))
      each.erase();
    else if (each == entry)
      each.setPublic();
    else if (!each->hasAttr("krnl.sizes_pool"))
      each.setPrivate();
  }
  return Error::success();
}

Error checkWeightsPresent(ModuleOp module) {
  SmallVector<DenseResourceElementsAttr> missing;
  module.walk([&](Operation *op) {
    for (NamedAttribute attribute : op->getAttrDictionary())
      if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute.getValue());
          resource && !resource.getRawHandle().getBlob())
        missing.push_back(resource);
  });
  if (missing.empty())
    return Error::success();
  return badInput("this IR can be explored but cannot run: the values of {0} of its constants were "
                  "elided when it was printed (the first is a {1}). Open the model itself, or IR "
                  "that was saved with its weights",
                  missing.size(), missing.front().getType());
}

} // namespace stairwell
