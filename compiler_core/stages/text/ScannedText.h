#pragma once

#include "compiler_core/support/Lexer.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace stairwell {

/// IR text with its names resolved: values, blocks, aliases and symbols. It goes by punctuation
/// alone, so it serves unknown dialects and text that does not parse. The text must outlive it.
class ScannedText {
public:
  /// One occurrence of a name.
  struct Name {
    int32_t line;
    int32_t begin;
    int32_t end;
    /// The same for all occurrences that mean the same thing.
    int32_t entity;
  };

  ScannedText(llvm::StringRef text, Syntax syntax);

  int32_t lineCount() const { return lines.size(); }
  llvm::StringRef line(int32_t index) const { return lines[index]; }

  llvm::ArrayRef<Name> names() const { return allNames; }
  llvm::ArrayRef<Name> namesIn(int32_t line) const {
    return names().slice(firstNames[line], firstNames[line + 1] - firstNames[line]);
  }
  llvm::StringRef spelling(const Name &name) const {
    return lines[name.line].slice(name.begin, name.end);
  }

  int32_t entityCount() const { return definitions.size(); }
  const Name &definitionOf(const Name &name) const { return allNames[definitions[name.entity]]; }
  bool isDefinition(const Name &name) const { return &definitionOf(name) == &name; }
  /// Whether a printer chose the name, so that another spelling means nothing.
  bool isArbitrary(const Name &name) const { return lines[name.line][name.begin] != '@'; }

  /// The op or instruction that starts on a line; empty if none does.
  llvm::StringRef opName(int32_t line) const;

private:
  void findNames(int32_t line);
  bool definesByPosition(const Name &name) const;
  void resolveNames();

  Syntax syntax;
  std::vector<llvm::StringRef> lines;
  std::vector<Name> allNames;
  /// For each line and for the end, an index into `allNames`.
  std::vector<int32_t> firstNames;
  /// For each entity, an index into `allNames`.
  std::vector<int32_t> definitions;
};

/// The lines of a text, without their ends.
std::vector<llvm::StringRef> splitLines(llvm::StringRef text);

} // namespace stairwell
