#include "compiler_core/session/Report.h"

#include "compiler_core/engine/Steps.h"
#include "compiler_core/records/Graph.pb.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/records/ToolSteps.h"
#include "compiler_core/records/WorkspaceJson.h"
#include "compiler_core/session/MemoryPlans.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"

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
Error addExtras(Session &session, ArrayRef<records::Stage> stages, const std::string &folder) {
  Error unwritten = Error::success();
  auto attempt = [&](StringRef what, Error error) {
    if (error.isA<WriteError>())
      unwritten = joinErrors(std::move(unwritten), std::move(error));
    else if (error)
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
  attempt("pool diagram", plan ? saveMemoryPlan(*plan, folder + "/pool.svg", session.planPainter)
                               : plan.takeError());
  return unwritten;
}

Error fillReport(Session &session, ArrayRef<records::Stage> stages,
                 const records::Pipeline &pipeline, const std::string &folder) {
  for (const records::Stage &stage : stages) {
    session.observer().begin("writing the stage " + stage.pass());
    if (Error error = writeStage(session, stage, folder))
      return error;
  }
  if (Error error = writeFile(folder + "/pipeline.txt", [&](raw_ostream &stream) {
        stream << pipelineText(pipeline) << '\n';
      }))
    return error;
  if (hasToolSteps(pipeline)) {
    if (Error error = writeFile(folder + "/tool-pipeline.txt", [&](raw_ostream &stream) {
          stream << toolPipelineText(pipeline) << '\n';
        }))
      return error;
  } else if (hasEdits(pipeline)) {
    // A pipeline's text cannot say an edit.
    records::Workspace workspace;
    workspace.mutable_recipe()->set_file(folder + "/input.mlirbc");
    *workspace.mutable_recipe()->mutable_pipeline() = pipeline;
    const std::string path = folder + "/edits.stairwell";
    if (Error error =
            writeFile(path, [&](raw_ostream &stream) { stream << workspaceJson(workspace, path); }))
      return error;
  }
  return addExtras(session, stages, folder);
}

} // namespace

Expected<records::Exported> writeReport(Session &session, const records::ExportRequest &request) {
  Expected<std::vector<records::Stage>> stages = session.stagesTo(request.stage());
  if (!stages)
    return stages.takeError();
  std::string path = StringRef(request.path()).rtrim('/').str();
  FileBatch files;
  if (std::optional<std::string> draft = files.addFolder(path)) {
    auto inUsersFolder = [&](std::unique_ptr<WriteError> error) {
      if (StringRef name = error->failure.path; name.consume_front(*draft))
        error->failure.path = path + name.str();
      return Error(std::move(error));
    };
    if (Error error = fillReport(session, *stages, request.pipeline(), *draft))
      return handleErrors(std::move(error), inUsersFolder);
  }
  if (Error error = toError(files.commit()))
    return error;
  records::Exported exported;
  exported.add_files(path);
  return exported;
}

} // namespace stairwell
