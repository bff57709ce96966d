#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "app/cli/KernelOutput.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/session/Profiling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

double roofMsOf(const KernelGroup &group, const records::Profile &profile) {
  double ms = 0;
  for (int kernel : group.sides[0].kernels)
    ms += profile.kernels(kernel).roof_ms();
  return ms;
}

void printRow(llvm::raw_ostream &out, const KernelGroup &group, const records::Profile &profile) {
  const KernelGroup::Side &own = group.sides[0];
  auto column = [](std::optional<double> number, double unit) {
    return number && unit > 0 ? llvm::formatv("{0:f2}", *number / unit).str() : "-";
  };
  out << llvm::formatv("{0,9:f3} {1,6:f1} {2,8} {3,8} {4,7} {5,7} {6,6:f0}  {7}\n", own.ms,
                       100 * own.ms / profile.total_ms(),
                       column(own.flops, own.flops > 0 ? own.ms * 1e6 : 0), column(own.bytes, 1e6),
                       column(own.bytes, own.ms * 1e6), column(roofMsOf(group, profile), own.ms),
                       own.calls, labelOf(group));
}

class Profile : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--runs", runs, "Timed runs after the warm-up (default: about a second's worth)");
    options.add(
        "--sort", order,
        "The order of the table (default: time); spare is what the roofs allow it to give back");
    options.allowOnly({"time", "program", "spare"});
    options.add("--measure-roofs", measuresRoofs, "Measure the limits of this machine again");
    addGrouping(options, grouping);
    options.add("-o,--output", trace, "A Chrome trace (.json) of the last run");
  }

  llvm::Error run(Invocation &invocation) override {
    records::ProfileRequest request;
    *request.mutable_recipe() = invocation.recipe;
    *request.mutable_inputs() = invocation.recipe.inputs();
    request.set_runs(runs);
    request.set_measures_roofs(measuresRoofs);
    llvm::Expected<records::Profile> result = profile(request, invocation.session);
    if (!result)
      return result.takeError();
    if (!trace.empty())
      if (llvm::Error error = saveChromeTrace(*result, trace))
        return error;

    std::vector<KernelGroup> groups = groupKernels(*result, groupingNamed(grouping));
    const records::Roofs &roofs = result->roofs();
    if (invocation.json) {
      llvm::json::Array rows, sums;
      for (const records::Profile::Kernel &kernel : result->kernels())
        rows.push_back(toJson(kernel));
      for (const KernelGroup &group : groups)
        sums.push_back(llvm::json::Object{{"name", group.name},
                                          {"ms", group.sides[0].ms},
                                          {"kernels", jsonArray(group.sides[0].kernels)}});
      llvm::json::Object levels;
      for (const records::Roofs::Level &level : roofs.levels())
        levels[level.name()] = level.gb_per_s();
      invocation.print(llvm::json::Object{{"kernels", std::move(rows)},
                                          {"peak_gflops", roofs.gflops()},
                                          {"peak_gb_per_s", roofs.levels().rbegin()->gb_per_s()},
                                          {"gb_per_s_by_level", std::move(levels)},
                                          {"groups", std::move(sums)},
                                          {"total_ms", result->total_ms()},
                                          {"runs", result->runs()}});
      return llvm::Error::success();
    }
    if (order == "time")
      std::ranges::sort(groups, std::greater{}, [](auto &group) { return group.sides[0].ms; });
    if (order == "spare")
      std::ranges::sort(groups, std::greater{},
                        [&](auto &group) { return group.sides[0].ms - roofMsOf(group, *result); });
    for (const records::TensorSpec &input : result->inputs())
      invocation.out() << "input " << input.name() << ": "
                       << shapeText(
                              {input.shape().data(), input.shape().data() + input.shape_size()})
                       << '\n';
    invocation.out()
        << "       ms      %  GFLOP/s       MB    GB/s of roof  calls  name, shapes, nodes\n";
    for (const KernelGroup &group : groups)
      printRow(invocation.out(), group, *result);
    invocation.out() << llvm::formatv("{0,9:f3} ms for a whole run, the mean of {1}\n",
                                      result->total_ms(), result->runs());
    invocation.out() << llvm::formatv("roofs with --threads {0}: {1:f0} GFLOP/s", roofs.threads(),
                                      roofs.gflops());
    for (const records::Roofs::Level &level : roofs.levels())
      invocation.out() << llvm::formatv(", {0} {1:f0} GB/s", level.name(), level.gb_per_s());
    invocation.out() << '\n';
    return llvm::Error::success();
  }

private:
  int runs = 0;
  bool measuresRoofs = false;
  std::string order = "time";
  std::string grouping = "call";
  std::string trace;
};

Commands::Add<Profile> command("profile", "Time each kernel");

} // namespace
} // namespace stairwell
