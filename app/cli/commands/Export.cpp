#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/records/Export.pb.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"

#include <map>

namespace stairwell {
namespace {

using Request = records::ExportRequest;

const std::map<std::string, Request::Format> formats = {
    {"mlir", Request::MLIR},     {"bytecode", Request::BYTECODE},
    {"llvm", Request::LLVM_IR},  {"asm", Request::ASSEMBLY},
    {"obj", Request::OBJECT},    {"shared", Request::SHARED_LIBRARY},
    {"report", Request::REPORT}, {"wheel", Request::WHEEL},
    {"html", Request::HTML}};

class Export : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--emit", format, "What to write; obj and shared come with a C header");
    options.require();
    auto names = llvm::make_first_range(formats);
    options.allowOnly({names.begin(), names.end()});
    options.add("-o,--output", *request.mutable_path(),
                "The file, or the folder of a report or a wheel");
    options.require();
    options.addAfter(after);
    options.add("--symbol-prefix", *request.mutable_symbol_prefix(), "Put before each C symbol");
    options.add("--weights-file", hasWeightsFile,
                "Keep the weights of obj or shared in a file beside it, which is mapped");
    options.add("--name", *request.mutable_name(),
                "The module of a wheel (default: the file's name)");
  }

  llvm::Error run(Invocation &invocation) override {
    request.set_format(formats.at(format));
    request.set_weights_file(hasWeightsFile);
    *request.mutable_recipe() = invocation.recipe;
    if (const std::string cpus = invocation.recipe.cpu(); cpus.find(',') != std::string::npos) {
      if (!after.empty() || isReport())
        return badInput("each CPU has stages of its own, so a report or --after takes only one");
      const auto [first, others] = llvm::StringRef(cpus).split(',');
      request.mutable_recipe()->set_cpu(first.trim().str());
      for (llvm::StringRef cpu : llvm::split(others, ','))
        request.add_more_cpus(cpu.trim().str());
    }
    llvm::Expected<records::Exported> exported = write(invocation);
    if (!exported)
      return exported.takeError();
    if (invocation.json)
      invocation.print(llvm::json::Object{{"files", jsonArray(exported->files())}});
    return llvm::Error::success();
  }

private:
  bool isReport() const {
    return request.format() == Request::REPORT || request.format() == Request::HTML;
  }

  llvm::Expected<records::Exported> write(Invocation &invocation) {
    if (isReport())
      return writeReport(invocation);
    if (after.empty())
      return invocation.session.write(request.recipe(), request);
    llvm::Expected<records::Stage> stage = invocation.stageAfter(after);
    if (!stage)
      return stage.takeError();
    request.set_stage(stage->key());
    return invocation.session.write(request);
  }

  /// A pass that fails is a reason for a report, not against one.
  llvm::Expected<records::Exported> writeReport(Invocation &invocation) {
    records::Opened opened;
    std::vector<records::Stage> stages;
    llvm::Error failure = invocation.compileAll(opened, stages);
    if (stages.empty())
      return failure;
    for (const records::Diagnostic &diagnostic : toDiagnostics(std::move(failure)))
      invocation.session.observer().onDiagnostic(diagnostic);
    request.set_stage(stages.back().key());
    *request.mutable_pipeline() = opened.pipeline();
    return invocation.session.write(request);
  }

  Request request;
  std::string format;
  std::string after;
  bool hasWeightsFile = false;
};

Commands::Add<Export> command("export", "Write a stage with its weights, or native code");

} // namespace
} // namespace stairwell
