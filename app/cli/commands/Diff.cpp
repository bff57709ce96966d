#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/records/Diff.pb.h"
#include "compiler_core/stages/text/ScannedText.h"

#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

class Diff : public Command {
public:
  void addOptions(Options &options) override {
    options.addAfter(after);
    options.require();
    options.add("--against", against, "The stage to compare it with (default: the one before)");
  }

  llvm::Error run(Invocation &invocation) override {
    llvm::Expected<records::Stage> right = invocation.stageAfter(after);
    if (!right)
      return right.takeError();
    llvm::Expected<records::Stage> left = invocation.stageAfter(
        against.empty() ? std::to_string(std::max(right->index() - 1, 0)) : against);
    if (!left)
      return left.takeError();
    llvm::Expected<records::Diff> diff = invocation.session.diff(left->key(), right->key());
    if (!diff)
      return diff.takeError();
    if (!invocation.json)
      return printChanges(*diff, invocation);

    llvm::json::Array ops;
    for (const records::Diff::OpCount &count : diff->op_counts())
      ops.push_back(llvm::json::Object{
          {"name", count.name()}, {"before", count.left()}, {"after", count.right()}});
    auto lines = [&](records::Diff::Change change) { return llvm::count(diff->changes(), change); };
    invocation.print(llvm::json::Object{{"ops", std::move(ops)},
                                        {"lines_added", lines(records::Diff::ADDED)},
                                        {"lines_removed", lines(records::Diff::REMOVED)},
                                        {"lines_modified", lines(records::Diff::MODIFIED)}});
    return llvm::Error::success();
  }

private:
  static llvm::Error printChanges(const records::Diff &diff, Invocation &invocation) {
    llvm::Expected<records::StageText> leftText = invocation.session.text(diff.left());
    if (!leftText)
      return leftText.takeError();
    llvm::Expected<records::StageText> rightText = invocation.session.text(diff.right());
    if (!rightText)
      return rightText.takeError();

    llvm::raw_ostream &out = invocation.out();
    std::vector<llvm::StringRef> left = splitLines(leftText->text());
    std::vector<llvm::StringRef> right = splitLines(rightText->text());
    for (auto [change, leftLine, rightLine] :
         llvm::zip(diff.changes(), diff.left_lines(), diff.right_lines())) {
      if (change == records::Diff::SAME)
        continue;
      if (leftLine >= 0)
        out << llvm::formatv("-{0,6} {1}\n", leftLine + 1, left[leftLine]);
      if (rightLine >= 0)
        out << llvm::formatv("+{0,6} {1}\n", rightLine + 1, right[rightLine]);
    }
    for (const records::Diff::OpCount &count : diff.op_counts())
      out << llvm::formatv("{0}: {1} -> {2}\n", count.name(), count.left(), count.right());
    return llvm::Error::success();
  }

  std::string after;
  std::string against;
};

Commands::Add<Diff> command("diff", "Show what a pass changed, renumbering aside");

} // namespace
} // namespace stairwell
