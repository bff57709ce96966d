#pragma once

#include "compiler_core/records/Stage.pb.h"

#include <QColor>

#include <string_view>
#include <vector>

namespace stairwell {

enum class Style { Plain, Punctuation, Op, Value, Symbol, Type, Number, String, Comment };

struct Token {
  int begin, end;
  Style style;
};

/// Splits one line of MLIR, LLVM IR or assembly, leaving out blanks. No token of these languages
/// spans lines, so only the lines in sight need ever be looked at.
std::vector<Token> tokenize(std::string_view line, records::Stage::Kind kind);

QColor colorOf(Style style);

} // namespace stairwell
