#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/records/Rewrites.pb.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

class Rewrites : public Command {
public:
  void addOptions(Options &options) override {
    options.addAfter(after);
    options.require();
    options.add("--pattern", pattern, "Only those of this pattern");
    options.add("--node", node, "Only those that touch this ONNX node");
    options.add("--op", root, "Only those that matched an op of this name");
    options.add("--counts", showsCounts, "Print only how often each pattern applied");
  }

  llvm::Error run(Invocation &invocation) override {
    llvm::Expected<records::Stage> stage = invocation.stageAfter(after);
    if (!stage)
      return stage.takeError();
    llvm::Expected<records::Rewrites> all = invocation.session.rewrites(stage->key());
    if (!all)
      return all.takeError();

    llvm::json::Array rows;
    llvm::MapVector<llvm::StringRef, int64_t> counts;
    auto nameOf = [&](int32_t number) -> llvm::StringRef { return all->names(number); };
    for (auto [position, rewrite] : llvm::enumerate(all->rewrites())) {
      llvm::StringRef name = nameOf(rewrite.pattern()), matched = nameOf(rewrite.root());
      auto nodes = llvm::map_to_vector(rewrite.nodes(), nameOf);
      if ((!pattern.empty() && name != pattern) || (!root.empty() && matched != root) ||
          (!node.empty() && !llvm::is_contained(nodes, node)))
        continue;
      ++counts[name];
      if (invocation.json)
        rows.push_back(llvm::json::Object{{"index", position + 1},
                                          {"pattern", name},
                                          {"root", matched},
                                          {"nodes", jsonArray(nodes)}});
      else if (!showsCounts)
        invocation.out() << llvm::StringRef(llvm::formatv("{0,6}  {1,-32} {2,-24} {3}",
                                                          position + 1, name, matched,
                                                          firstFew(nodes))
                                                .str())
                                .rtrim()
                         << '\n';
    }
    if (invocation.json)
      printJson(invocation, *stage, *all, std::move(rows), counts.getArrayRef());
    else if (showsCounts)
      printCounts(invocation.out(), counts.takeVector());
    return llvm::Error::success();
  }

private:
  using Count = std::pair<llvm::StringRef, int64_t>;

  static void printJson(Invocation &invocation, const records::Stage &stage,
                        const records::Rewrites &all, llvm::json::Array rows,
                        llvm::ArrayRef<Count> counts) {
    llvm::json::Object byPattern;
    for (auto [name, count] : counts)
      byPattern[name] = count;
    invocation.print(llvm::json::Object{{"index", stage.index()},
                                        {"pass", stage.pass()},
                                        {"rewrites", std::move(rows)},
                                        {"counts", std::move(byPattern)},
                                        {"cycle", textOrNull(all.cycle())}});
  }

  static void printCounts(llvm::raw_ostream &stream, llvm::SmallVector<Count, 0> counts) {
    std::ranges::sort(counts, {},
                      [](const Count &each) { return std::pair(-each.second, each.first); });
    for (auto [name, count] : counts)
      stream << llvm::formatv("{0,6}  {1}\n", count, name);
  }

  std::string after, pattern, node, root;
  bool showsCounts = false;
};

Commands::Add<Rewrites> command("rewrites", "List what happened inside one pass");

} // namespace
} // namespace stairwell
