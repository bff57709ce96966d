#include "compiler_core/pipeline/Report.h"

#include "compiler_core/import/Files.h"
#include "compiler_core/pipeline/Diagnostics.h"
#include "compiler_core/pipeline/MemoryPlans.h"
#include "compiler_core/pipeline/Steps.h"
#include "compiler_core/records/Graph.pb.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace stairwell {
namespace {

StringRef extensionFor(records::Stage::Kind kind) {
  if (kind == records::Stage::LLVM_IR)
    return "ll";
  return kind == records::Stage::ASSEMBLY ? "s" : "mlir";
}

Error writeStage(Session &session, const records::Stage &stage, StringRef folder) {
  Expected<records::StageText> text = session.text(stage.key());
  if (!text)
    return text.takeError();
  // A dump log names its own passes.
  std::string pass = stage.pass();
  std::ranges::replace_if(pass, [](char c) { return !isAlnum(c); }, '-');
  StringRef extension = extensionFor(stage.kind());
  return writeFile(formatv("{0}/{1:d2}_{2}.{3}", folder, stage.index(), pass, extension).str(),
                   [&](raw_ostream &stream) {
                     if (extension == "mlir")
                       stream << "// -----// IR Dump After " << pass << " (" << pass
                              << ") //----- //\n";
                     stream << text->text();
                   });
}

/// These need IR that makes sense, which the subject of a bug report may not be.
void addExtras(Session &session, ArrayRef<records::Stage> stages, const std::string &folder) {
  auto attempt = [&](StringRef what, Error error) {
    if (error)
      session.observer().onDiagnostic(
          makeDiagnostic(records::Diagnostic::WARNING,
                         "the report has no " + what + ": " + toString(std::move(error))));
  };
  records::ExportRequest input;
  input.set_stage(stages.front().key());
  input.set_format(records::ExportRequest::BYTECODE);
  input.set_path(folder + "/input.mlirbc");
  attempt("input to run", session.write(input).takeError());

  records::GraphRequest graph;
  graph.set_stage(stages.front().key());
  graph.set_output(folder + "/graph.svg");
  attempt("graph", session.graph(graph).takeError());

  records::MemoryRequest memory;
  memory.set_stage(stages.back().key());
  Expected<records::MemoryPlan> plan = memoryPlan(memory, session);
  attempt("pool diagram", plan ? saveMemoryPlan(*plan, folder + "/pool.svg") : plan.takeError());
}

} // namespace

Expected<records::Exported> writeReport(Session &session, const records::ExportRequest &request) {
  Expected<std::vector<records::Stage>> stages = session.stagesTo(request.stage());
  if (!stages)
    return stages.takeError();
  std::string path = StringRef(request.path()).rtrim('/').str();
  SmallString<128> unique;
  sys::fs::createUniquePath(path + ".%%%%%%", unique, /*MakeAbsolute=*/false);
  std::string draft(unique);
  if (std::error_code code = sys::fs::create_directories(draft))
    return createFileError(path, code);
  scope_exit removeDraft([&] { (void)sys::fs::remove_directories(draft); });

  for (const records::Stage &stage : *stages) {
    session.observer().onActivity("writing the stage " + stage.pass());
    if (Error error = writeStage(session, stage, draft))
      return error;
  }
  if (Error error = writeFile(draft + "/pipeline.txt", [&](raw_ostream &stream) {
        stream << pipelineText(request.pipeline()) << '\n';
      }))
    return error;
  addExtras(session, *stages, draft);
  if (std::error_code code = sys::fs::rename(draft, path))
    return badInput("{0}: a report needs a new or empty folder: {1}", path, code.message());
  records::Exported exported;
  exported.add_files(path);
  return exported;
}

} // namespace stairwell
