// Splits text into ops and regions. Only an op's own parser knows where it ends, so that is told
// from lines: an op goes on until, outside its brackets, a line starts as ops do. A brace opens a
// region if what follows it starts so, and is otherwise a bracket like any other.

#include "compiler_core/frontends/foreign/text/Sketch.h"

#include "compiler_core/frontends/foreign/text/Statement.h"
#include "compiler_core/support/ir/Tokens.h"
#include <deque>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace stairwell {

namespace {

using Kind = Lexer::Kind;

constexpr unsigned mostResults = 1 << 16;

/// They start lines in the middle of an op.
constexpr StringLiteral continuingWords[] = {"attributes", "attrs", "case", "cond",
                                             "default",    "do",    "else", "ins",
                                             "iter_args",  "loc",   "outs"};

class TokenQueue {
public:
  explicit TokenQueue(StringRef text)
      : lexer(text), passed(text.begin()), lineStart(text.begin()) {}

  const SketchToken &operator[](size_t ahead) {
    while (queue.size() <= ahead)
      queue.push_back(read());
    return queue[ahead];
  }

  SketchToken take() {
    last = (*this)[0];
    queue.pop_front();
    return last;
  }

  bool isAtEnd() { return (*this)[0].kind == Kind::End; }

  SketchToken last;

private:
  SketchToken read() {
    Lexer::Lexeme lexeme = lexer.next();
    while (lexeme.kind == Kind::Comment)
      lexeme = lexer.next();
    for (; passed < lexeme.text.data(); ++passed)
      if (*passed == '\n') {
        ++line;
        lineStart = passed + 1;
      }
    // The lexer leaves the line feed with a string that is not closed.
    StringRef text = StringRef(lexeme.text).rtrim('\n');
    passed = text.end();
    const char *start = std::exchange(lineStart, nullptr);
    return {lexeme.kind, text, line, start ? static_cast<int32_t>(text.begin() - start) : -1};
  }

  Lexer lexer;
  std::deque<SketchToken> queue;
  const char *passed;
  const char *lineStart;
  int32_t line = 0;
};

bool isWord(const SketchToken &token) {
  return token.kind == Kind::Word && (isAlpha(token.text.front()) || token.text.front() == '_');
}

class SketchReader {
public:
  explicit SketchReader(StringRef text) : tokens(text) {}

  Sketch read() {
    while (!tokens.isAtEnd()) {
      if (startsAlias())
        readAlias();
      else if (startsResources())
        skipResources();
      else if (!readOp(sketch.top))
        skipLine();
    }
    sort(sketch.locations, [](StringRef a, StringRef b) { return a.data() < b.data(); });
    return std::move(sketch);
  }

private:
  /// The position after `%a, %b:2 =` at `at`; 0 if that is not there.
  size_t endOfResults(size_t at) {
    // A long list of operands would otherwise be looked through from each of them.
    if (at == 0 && tokens.last.is(","))
      return 0;
    while (tokens[at].isName('%')) {
      at += tokens[at + 1].is(":") && tokens[at + 2].kind == Kind::Word ? 3 : 1;
      if (tokens[at].is("="))
        return isWord(tokens[at + 1]) || tokens[at + 1].kind == Kind::String ? at + 1 : 0;
      if (!tokens[at++].is(","))
        break;
    }
    return 0;
  }

  bool isFullName(size_t at) {
    if (tokens[at].kind == Kind::String)
      return tokens[at + 1].is("(");
    return isWord(tokens[at]) && tokens[at].text.contains('.') && !tokens[at + 1].is("=");
  }

  bool startsAlias() {
    return depth == 0 && (tokens[0].isName('#') || tokens[0].isName('!')) && tokens[1].is("=");
  }

  bool startsResources() { return tokens[0].is("{") && tokens[1].is("-") && tokens[2].is("#"); }

  bool startsRegion() {
    if (!tokens[0].is("{") || depth == deepestNesting || tokens.last.is("attributes") ||
        tokens.last.is("<"))
      return false;
    const SketchToken &first = tokens[1], &second = tokens[2];
    if (first.isName('^') || endOfResults(1))
      return true;
    if (first.is("}"))
      return first.indent >= 0 || tokens.last.is(")") || tokens.last.isName('@');
    if (second.is("}"))
      return first.indent >= 0 || first.text.ends_with("return") || first.text.ends_with("yield");
    if (isFullName(1))
      return !second.is(",");
    // An op of a region's default dialect. Shorter words are keywords, as in `ro %0`.
    return isWord(first) && !second.is("=") && !second.is(",") && !second.is(":") &&
           (first.text.size() > 2 || second.isName('^')) &&
           (first.indent >= 0 || second.isName('%') || second.isName('@'));
  }

  /// Whether the next token is past the op that started at the column `indent`.
  bool endsOp(int32_t indent, StringRef brackets) {
    const SketchToken &next = tokens[0];
    if (next.kind == Kind::End || (next.is("}") && !brackets.contains('{')))
      return true;
    const bool isAligned = next.indent >= 0 && next.indent <= indent;
    // This finds the way back into text whose brackets do not match.
    if (size_t name = endOfResults(0); name && (brackets.empty() || isAligned))
      return isFullName(name) || isAligned;
    if (next.indent < 0 || !brackets.empty() || tokens.last.is(","))
      return false;
    if (next.isName('^') || startsAlias() || startsResources() || isFullName(0))
      return true;
    if (!isWord(next) || !isAligned || is_contained(continuingWords, next.text) ||
        is_contained({":", "=", "->"}, tokens.last.text))
      return false;
    return !tokens[1].is("{") || next.is("module");
  }

  /// The tokens up to the end of an op. Its regions are read on the way.
  std::vector<SketchToken> takeStatement(int32_t indent, std::vector<Sketch::Region> &regions) {
    std::vector<SketchToken> statement;
    std::string brackets;
    while (!endsOp(indent, brackets)) {
      const bool isRegion = startsRegion();
      const SketchToken &token = statement.emplace_back(tokens.take());
      if (isRegion) {
        regions.push_back(readRegion());
        if (tokens[0].is("}"))
          statement.push_back(tokens.take());
      } else if (token.opens()) {
        brackets += token.text;
      } else if (token.is("}")) {
        brackets.resize(brackets.rfind('{'));
      } else if (token.closes() && !brackets.empty() && brackets.back() != '{') {
        brackets.pop_back();
      }
    }
    return statement;
  }

  Sketch::Region readRegion() {
    Sketch::Region region;
    ++depth;
    while (!tokens.isAtEnd() && !tokens[0].is("}")) {
      if (region.empty() || tokens[0].isName('^'))
        region.emplace_back();
      if (tokens[0].isName('^'))
        readLabel(region.back());
      else if (!readOp(region.back()))
        skipLine();
    }
    --depth;
    return region;
  }

  void readLabel(Sketch::Block &block) {
    block.label = tokens.take().text;
    std::vector<SketchToken> head;
    for (int open = 0; !tokens.isAtEnd() && (open > 0 || (head.empty() && tokens[0].is("(")));)
      open += head.emplace_back(tokens.take()).opens() - tokens.last.closes();
    if (tokens[0].is(":"))
      tokens.take();
    readBlockHead(head, block, sketch);
  }

  void takeResults(Sketch::Op &op) {
    do {
      StringRef name = tokens.take().text;
      unsigned count = 1;
      if (tokens.take().is(":")) {
        tokens.take().text.getAsInteger(10, count);
        tokens.take();
      }
      op.results.append(std::min(count, mostResults), {.name = name});
    } while (!tokens.last.is("="));
  }

  bool readOp(Sketch::Block &block) {
    const bool hasResults = endOfResults(0) > 0;
    if (!hasResults && !isFullName(0) && (!isWord(tokens[0]) || tokens[1].is(":")))
      return false;
    const int32_t indent = tokens[0].indent >= 0 ? tokens[0].indent : INT32_MAX;
    const size_t position = sketch.ops.size();
    block.ops.push_back(position);
    sketch.ops.emplace_back();
    Sketch::Op op{.firstLine = tokens[0].line};
    if (hasResults)
      takeResults(op);
    op.isGeneric = tokens[0].kind == Kind::String;
    op.name = tokens.take().text.trim('"');
    readStatement(takeStatement(indent, op.regions), op, sketch);
    op.lastLine = tokens.last.line;
    sketch.ops[position] = std::move(op);
    return true;
  }

  void readAlias() {
    const SketchToken name = tokens.take();
    tokens.take();
    std::vector<Sketch::Region> none;
    const size_t ops = sketch.ops.size();
    StringRef value = textOf(takeStatement(INT32_MAX, none));
    sketch.ops.resize(ops);
    sketch.aliases[name.text] = value;
    if (value.starts_with("loc("))
      sketch.locationAliases.emplace_back(name.text.begin(), value.end() - name.text.begin());
  }

  void skipResources() {
    while (!tokens.isAtEnd() && !(tokens.take().is("-") && tokens[0].is("}")))
      ;
    tokens.take();
  }

  void skipLine() {
    int open = 0;
    do
      open += tokens.take().is("{") - tokens.last.is("}");
    while (!tokens.isAtEnd() && tokens[0].indent < 0 && (open > 0 || !tokens[0].is("}")));
  }

  TokenQueue tokens;
  Sketch sketch;
  size_t depth = 0;
};

} // namespace

Sketch Sketch::of(StringRef text) { return SketchReader(text).read(); }

} // namespace stairwell
