#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "app/cli/KernelOutput.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/session/Profiling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

void printRow(llvm::raw_ostream &out, const KernelGroup &group, double totalMs) {
  const KernelGroup::Side &own = group.sides[0];
  auto column = [](std::optional<double> number, double unit) {
    return number && unit > 0 ? llvm::formatv("{0:f2}", *number / unit).str() : "-";
  };
  out << llvm::formatv("{0,9:f3} {1,6:f1} {2,8} {3,8} {4,7} {5,6:f0}  {6}\n", own.ms,
                       100 * own.ms / totalMs, column(own.flops, own.flops > 0 ? own.ms * 1e6 : 0),
                       column(own.bytes, 1e6), column(own.bytes, own.ms * 1e6), own.calls,
                       labelOf(group));
}

class Profile : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--runs", runs, "Timed runs after the warm-up (default: about a second's worth)");
    options.add("--sort", order, "The order of the table (default: time)");
    options.allowOnly({"time", "program"});
    addGrouping(options, grouping);
    options.add("-o,--output", trace, "A Chrome trace (.json) of the last run");
  }

  llvm::Error run(Invocation &invocation) override {
    records::ProfileRequest request;
    *request.mutable_recipe() = invocation.recipe;
    *request.mutable_inputs() = invocation.recipe.inputs();
    request.set_runs(runs);
    llvm::Expected<records::Profile> result = profile(request, invocation.session);
    if (!result)
      return result.takeError();
    if (!trace.empty())
      if (llvm::Error error = saveChromeTrace(*result, trace))
        return error;

    std::vector<KernelGroup> groups = groupKernels(*result, groupingNamed(grouping));
    if (invocation.json) {
      llvm::json::Array rows, sums;
      for (const records::Profile::Kernel &kernel : result->kernels())
        rows.push_back(toJson(kernel));
      for (const KernelGroup &group : groups)
        sums.push_back(llvm::json::Object{{"name", group.name},
                                          {"ms", group.sides[0].ms},
                                          {"kernels", jsonArray(group.sides[0].kernels)}});
      invocation.print(llvm::json::Object{{"kernels", std::move(rows)},
                                          {"groups", std::move(sums)},
                                          {"total_ms", result->total_ms()},
                                          {"runs", result->runs()}});
      return llvm::Error::success();
    }
    if (order == "time")
      std::ranges::sort(groups, std::greater{}, [](auto &group) { return group.sides[0].ms; });
    for (const records::TensorSpec &input : result->inputs())
      invocation.out() << "input " << input.name() << ": "
                       << shapeText(
                              {input.shape().data(), input.shape().data() + input.shape_size()})
                       << '\n';
    invocation.out() << "       ms      %  GFLOP/s       MB    GB/s  calls  name, shapes, nodes\n";
    for (const KernelGroup &group : groups)
      printRow(invocation.out(), group, result->total_ms());
    invocation.out() << llvm::formatv("{0,9:f3} ms for a whole run, the mean of {1}\n",
                                      result->total_ms(), result->runs());
    return llvm::Error::success();
  }

private:
  int runs = 0;
  std::string order = "time";
  std::string grouping = "call";
  std::string trace;
};

Commands::Add<Profile> command("profile", "Time each kernel");

} // namespace
} // namespace stairwell
