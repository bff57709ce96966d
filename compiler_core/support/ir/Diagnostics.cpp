#include "compiler_core/support/ir/Diagnostics.h"

#include "compiler_core/support/errors/Utf8.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/support/ir/OriginTag.h"

using namespace mlir;

namespace stairwell {
namespace {

/// A pass that objects to every op of a large model would otherwise bury the first message.
constexpr size_t mostDiagnostics = 100;
constexpr size_t mostNodesInText = 3;

records::Diagnostic::Severity severityOf(const Diagnostic &diagnostic) {
  switch (diagnostic.getSeverity()) {
  case DiagnosticSeverity::Error:
    return records::Diagnostic::ERROR;
  case DiagnosticSeverity::Warning:
    return records::Diagnostic::WARNING;
  default:
    return records::Diagnostic::NOTE;
  }
}

bool isError(const records::Diagnostic &diagnostic) {
  return diagnostic.severity() == records::Diagnostic::ERROR;
}

} // namespace

char DiagnosedError::ID; // NOLINT(readability-identifier-naming)

void DiagnosedError::log(raw_ostream &stream) const {
  llvm::interleave(llvm::map_range(diagnostics, toText), stream, "\n");
}

records::Diagnostic makeDiagnostic(records::Diagnostic::Severity severity, const Twine &message) {
  records::Diagnostic diagnostic;
  diagnostic.set_severity(severity);
  // Messages quote their input, and protobuf refuses a string that is not UTF-8.
  std::string text = message.str();
  diagnostic.set_message(validUtf8(text));
  return diagnostic;
}

std::vector<records::Diagnostic> toDiagnostics(llvm::Error error) {
  std::vector<records::Diagnostic> diagnostics;
  llvm::handleAllErrors(
      std::move(error),
      [&](const DiagnosedError &placed) { llvm::append_range(diagnostics, placed.diagnostics); },
      [&](const llvm::ErrorInfoBase &plain) {
        diagnostics.push_back(makeDiagnostic(records::Diagnostic::ERROR, plain.message()));
      });
  return diagnostics;
}

std::string toText(const records::Diagnostic &diagnostic) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (!diagnostic.file().empty())
    stream << diagnostic.file() << (diagnostic.line() ? ":" : ": ");
  if (diagnostic.line())
    stream << diagnostic.line() << ':' << diagnostic.column() << ": ";
  stream << StringRef(records::Diagnostic::Severity_Name(diagnostic.severity())).lower() << ": ";

  SmallVector<StringRef> unmentioned;
  for (StringRef node : diagnostic.nodes())
    if (unmentioned.size() < mostNodesInText && !StringRef(diagnostic.message()).contains(node))
      unmentioned.push_back(node);
  if (!unmentioned.empty())
    stream << (unmentioned.size() == 1 ? "node '" : "nodes '") << llvm::join(unmentioned, "', '")
           << "': ";
  stream << diagnostic.message();
  if (!diagnostic.pass().empty() && diagnostic.severity() != records::Diagnostic::NOTE)
    stream << " [" << diagnostic.pass() << ']';
  if (!diagnostic.command().empty())
    stream << "\nto reproduce it: " << diagnostic.command();
  return text;
}

DiagnosticCollector::DiagnosticCollector(MLIRContext &context, StringRef pass, StringRef stage)
    : pass(pass), stage(stage), handler(&context, [this](Diagnostic &diagnostic) {
        if (diagnostics.size() >= mostDiagnostics && llvm::any_of(diagnostics, isError))
          return;
        add(diagnostic);
        // MLIR lists all its dialects when it lacks one, which would bury the message.
        for (const Diagnostic &note : diagnostic.getNotes())
          if (!note.str().starts_with("Available dialects"))
            add(note);
      }) {}

void DiagnosticCollector::add(const Diagnostic &diagnostic) {
  records::Diagnostic record = makeDiagnostic(severityOf(diagnostic), diagnostic.str());
  Location location = diagnostic.getLocation();
  if (auto place = location->findInstanceOf<FileLineColLoc>()) {
    record.set_file(place.getFilename().str());
    record.set_line(place.getLine());
    record.set_column(place.getColumn());
  }
  for (StringRef node : nodeNames(location))
    record.add_nodes(node.str());
  record.set_pass(pass);
  record.set_stage(stage);
  if (std::optional<int32_t> op = OriginTag::firstIn(location))
    record.set_op(*op);
  diagnostics.push_back(std::move(record));
}

llvm::Error DiagnosticCollector::takeError(const Twine &fallback) {
  if (llvm::none_of(diagnostics, isError)) {
    diagnostics.push_back(makeDiagnostic(records::Diagnostic::ERROR, fallback));
    diagnostics.back().set_pass(pass);
  }
  std::rotate(diagnostics.begin(), llvm::find_if(diagnostics, isError), diagnostics.end());
  return llvm::make_error<DiagnosedError>(take());
}

} // namespace stairwell
