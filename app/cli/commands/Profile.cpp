#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/session/Profiling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

using Kernel = records::Profile::Kernel;

void printRow(llvm::raw_ostream &out, const Kernel &kernel, double totalMs) {
  auto column = [](bool isKnown, double number) {
    return isKnown ? llvm::formatv("{0:f2}", number).str() : "-";
  };
  out << llvm::formatv(
      "{0,9:f3} {1,6:f1} {2,8} {3,8} {4,7}  {5}", kernel.ms(), 100 * kernel.ms() / totalMs,
      column(kernel.flops() > 0 && kernel.ms() > 0, kernel.flops() / kernel.ms() / 1e6),
      column(kernel.has_bytes(), kernel.bytes() / 1e6),
      column(kernel.has_bytes() && kernel.ms() > 0, kernel.bytes() / kernel.ms() / 1e6),
      kernel.name());
  if (!kernel.nodes().empty())
    out << "  " << llvm::join(kernel.nodes(), ", ");
  out << '\n';
}

class Profile : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--runs", runs, "Timed runs after the warm-up (default: about a second's worth)");
    options.add("--sort", order, "The order of the table (default: time)");
    options.allowOnly({"time", "program"});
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

    std::vector<Kernel> kernels(result->kernels().begin(), result->kernels().end());
    if (invocation.json) {
      llvm::json::Array rows;
      for (const Kernel &kernel : kernels)
        rows.push_back(toJson(kernel));
      invocation.print(llvm::json::Object{{"kernels", std::move(rows)},
                                          {"total_ms", result->total_ms()},
                                          {"runs", result->runs()}});
      return llvm::Error::success();
    }
    if (order == "time")
      std::ranges::sort(kernels, std::greater{}, &Kernel::ms);
    for (const records::TensorSpec &input : result->inputs())
      invocation.out() << "input " << input.name() << ": "
                       << shapeText(
                              {input.shape().data(), input.shape().data() + input.shape_size()})
                       << '\n';
    invocation.out() << "       ms      %  GFLOP/s       MB    GB/s  kernel, nodes\n";
    for (const Kernel &kernel : kernels)
      printRow(invocation.out(), kernel, result->total_ms());
    invocation.out() << llvm::formatv("{0,9:f3} ms for a whole run, the mean of {1}\n",
                                      result->total_ms(), result->runs());
    return llvm::Error::success();
  }

private:
  int runs = 0;
  std::string order = "time";
  std::string trace;
};

Commands::Add<Profile> command("profile", "Time each kernel");

} // namespace
} // namespace stairwell
