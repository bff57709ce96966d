// Until 2021 MLIR had one `std` dialect, whose ops were written with no prefix. Nearly all of them
// live on with the same syntax under another name, so this step works on tokens and needs no parser
// for the old grammar. It never adds or removes a line break.
//
// An ONNX op in an old function gets the suffix V011, much as onnx-mlir names the ops of earlier
// opsets. No op is registered with that 0, so it parses with whatever attributes it has, and
// adoptForeignIr gives it its meaning.

#include "compiler_core/frontends/legacy/OldSyntax.h"

#include "compiler_core/frontends/legacy/ForeignIr.h"
#include "compiler_core/support/ir/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace stairwell {
namespace {

/// Today's name for each op of the `std` dialect.
const StringMap<std::string> &standardOps() {
  static const StringMap<std::string> names = [] {
    StringMap<std::string> table = {{"and", "arith.andi"},
                                    {"or", "arith.ori"},
                                    {"xor", "arith.xori"},
                                    {"divi_signed", "arith.divsi"},
                                    {"divi_unsigned", "arith.divui"},
                                    {"remi_signed", "arith.remsi"},
                                    {"remi_unsigned", "arith.remui"},
                                    {"ceildivi_signed", "arith.ceildivsi"},
                                    {"floordivi_signed", "arith.floordivsi"},
                                    {"shift_left", "arith.shli"},
                                    {"shift_right_signed", "arith.shrsi"},
                                    {"shift_right_unsigned", "arith.shrui"},
                                    {"sexti", "arith.extsi"},
                                    {"zexti", "arith.extui"},
                                    {"fpext", "arith.extf"},
                                    {"fptrunc", "arith.truncf"},
                                    {"ceilf", "math.ceil"},
                                    {"floorf", "math.floor"},
                                    {"fmaf", "math.fma"},
                                    {"memref_cast", "memref.cast"},
                                    {"tensor_cast", "tensor.cast"},
                                    {"extract_element", "tensor.extract"}};
    auto moved = [&](StringRef dialect, StringRef ops) {
      for (StringRef op : split(ops, ' '))
        table[op] = (dialect + "." + op).str();
    };
    moved("arith", "addf addi subf subi mulf muli divf remf negf cmpf cmpi select constant "
                   "index_cast trunci sitofp uitofp fptosi fptoui");
    moved("math", "absf copysign exp exp2 log log2 log10 sqrt rsqrt sin cos tanh atan atan2 powf");
    moved("memref", "alloc alloca dealloc load store dim rank view subview prefetch dma_start "
                    "dma_wait");
    moved("cf", "br cond_br assert");
    moved("func", "return call call_indirect");
    return table;
  }();
  return names;
}

/// Today's name for an op of another dialect; empty if it has kept its name.
std::string renamed(StringRef name, bool inOldFunction) {
  // onnx-mlir still writes this one.
  if (name == "onnx.Return")
    return "func.return";
  if (!inOldFunction)
    return "";
  static const StringMap<StringRef> names = {
      {"krnl.entry_point", "onnx.EntryPoint"}, {"krnl.sqrt", "math.sqrt"},
      {"krnl.terminator", "krnl.yield"},       {"krnl.load", "memref.load"},
      {"affine.terminator", "affine.yield"},   {"krnl.store", "memref.store"}};
  if (names.contains(name))
    return names.lookup(name).str();
  if (name.consume_front("loop."))
    return ("scf." + name).str();
  if (name.consume_front("xla_lhlo."))
    return ("lmhlo." + name).str();
  return "";
}

class Respeller {
public:
  explicit Respeller(StringRef source) : source(source), tokens(source) {}

  RespelledText run() && {
    result.text.reserve(source.size());
    for (StringRef token; !(token = tokens.next()).empty(); previous = token) {
      if (token.starts_with("%") && previous != ",")
        firstValue = token;
      if (token.starts_with("\"") && token.size() < 80 && tokens.peek() == "(")
        respellGenericOp(token.drop_front().drop_back());
      else if (isAlpha(token.front()))
        respellWord(token);
    }
    result.text += source.drop_front(copied);
    return std::move(result);
  }

private:
  void replace(StringRef piece, const Twine &replacement) {
    size_t start = piece.data() - source.data();
    if (start < copied)
      return;
    result.text += source.slice(copied, start);
    result.text += replacement.str();
    result.text.append(piece.count('\n'), '\n');
    copied = start + piece.size();
    result.shifts.push_back({result.text.size(), std::ssize(result.text) - int64_t(copied)});
    result.isForeign = true;
  }

  static StringRef span(StringRef first, StringRef last) {
    return {first.data(), static_cast<size_t>(last.end() - first.begin())};
  }

  void respellGenericOp(StringRef name) {
    StringRef bare = name;
    if (name == "std.constant" && isUnitConstant())
      return replace(name, "onnx.NoValue");
    if (bare.consume_front("std.") && standardOps().contains(bare))
      return replace(name, standardOps().at(bare));
    if (std::string today = renamed(name, inOldFunction); !today.empty())
      return replace(name, today);
    if (name == "func.func")
      inOldFunction = false;
    if (!bare.consume_front("onnx."))
      return;
    bool versioned = splitOpsetSuffix(bare).second.has_value();
    result.isForeign |= versioned || bare == "EntryPoint" || bare.ends_with("Mode");
    if (inOldFunction && !versioned && !is_contained({"EntryPoint", "NoValue", "Yield"}, bare))
      replace(name, name + "V011");
  }

  bool isUnitConstant() const {
    Tokens ahead = tokens;
    ahead.skipPast("->");
    return ahead.next() == "none";
  }

  void respellWord(StringRef word) {
    StringRef following = tokens.peek();
    // An attribute's name, not an op.
    if (following == "=") {
      result.isForeign |= is_contained({"onnx_node_name", "axes", "split"}, word);
      return;
    }
    if (word == "func.func" || word == "llvm.func")
      inOldFunction = false;
    else if (word == "func" || word == "builtin.func")
      return respellFunction(word);
    else if (word == "opaque" && following == "<")
      return respellElidedValue(word);

    std::string today = renamed(word, inOldFunction);
    if (inOldFunction &&
        is_contained({"scf.yield", "scf.reduce"}, today.empty() ? word : StringRef(today)))
      return respellTerminator(word);
    if (!today.empty())
      return replace(word, today);

    StringRef name = word;
    bool isOp = name.consume_front("std.") || previous == "=" || following.starts_with("%") ||
                following.starts_with("^") || following.starts_with("@");
    if (inOldFunction && isOp && standardOps().contains(name))
      respellStandardOp(word, name);
  }

  void respellFunction(StringRef word) {
    Tokens ahead = tokens;
    StringRef name = ahead.next();
    bool hasVisibility = is_contained({"private", "public", "nested"}, name);
    if (!(hasVisibility ? ahead.next() : name).starts_with("@"))
      return;
    inOldFunction = true;
    replace(word, hasVisibility || hasBody(ahead) ? "func.func" : "func.func private");
  }

  /// `opaque<"", "0xDEADBEEF">` stood for a constant that was too large to print.
  void respellElidedValue(StringRef word) {
    Tokens ahead = tokens;
    ahead.skipPast(",");
    if (ahead.next() != "\"0xDEADBEEF\"")
      return;
    replace(span(word, ahead.next()), "dense_resource<__elided__>");
    tokens = ahead;
  }

  /// `scf.reduce(%x) : f32 {...} scf.yield` is now the terminator `scf.reduce(%x : f32) {...}`. An
  /// empty yield is implied wherever one is still wanted.
  void respellTerminator(StringRef word) {
    if (word.ends_with("yield"))
      return replace(word, tokens.peek() == "}" ? "" : "scf.yield");
    replace(word, "scf.reduce");
    if (tokens.next() != "(" || !tokens.next().starts_with("%") || tokens.peek() != ")")
      return;
    replace(tokens.next(), "");
    Tokens ahead = tokens;
    for (StringRef token; !(token = ahead.next()).empty();)
      if (token == "{")
        return replace(token, ") {");
  }

  void respellStandardOp(StringRef word, StringRef name) {
    StringRef following = tokens.peek();
    if (name == "constant" && following == "unit")
      return replace(span(word, tokens.next()), "\"onnx.NoValue\"() {value} : () -> none");
    if (name == "constant" && following.starts_with("@"))
      return replace(word, "func.constant");
    if (name == "dim" || name == "rank")
      return respellShapeQuery(word, name);
    replace(word, standardOps().at(name));
    if (name.starts_with("cmp") && following.starts_with("\""))
      replace(tokens.next(), following.trim('"'));
  }

  /// Tensors have these ops in their own dialect, and the axis of `dim %x, 0` is now an operand.
  void respellShapeQuery(StringRef word, StringRef name) {
    Tokens ahead = tokens;
    StringRef last;
    for (StringRef token; !(token = ahead.next()).empty() && token != ":" && token != "{";)
      last = token;
    std::string today = ((ahead.next() == "tensor" ? "tensor." : "memref.") + name).str();
    if (last.empty() || !isDigit(last.front()))
      return replace(word, today);
    std::string axis = "%axis." + std::to_string(result.shifts.size());
    replace(firstValue, axis + " = arith.constant " + last + " : index " + firstValue);
    replace(word, today);
    replace(last, axis);
  }

  StringRef source;
  Tokens tokens;
  StringRef previous;
  /// The first of the latest list of values, which after an `=` is the result of this op.
  StringRef firstValue;
  bool inOldFunction = false;
  /// How much of the source is in the result.
  size_t copied = 0;
  RespelledText result;
};

} // namespace

unsigned RespelledText::originalColumn(unsigned line, unsigned column) const {
  size_t start = 0;
  while (--line > 0 && start < text.size())
    start = std::min(text.find('\n', start), text.size()) + 1;
  auto distanceAt = [&](size_t offset) {
    auto after = partition_point(shifts, [&](Shift shift) { return shift.offset <= offset; });
    return after == shifts.begin() ? 0 : std::prev(after)->distance;
  };
  return std::max<int64_t>(1, column - distanceAt(start + column - 1) + distanceAt(start));
}

RespelledText respellOldSyntax(StringRef text) { return Respeller(text).run(); }

} // namespace stairwell
