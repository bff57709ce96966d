#include "compiler_core/sizes/SizeFormula.h"

#include "compiler_core/sizes/SizeForm.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using namespace mlir;

namespace stairwell {
namespace {

/// Heavier atoms are parts of their own in a formula, and "?" for people.
constexpr unsigned largestInlineWeight = 24;
constexpr unsigned deepestNesting = 100;

struct Function {
  AtomKind kind;
  StringRef name;
  Size (*combine)(Size, Size);
};

const Function binaryFunctions[] = {{AtomKind::FloorDiv, "floordiv", floorDiv},
                                    {AtomKind::Min, "min", minOf},
                                    {AtomKind::Max, "max", maxOf},
                                    {AtomKind::Broadcast, "broadcast", broadcastOf},
                                    {AtomKind::Equal, "equal", isEqual},
                                    {AtomKind::LessEqual, "lessequal", isLessEqual}};

/// Writes formulas when it has somewhere to put their sources, and otherwise text for people.
class Writer {
public:
  explicit Writer(SizeFormulas *formulas = nullptr) : formulas(formulas) {}

  std::string write(Size size) {
    std::string text;
    for (const Term &term : termsOf(size)) {
      bool subtracts = !text.empty() && term.coefficient < 0 && term.coefficient != INT64_MIN;
      int64_t coefficient = subtracts ? -term.coefficient : term.coefficient;
      SmallVector<std::string> factors;
      if (coefficient != 1 || term.factors.empty())
        factors.push_back(std::to_string(coefficient));
      for (const Atom *factor : term.factors)
        factors.push_back(write(*factor));
      text += (text.empty() ? "" : subtracts ? " - " : " + ") + llvm::join(factors, " * ");
    }
    return text.empty() ? "0" : text;
  }

  void writeParts(Size size) {
    auto needsNone = [&](const Atom &atom) {
      return atom.ancestry.weight <= largestInlineWeight || partOf.contains(&atom);
    };
    for (const Atom *atom : atomsIn(size, needsNone)) {
      formulas->parts.push_back(writeOperation(*atom));
      partOf[atom] = formulas->parts.size() - 1;
    }
  }

private:
  std::string write(const Atom &atom) {
    if (atom.operands.empty())
      return formulas ? writeLeaf(atom) : atom.name;
    if (atom.ancestry.weight <= largestInlineWeight)
      return writeOperation(atom);
    if (!formulas)
      return "?";
    return llvm::formatv("part({0})", partOf[&atom]);
  }

  std::string writeLeaf(const Atom &atom) {
    size_t source = llvm::find(formulas->sources, atom.source) - formulas->sources.begin();
    if (source == formulas->sources.size())
      formulas->sources.push_back(atom.source);
    return llvm::formatv("{0}({1}, {2})", atom.kind == AtomKind::Dim ? "dim" : "element", source,
                         atom.position);
  }

  std::string writeOperation(const Atom &atom) {
    SmallVector<std::string> operands;
    for (Size operand : atom.operands)
      operands.push_back(write(operand));
    if (atom.kind == AtomKind::Product)
      return "(" + llvm::join(operands, ") * (") + ")";
    StringRef name = atom.kind == AtomKind::Select
                         ? "select"
                         : std::ranges::find(binaryFunctions, atom.kind, &Function::kind)->name;
    return name.str() + "(" + llvm::join(operands, ", ") + ")";
  }

  SizeFormulas *formulas;
  DenseMap<const Atom *, size_t> partOf;
};

struct Reader {
  StringRef text;
  ArrayRef<Size> parts;
  LeavesOf leavesOf;
  bool malformed = false;

  bool take(StringRef token) {
    text = text.ltrim();
    return text.consume_front(token);
  }

  Size reject() {
    malformed = true;
    text = "";
    return 0;
  }

  Size sum(unsigned depth) {
    Size total = term(depth);
    while (true) {
      if (take("+"))
        total = total + term(depth);
      else if (take("-"))
        total = total - term(depth);
      else
        return total;
    }
  }

  Size term(unsigned depth) {
    Size total = factor(depth);
    while (take("*"))
      total = total * factor(depth);
    return total;
  }

  Size factor(unsigned depth) {
    text = text.ltrim();
    StringRef rest = text;
    if (int64_t number = 0; !rest.consumeInteger(10, number)) {
      text = rest;
      return number;
    }
    StringRef name = text.take_while(llvm::isAlpha);
    text = text.drop_front(name.size());
    if (depth == deepestNesting || !take("("))
      return reject();
    Shape arguments;
    do
      arguments.push_back(sum(depth + 1));
    while (take(","));
    return take(")") ? call(name, arguments) : reject();
  }

  Size pick(ArrayRef<Size> sizes, Size position) {
    uint64_t index = position.extent();
    return index < sizes.size() ? sizes[index] : reject();
  }

  Size call(StringRef name, ArrayRef<Size> arguments) {
    size_t count = arguments.size();
    if (name.empty() && count == 1)
      return arguments[0];
    if (name == "part" && count == 1)
      return pick(parts, arguments[0]);
    if (name == "select" && count == 3)
      return select(isNot(isEqual(arguments[0], 0)), arguments[1], arguments[2]);
    if (count == 2 && (name == "dim" || name == "element"))
      return pick(
          leavesOf(name == "dim" ? AtomKind::Dim : AtomKind::Element, arguments[0].extent()),
          arguments[1]);
    const Function *function = std::ranges::find(binaryFunctions, name, &Function::name);
    if (function == std::end(binaryFunctions) || (count != 2 && name != "broadcast"))
      return reject();
    return std::accumulate(arguments.begin() + 1, arguments.end(), arguments[0], function->combine);
  }
};

} // namespace

std::string Size::str() const { return Writer().write(*this); }

std::string toString(ArrayRef<Size> shape) {
  return "[" + llvm::join(llvm::map_to_vector(shape, [](Size size) { return size.str(); }), ", ") +
         "]";
}

SizeFormulas writeFormulas(ArrayRef<Size> sizes) {
  SizeFormulas formulas;
  Writer writer(&formulas);
  for (Size size : sizes) {
    writer.writeParts(size);
    formulas.values.push_back(writer.write(size));
  }
  return formulas;
}

std::optional<Size> readFormula(StringRef formula, ArrayRef<Size> parts, LeavesOf leavesOf) {
  Reader reader{formula, parts, leavesOf};
  Size size = reader.sum(0);
  return reader.malformed || !reader.text.empty() ? std::nullopt : std::optional(size);
}

} // namespace stairwell
