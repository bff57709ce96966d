#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/engine/GivenSchedules.h"
#include "compiler_core/session/schedules/Tuning.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include "compiler_core/support/ir/Reasons.h"

namespace stairwell {
namespace {

using Kernel = records::Schedules::Kernel;

void printInFull(llvm::raw_ostream &out, const Kernel &kernel) {
  for (const records::Schedules::Level &level : kernel.levels()) {
    const std::string lanes =
        level.lanes() > 0 ? llvm::formatv("  [{0} lanes]", level.lanes()).str() : "";
    out << llvm::formatv("  {0,10}  {1}{2}{3}{4}\n",
                         level.has_bytes() ? llvm::formatv("{0}", Bytes{level.bytes()}).str() : "",
                         std::string(2 * static_cast<size_t>(level.depth()), ' '), level.text(),
                         level.is_shared() ? "  [threads]" : "", lanes);
  }
  for (const std::string &other : kernel.alternatives())
    out << "  or " << other << '\n';
}

class Schedules : public Command {
public:
  void addOptions(Options &options) override {
    options.add("-o,--output", output, "Write them as a file for --schedules");
    options.add("--kernel", chosen,
                "Only the kernel of this key or node, with its loops and alternatives");
    options.add("--try", tried,
                "Check and time that kernel alone with this schedule; may be repeated");
  }

  llvm::Error run(Invocation &invocation) override {
    llvm::Expected<records::Schedules> listed =
        listSchedules(invocation.recipe, invocation.session);
    if (!listed)
      return listed.takeError();
    auto kernels = llvm::filter_to_vector(llvm::make_pointer_range(listed->kernels()),
                                          [&](const Kernel *kernel) {
                                            return chosen.empty() || kernel->key() == chosen ||
                                                   llvm::is_contained(kernel->nodes(), chosen);
                                          });
    if (kernels.empty() && !chosen.empty())
      return badInput("no kernel has the key or the node '{0}'", chosen);
    if (!tried.empty())
      return chosen.empty() ? llvm::make_error<UsageError>("--try needs --kernel")
                            : attempt(*kernels.front(), invocation);
    if (invocation.recipe.steering().schedules_size() > listed->steering().schedules_size())
      invocation.session.observer().onDiagnostic(makeDiagnostic(
          records::Diagnostic::WARNING, "some of the given schedules were made for another model, "
                                        "or for other sizes, and are ignored"));

    records::Steering all = listed->steering();
    llvm::json::Array rows;
    for (const Kernel *kernel : kernels) {
      (*all.mutable_schedules())[kernel->key()] = kernel->schedule();
      rows.push_back(llvm::json::Object{{"key", kernel->key()},
                                        {"name", kernel->label()},
                                        {"count", kernel->ops_size()},
                                        {"nodes", jsonArray(kernel->nodes())},
                                        {"part_of", textOrNull(kernel->part_of())},
                                        {"schedule", kernel->schedule()},
                                        {"alternatives", jsonArray(kernel->alternatives())}});
      if (invocation.json)
        continue;
      invocation.out() << llvm::formatv(
          "{0}  {1}  [{2}]  {3}\n  {4}\n", kernel->key(), kernel->label(), kernel->shapes(),
          firstFew(llvm::to_vector_of<llvm::StringRef>(kernel->nodes())), kernel->schedule());
      if (!chosen.empty())
        printInFull(invocation.out(), *kernel);
    }
    if (!output.empty())
      if (llvm::Error error = saveSteering(all, output))
        return error;
    if (invocation.json)
      invocation.print(llvm::json::Object{{"kernels", std::move(rows)}});
    return llvm::Error::success();
  }

private:
  llvm::Error attempt(const Kernel &kernel, Invocation &invocation) {
    records::TrialRequest request;
    *request.mutable_recipe() = invocation.recipe;
    *request.mutable_inputs() = invocation.recipe.inputs();
    request.set_key(kernel.key());
    llvm::json::Array rows;
    for (const std::string &schedule : tried) {
      request.set_schedule(schedule);
      const Stopwatch watch;
      llvm::Expected<records::Trial> trial = trySchedule(request, invocation.session);
      if (!trial)
        return trial.takeError();
      rows.push_back(llvm::json::Object{{"ms", trial->ms()},
                                        {"time_ratio", trial->ratio()},
                                        {"error", trial->error()},
                                        {"seconds", watch.seconds()}});
      if (!invocation.json)
        invocation.out() << llvm::formatv("{0:f4} ms, which is {1:f2} of the default's time; off "
                                          "by {2:e1} of the largest result\n",
                                          trial->ms(), trial->ratio(), trial->error());
    }
    if (invocation.json)
      invocation.print(llvm::json::Object{{"trials", std::move(rows)}});
    return llvm::Error::success();
  }

  std::string output, chosen;
  std::vector<std::string> tried;
};

Commands::Add<Schedules> command("schedules", "List each kernel's schedule, or try another");

} // namespace
} // namespace stairwell
