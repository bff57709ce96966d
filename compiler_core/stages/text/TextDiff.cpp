// Lines are paired in rounds, each within the gaps that the last left, by ever looser keys:
//
// 1. the *form* of the line, which is its text without value names, with the forms of the lines
//    that define its operands, which tells apart the many lines that have one form;
// 2. the form alone;
// 3. the name of the op;
// 4. position, for lines that share most of their words.
//
// The pairs then say which value on the left is which on the right. An operand has changed only if
// it breaks that correspondence, so renumbering is no change, but a swapped operand is.

#include "compiler_core/stages/text/TextDiff.h"

#include "compiler_core/stages/text/Alignment.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace stairwell {
namespace {

using Name = ScannedText::Name;

struct Word {
  int32_t begin;
  int32_t end;
  uint64_t key;
  /// Set for a name that a printer chose.
  const Name *name = nullptr;
};

class Side {
public:
  explicit Side(const ScannedText &text) : text(text), counterparts(text.entityCount(), -1) {
    for (int32_t line = 0; line < text.lineCount(); ++line)
      forms.push_back(formOf(line));
    for (int32_t line = 0; line < text.lineCount(); ++line) {
      hash_code context(forms[line]);
      for (const Name &name : text.namesIn(line))
        context = hash_combine(context, forms[text.definitionOf(name).line]);
      formsInContext.push_back(context);
      StringRef op = text.opName(line);
      isConstant.push_back(op.ends_with(".constant"));
      ops.push_back(op.empty() ? forms[line] : static_cast<uint64_t>(hash_value(op)));
    }
  }

  SmallVector<Word, 32> wordsOf(int32_t index) const {
    StringRef line = text.line(index);
    ArrayRef<Name> names = text.namesIn(index);
    SmallVector<Word, 32> words;
    for (int32_t at = 0, end = 0; at < std::ssize(line); at = end) {
      end = at + 1;
      if (!names.empty() && names.front().begin == at) {
        const Name &name = names.consume_front();
        words.push_back(
            {at, end = name.end, keyOf(name), text.isArbitrary(name) ? &name : nullptr});
      } else if (!isSpace(line[at])) {
        // Bytes past ASCII stay together, so that no mark splits a character.
        auto isInWord = [](char c) { return isAlnum(c) || c == '_' || c == '.' || !isASCII(c); };
        int32_t limit = names.empty() ? line.size() : names.front().begin;
        while (isInWord(line[at]) && end < limit && isInWord(line[end]))
          ++end;
        words.push_back({at, end, hash_value(line.slice(at, end))});
      }
    }
    return words;
  }

  const ScannedText &text;
  /// For each line, its key in each round.
  std::vector<uint64_t> formsInContext;
  std::vector<uint64_t> forms;
  std::vector<uint64_t> ops;
  std::vector<bool> isConstant;
  /// For each entity, the one that it is on the other side, or -1.
  std::vector<int32_t> counterparts;

private:
  /// An alias of an attribute stands for what it was defined as.
  uint64_t keyOf(const Name &name) const {
    StringRef spelled = text.spelling(name);
    if (!text.isArbitrary(name))
      return hash_value(spelled);
    int32_t definedAt = text.definitionOf(name).line;
    if (spelled.front() == '#' && definedAt < name.line &&
        text.line(definedAt).starts_with(spelled))
      return forms[definedAt];
    return spelled.front();
  }

  uint64_t formOf(int32_t index) const {
    StringRef line = text.line(index);
    size_t at = line.size() - line.ltrim().size();
    hash_code form(0);
    for (const Name &name : text.namesIn(index))
      form = hash_combine(form, line.slice(std::exchange(at, name.end), name.begin), keyOf(name));
    return hash_combine(form, line.substr(at).rtrim());
  }
};

std::vector<Match> alignWords(ArrayRef<Word> left, ArrayRef<Word> right) {
  auto keys = [](ArrayRef<Word> words) {
    return to_vector<32>(map_range(words, [](const Word &word) { return word.key; }));
  };
  return align(keys(left), keys(right));
}

class Differ {
public:
  Differ(const ScannedText &left, const ScannedText &right)
      : left(left), right(right), sizes{left.lineCount(), right.lineCount()} {}

  records::Diff run() {
    for (auto keys : {&Side::formsInContext, &Side::forms, &Side::ops})
      refine([&](Match begin, Match end) {
        return align(ArrayRef(left.*keys).slice(begin.left, end.left - begin.left),
                     ArrayRef(right.*keys).slice(begin.right, end.right - begin.right));
      });
    refine([&](Match begin, Match end) { return pairAlikeLines(begin, end); });
    for (Match pair : pairs)
      pairDefinitions(pair);
    forEachGap(pairs, sizes, [&](Match begin, Match end) {
      for (int32_t line = begin.left; line < end.left; ++line)
        addRow({line, -1}, records::Diff::REMOVED);
      for (int32_t line = begin.right; line < end.right; ++line)
        addRow({-1, line}, records::Diff::ADDED);
      if (end.left < sizes.left)
        addRow(end, markChanges(end) ? records::Diff::MODIFIED : records::Diff::SAME);
    });
    countOps();
    return std::move(diff);
  }

private:
  /// Adds the pairs that `pairGap` finds in each gap, counted from the gap's beginning.
  void refine(function_ref<std::vector<Match>(Match, Match)> pairGap) {
    std::vector<Match> refined;
    forEachGap(pairs, sizes, [&](Match begin, Match end) {
      if (begin.left < end.left && begin.right < end.right)
        for (Match found : pairGap(begin, end))
          refined.push_back({begin.left + found.left, begin.right + found.right});
      if (end.left < sizes.left)
        refined.push_back(end);
    });
    pairs = std::move(refined);
  }

  std::vector<Match> pairAlikeLines(Match begin, Match end) const {
    std::vector<Match> found;
    if (end.left - begin.left != end.right - begin.right)
      return found;
    for (int32_t offset = 0; offset < end.left - begin.left; ++offset) {
      auto leftWords = left.wordsOf(begin.left + offset);
      auto rightWords = right.wordsOf(begin.right + offset);
      if (4 * alignWords(leftWords, rightWords).size() >= leftWords.size() + rightWords.size())
        found.push_back({offset, offset});
    }
    return found;
  }

  /// Whether the two are one value. Two that have no counterparts yet become one.
  bool correspond(const Name &leftName, const Name &rightName) {
    int32_t leftLine = left.text.definitionOf(leftName).line;
    int32_t rightLine = right.text.definitionOf(rightName).line;
    // Constants are moved and merged all the time, and only their values matter.
    if (left.isConstant[leftLine] && right.isConstant[rightLine] && leftLine != leftName.line)
      return left.forms[leftLine] == right.forms[rightLine];
    int32_t &ofLeft = left.counterparts[leftName.entity];
    int32_t &ofRight = right.counterparts[rightName.entity];
    if (ofLeft < 0 && ofRight < 0) {
      ofLeft = rightName.entity;
      ofRight = leftName.entity;
    }
    return ofLeft == rightName.entity || left.text.spelling(leftName).front() == '#';
  }

  void pairDefinitions(Match pair) {
    auto definedIn = [](const ScannedText &text, int32_t line) {
      return make_filter_range(text.namesIn(line), [&text](const Name &name) {
        return text.isArbitrary(name) && text.isDefinition(name);
      });
    };
    for (auto [leftName, rightName] :
         zip(definedIn(left.text, pair.left), definedIn(right.text, pair.right)))
      correspond(leftName, rightName);
  }

  bool markChanges(Match pair) {
    if (left.forms[pair.left] == right.forms[pair.right] &&
        all_of(zip(left.text.namesIn(pair.left), right.text.namesIn(pair.right)), [&](auto names) {
          auto &[leftName, rightName] = names;
          return !left.text.isArbitrary(leftName) || correspond(leftName, rightName);
        }))
      return false;

    auto leftWords = left.wordsOf(pair.left);
    auto rightWords = right.wordsOf(pair.right);
    std::vector<Match> same = alignWords(leftWords, rightWords);
    llvm::erase_if(same, [&](Match match) {
      const Name *leftName = leftWords[match.left].name;
      const Name *rightName = rightWords[match.right].name;
      return leftName && rightName && !correspond(*leftName, *rightName);
    });
    Match counts{static_cast<int32_t>(leftWords.size()), static_cast<int32_t>(rightWords.size())};
    auto mark = [](auto &marks, int32_t line, ArrayRef<Word> words, int32_t begin, int32_t end) {
      if (begin < end)
        for (int32_t number : {line, words[begin].begin, words[end - 1].end})
          marks.Add(number);
    };
    forEachGap(same, counts, [&](Match begin, Match end) {
      mark(*diff.mutable_left_marks(), pair.left, leftWords, begin.left, end.left);
      mark(*diff.mutable_right_marks(), pair.right, rightWords, begin.right, end.right);
    });
    return same.size() != leftWords.size() || same.size() != rightWords.size();
  }

  void addRow(Match lines, records::Diff::Change change) {
    diff.add_left_lines(lines.left);
    diff.add_right_lines(lines.right);
    diff.add_changes(change);
  }

  void countOps() {
    std::map<StringRef, Match> counts;
    for (int32_t line = 0; line < sizes.left; ++line)
      ++counts[left.text.opName(line)].left;
    for (int32_t line = 0; line < sizes.right; ++line)
      ++counts[right.text.opName(line)].right;
    for (auto [name, count] : counts) {
      if (name.empty() || count.left == count.right)
        continue;
      records::Diff::OpCount &record = *diff.add_op_counts();
      record.set_name(name.str());
      record.set_left(count.left);
      record.set_right(count.right);
    }
    auto rank = [](const records::Diff::OpCount &count) {
      return std::pair(-std::abs(count.left() - count.right()), StringRef(count.name()));
    };
    sort(*diff.mutable_op_counts(),
         [&](const auto &first, const auto &second) { return rank(first) < rank(second); });
  }

  Side left;
  Side right;
  Match sizes;
  std::vector<Match> pairs;
  records::Diff diff;
};

} // namespace

records::Diff diffTexts(const ScannedText &left, const ScannedText &right) {
  return Differ(left, right).run();
}

} // namespace stairwell
