#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "app/cli/KernelOutput.h"
#include "compiler_core/records/TensorComparison.h"
#include "compiler_core/records/Timing.h"
#include "compiler_core/session/Experiments.h"

#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

llvm::StringRef wordFor(TimeRatio::Verdict verdict) {
  return verdict == TimeRatio::Verdict::Faster   ? "faster"
         : verdict == TimeRatio::Verdict::Slower ? "slower"
                                                 : "within noise";
}

std::string sentenceFor(TimeRatio time) {
  if (time.verdict() == TimeRatio::Verdict::WithinNoise)
    return llvm::formatv("within noise ({0:f0}%)", 100 * time.spread);
  if (time.ratio >= 2)
    return llvm::formatv("{0:f1} times slower +- {1:f1}", time.ratio, time.spread);
  return llvm::formatv("{0:f0}% {1} +- {2:f0}", 100 * std::abs(time.ratio - 1),
                       wordFor(time.verdict()), 100 * time.spread);
}

/// For each output, how B differs from A; nothing if they ran on different inputs.
std::optional<std::vector<std::string>> differencesOf(const records::Comparison &result,
                                                      Tolerance tolerance) {
  if (result.a().inputs() != result.b().inputs())
    return std::nullopt;
  std::vector<std::string> differences;
  if (result.a().outputs_size() != result.b().outputs_size())
    differences.emplace_back("there are not as many");
  for (auto [a, b] : llvm::zip(result.a().outputs(), result.b().outputs()))
    if (TensorComparison found = compareTensors(b, a, tolerance); !found.agrees())
      differences.push_back(b.name() + ": " + describe(found, b, a));
  return differences;
}

llvm::json::Value poolOf(const records::Measures &measures) {
  return measures.has_pool_bytes() ? llvm::json::Value(measures.pool_bytes()) : nullptr;
}

class Compare : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--seconds", seconds, "About how long to time them for (default: 2)");
    addGrouping(options, grouping);
  }

  bool takesSecondFile() const override { return true; }

  llvm::Error run(Invocation &invocation) override {
    records::CompareRequest request;
    for (auto [side, recipe] :
         {std::pair(request.mutable_a(), &invocation.recipe),
          std::pair(request.mutable_b(), &std::as_const(*invocation.secondRecipe))}) {
      *side->mutable_recipe() = *recipe;
      *side->mutable_inputs() = recipe->inputs();
    }
    request.set_seconds(seconds);
    llvm::Expected<records::Comparison> result = compare(request, invocation.session);
    if (!result)
      return result.takeError();
    Tolerance tolerance;
    tolerance.relative = invocation.relativeTolerance(-1, tolerance.relative);
    if (invocation.workspace.run().has_absolute_tolerance())
      tolerance.absolute = invocation.workspace.run().absolute_tolerance();
    const auto differences = differencesOf(*result, tolerance);
    std::vector<KernelGroup> groups =
        matchKernels(result->a().profile(), result->b().profile(), groupingNamed(grouping));
    if (invocation.json)
      printJson(*result, groups, differences, invocation);
    else
      printText(*result, groups, differences, invocation.out());
    return llvm::Error::success();
  }

private:
  using Differences = std::optional<std::vector<std::string>>;

  static void printJson(const records::Comparison &result, llvm::ArrayRef<KernelGroup> groups,
                        const Differences &differences, Invocation &invocation) {
    llvm::json::Array rows;
    for (const KernelGroup &group : groups)
      rows.push_back(llvm::json::Object{{"name", group.name},
                                        {"nodes", jsonArray(group.nodes)},
                                        {"shapes", group.shapes},
                                        {"a_ms", group.sides[0].ms},
                                        {"b_ms", group.sides[1].ms},
                                        {"a_kernels", group.sides[0].kernels.size()},
                                        {"b_kernels", group.sides[1].kernels.size()}});
    invocation.print(llvm::json::Object{
        {"time_ratio", result.time_ratio()},
        {"spread", result.spread()},
        {"verdict", wordFor(TimeRatio{result.time_ratio(), result.spread()}.verdict())},
        {"a_ms", result.a_ms()},
        {"b_ms", result.b_ms()},
        {"turns", result.turns()},
        {"a_pool_bytes", poolOf(result.a())},
        {"b_pool_bytes", poolOf(result.b())},
        {"outputs_agree", differences ? llvm::json::Value(differences->empty()) : nullptr},
        {"kernels", std::move(rows)}});
  }

  static void printText(const records::Comparison &result, std::vector<KernelGroup> &groups,
                        const Differences &differences, llvm::raw_ostream &out) {
    auto change = [](const KernelGroup &group) { return group.sides[1].ms - group.sides[0].ms; };
    std::ranges::sort(groups, std::greater{},
                      [&](const KernelGroup &group) { return std::abs(change(group)); });
    out << "     A ms      B ms     B - A  name, shapes, nodes\n";
    for (const KernelGroup &group : groups)
      out << llvm::formatv("{0,9:f3} {1,9:f3} {2,9:f3}  {3}\n", group.sides[0].ms,
                           group.sides[1].ms, change(group), labelOf(group));
    out << llvm::formatv("{0,9:f3} {1,9:f3} {2,9:f3}  a whole run, the median of {3} turns\n\n",
                         result.a_ms(), result.b_ms(), result.b_ms() - result.a_ms(),
                         result.turns());
    out << "time     B is " << sentenceFor({result.time_ratio(), result.spread()}) << '\n';
    if (result.a().has_pool_bytes() && result.b().has_pool_bytes())
      out << llvm::formatv("pool     {0} and {1} bytes\n", result.a().pool_bytes(),
                           result.b().pool_bytes());
    out << "outputs  "
        << (!differences           ? "not compared, since the inputs differ"
            : differences->empty() ? "agree"
                                   : llvm::join(*differences, "\n         "))
        << '\n';
  }

  double seconds = 0;
  std::string grouping = "call";
};

Commands::Add<Compare> command("compare", "Time two workspaces by turns, kernel against kernel");

} // namespace
} // namespace stairwell
