#include "compiler_core/stages/text/TextDiff.h"

#include "compiler_core/queries/TextSearch.h"
#include "compiler_core/stages/text/Alignment.h"

#include <gmock/gmock.h>

#include <random>

using namespace stairwell;
using testing::ElementsAre;
using testing::IsEmpty;

namespace {

/// The changed rows, as "-line", "+line", or "~left words|right words".
std::vector<std::string> changesOf(llvm::StringRef leftText, llvm::StringRef rightText,
                                   Syntax syntax = Syntax::Mlir) {
  ScannedText left(leftText, syntax);
  ScannedText right(rightText, syntax);
  records::Diff diff = diffTexts(left, right);
  auto marked = [](const ScannedText &text, const auto &marks, int32_t line) {
    std::vector<llvm::StringRef> words;
    for (int index = 0; index < marks.size(); index += 3)
      if (marks[index] == line)
        words.push_back(text.line(line).slice(marks[index + 1], marks[index + 2]));
    return llvm::join(words, " ");
  };
  std::vector<std::string> changes;
  for (auto [change, from, to] : llvm::zip(diff.changes(), diff.left_lines(), diff.right_lines())) {
    if (change == records::Diff::REMOVED)
      changes.push_back("-" + left.line(from).trim().str());
    else if (change == records::Diff::ADDED)
      changes.push_back("+" + right.line(to).trim().str());
    else if (change == records::Diff::MODIFIED)
      changes.push_back("~" + marked(left, diff.left_marks(), from) + "|" +
                        marked(right, diff.right_marks(), to));
  }
  return changes;
}

constexpr const char *chain = R"(func.func @f(%arg0: f32) -> f32 {
  %0 = math.exp %arg0 : f32
  %1 = math.sin %0 : f32
  %2 = arith.subf %0, %1 : f32
  return %2 : f32
})";

TEST(TextDiff, RenumberingIsNoChange) {
  EXPECT_THAT(changesOf(chain, R"(func.func @f(%x: f32) -> f32 {
  %0 = math.cos %x : f32
  %1 = math.exp %x : f32
  %2 = math.sin %1 : f32
  %3 = arith.subf %1, %2 : f32
  return %3 : f32
})"),
              ElementsAre("+%0 = math.cos %x : f32"));
}

TEST(TextDiff, SwappedOperandsAreAChange) {
  std::string swapped = chain;
  swapped.replace(swapped.find("%0, %1"), 6, "%1, %0");
  EXPECT_THAT(changesOf(chain, swapped), ElementsAre("~%0 %1|%1 %0"));
}

TEST(TextDiff, MarksChangedWords) {
  std::string changed = chain;
  changed.replace(changed.find("math.sin"), 8, "math.cos");
  EXPECT_THAT(changesOf(chain, changed), ElementsAre("~math.sin|math.cos"));
  records::Diff diff = diffTexts({chain, Syntax::Mlir}, {changed, Syntax::Mlir});
  ASSERT_EQ(diff.op_counts_size(), 2);
  EXPECT_EQ(diff.op_counts(0).name(), "math.cos");
  EXPECT_EQ(diff.op_counts(0).right(), 1);
  EXPECT_EQ(diff.op_counts(1).right(), 0);
}

TEST(TextDiff, AnOperandThatIsAConstantChangesOnlyWithItsValue) {
  EXPECT_THAT(changesOf("%a = arith.constant 1\n%b = arith.constant 1\nuse %a\nalso %b",
                        "%a = arith.constant 1\n%b = arith.constant 2\nuse %b\nalso %a"),
              ElementsAre("~1|2", "~%a|%b"));
}

TEST(TextDiff, AliasesStandForTheirDefinitions) {
  EXPECT_THAT(changesOf("#map = a\n#map1 = b\nuse #map1\nuse #map", "#map = b\nuse #map\nuse #map"),
              ElementsAre("-#map = a", "~#map|#map"));
}

TEST(TextDiff, RenumberedLabelsAreNoChangeButRegistersAre) {
  EXPECT_THAT(changesOf(".LBB0_1:\n\tjne .LBB0_1", ".LBB3_2:\n\tjne .LBB3_2", Syntax::Assembly),
              IsEmpty());
  EXPECT_THAT(changesOf("\tinc %rax", "\tinc %rbx", Syntax::Assembly), ElementsAre("~rax|rbx"));
}

TEST(TextDiff, FindsOneInsertionAmongManyIdenticalLayers) {
  auto layers = [](int inserted) {
    std::string text;
    for (int layer = 0, input = 0, next = 1; layer < 5000; ++layer, input = next++) {
      if (layer == inserted)
        text += llvm::formatv("%{0} = math.sin %0 : f32\n", next++);
      text += llvm::formatv("%{0} = math.exp %{1} : f32\n", next, input);
    }
    return text;
  };
  EXPECT_THAT(changesOf(layers(5000), layers(2500)), ElementsAre("+%2501 = math.sin %0 : f32"));
}

size_t longestCommonLength(const std::vector<uint64_t> &left, const std::vector<uint64_t> &right) {
  std::vector<size_t> row(right.size() + 1);
  for (uint64_t key : left) {
    std::vector<size_t> above = row;
    for (size_t index = 0; index < right.size(); ++index)
      row[index + 1] =
          key == right[index] ? above[index] + 1 : std::max(row[index], above[index + 1]);
  }
  return row.back();
}

TEST(Alignment, IsACommonSubsequenceAndTheLongestForShortInputs) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 400; ++trial) {
    bool isShort = trial % 20 != 0;
    auto sequence = [&] {
      std::vector<uint64_t> keys(random() % (isShort ? 60 : 3000));
      std::ranges::generate(keys, [&] { return random() % (2 + trial % 50); });
      return keys;
    };
    std::vector<uint64_t> left = sequence();
    std::vector<uint64_t> right = sequence();
    std::vector<Match> matches = align(left, right);
    Match last{-1, -1};
    for (Match match : matches) {
      ASSERT_TRUE(match.left > last.left && match.right > last.right);
      ASSERT_EQ(left.at(match.left), right.at(match.right));
      last = match;
    }
    if (isShort)
      ASSERT_EQ(matches.size(), longestCommonLength(left, right));
  }
}

TEST(TextSearch, NamesInSiblingRegionsAreDifferentValues) {
  ScannedText text(R"(func.func @f(%arg0: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %0 = affine.load %arg0[%i] : memref<4xf32>
  }
  affine.for %i = 0 to 4 {
    %0 = affine.load %arg0[%i] : memref<4xf32>
  }
})",
                   Syntax::Mlir);
  records::Symbol index = findSymbol(text, 5, 28);
  EXPECT_EQ(index.name(), "%i");
  EXPECT_EQ(index.definition().line(), 4);
  EXPECT_EQ(index.uses_size(), 1);
  EXPECT_EQ(findSymbol(text, 5, 22).uses_size(), 2);
}

TEST(TextSearch, ABlockIsDefinedAtItsLabelEvenAfterABranchToIt) {
  ScannedText text("func.func @f() {\n  cf.br ^bb1\n^bb1:\n  return\n}", Syntax::Mlir);
  EXPECT_EQ(findSymbol(text, 1, 9).definition().line(), 2);
}

} // namespace
