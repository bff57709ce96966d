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
    options.addRewrite(rewrite);
    options.add("--by-lineage", isByLineage,
                "Show each op with what it became, without constants and allocations");
  }

  llvm::Error run(Invocation &invocation) override {
    llvm::Expected<records::Stage> right = invocation.stageAfter(after, rewrite);
    if (!right)
      return right.takeError();
    llvm::Expected<records::Stage> left =
        !against.empty() ? invocation.stageAfter(against)
        : rewrite >= 0   ? invocation.stageAfter(after, std::max(rewrite - 1, 0))
                         : invocation.stageAfter(std::to_string(std::max(right->index() - 1, 0)));
    if (!left)
      return left.takeError();
    records::DiffRequest request;
    request.set_left(left->key());
    request.set_right(right->key());
    if (isByLineage)
      request.set_alignment(records::DiffRequest::BY_LINEAGE);
    llvm::Expected<records::Diff> diff = invocation.session.diff(request);
    if (!diff)
      return diff.takeError();
    if (!invocation.json)
      return printChanges(*diff, invocation);

    llvm::json::Array ops;
    for (const records::Diff::OpCount &count : diff->op_counts())
      ops.push_back(llvm::json::Object{
          {"name", count.name()}, {"before", count.left()}, {"after", count.right()}});
    if (isByLineage) {
      invocation.print(llvm::json::Object{{"ops", std::move(ops)}, {"bands", bandsOf(*diff)}});
      return llvm::Error::success();
    }
    auto lines = [&](records::Diff::Change change) { return llvm::count(diff->changes(), change); };
    invocation.print(llvm::json::Object{{"ops", std::move(ops)},
                                        {"lines_added", lines(records::Diff::ADDED)},
                                        {"lines_removed", lines(records::Diff::REMOVED)},
                                        {"lines_modified", lines(records::Diff::MODIFIED)}});
    return llvm::Error::success();
  }

private:
  using Lines = std::vector<int32_t>;

  /// Gives each band that changed, as its lines that are not minor.
  static void
  forEachBand(const records::Diff &diff,
              llvm::function_ref<void(const Lines &, const Lines &, bool isLinked)> visit) {
    auto take = [](int32_t &line, int32_t end, const auto &minor) {
      Lines lines;
      for (; line < end; ++line)
        if (!llvm::binary_search(minor, line))
          lines.push_back(line);
      return lines;
    };
    int32_t leftLine = 0, rightLine = 0;
    for (const records::Diff::Band &band : diff.bands()) {
      Lines left = take(leftLine, band.left_end(), diff.left_minor());
      Lines right = take(rightLine, band.right_end(), diff.right_minor());
      if (band.kind() != records::Diff::Band::SAME && !(left.empty() && right.empty()))
        visit(left, right, band.kind() == records::Diff::Band::BECAME);
    }
  }

  static llvm::json::Array bandsOf(const records::Diff &diff) {
    auto fromOne = [](const Lines &lines) {
      return jsonArray(llvm::map_range(lines, [](int32_t line) { return line + 1; }));
    };
    llvm::json::Array bands;
    forEachBand(diff, [&](const Lines &left, const Lines &right, bool isLinked) {
      if (isLinked)
        bands.push_back(llvm::json::Object{{"before", fromOne(left)}, {"after", fromOne(right)}});
    });
    return bands;
  }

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
    auto print = [&](char sign, llvm::ArrayRef<llvm::StringRef> text,
                     llvm::ArrayRef<int32_t> lines) {
      for (int32_t line : lines)
        if (line >= 0)
          out << llvm::formatv("{0}{1,6} {2}\n", sign, line + 1, text[line]);
    };
    for (auto [change, leftLine, rightLine] :
         llvm::zip(diff.changes(), diff.left_lines(), diff.right_lines())) {
      if (change == records::Diff::SAME)
        continue;
      print('-', left, leftLine);
      print('+', right, rightLine);
    }
    forEachBand(diff, [&](const Lines &before, const Lines &now, bool) {
      print('-', left, before);
      print('+', right, now);
      out << '\n';
    });
    for (const records::Diff::OpCount &count : diff.op_counts())
      out << llvm::formatv("{0}: {1} -> {2}\n", count.name(), count.left(), count.right());
    return llvm::Error::success();
  }

  std::string after;
  std::string against;
  int rewrite = -1;
  bool isByLineage = false;
};

Commands::Add<Diff> command("diff", "Show what a pass changed, renumbering aside");

} // namespace
} // namespace stairwell
