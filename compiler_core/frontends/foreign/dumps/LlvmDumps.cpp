#include "compiler_core/frontends/foreign/dumps/LlvmDumps.h"

#include "compiler_core/support/Lexer.h"
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace stairwell {

namespace {

constexpr StringLiteral machineHead = "# Machine code for function ";

/// A function, or with no name what stands between two.
struct Piece {
  StringRef name;
  std::string text;
};

StringRef functionStartedBy(StringRef line) {
  if (line.consume_front(machineHead))
    return line.split(':').first;
  if (!line.starts_with("define "))
    return {};
  return StringRef(Lexer(line.substr(line.find('@')), Syntax::LlvmIr).next().text)
      .substr(1)
      .trim('"');
}

std::vector<Piece> piecesOf(StringRef dump) {
  std::vector<Piece> pieces(1);
  for (StringRef line : split(dump.trim("\r\n"), '\n')) {
    line = line.rtrim('\r');
    if (line.starts_with("*** IR "))
      continue;
    if (line.starts_with("; Function Attrs:") || line.starts_with("define ") ||
        line.starts_with(machineHead)) {
      if (!StringRef(pieces.back().text).starts_with("; Function Attrs:") ||
          StringRef(pieces.back().text).count('\n') > 1)
        pieces.emplace_back();
      pieces.back().name = functionStartedBy(line);
    }
    pieces.back().text.append(line).push_back('\n');
    if (line == "}" || line.starts_with("# End machine code"))
      pieces.emplace_back();
  }
  return pieces;
}

bool isModule(StringRef dump) { return dump.ltrim().starts_with("; ModuleID"); }

} // namespace

void LlvmDumps::list(const HeadedDump &dump, std::vector<records::StoredStage> &stages) {
  const DumpHeader &header = dump.header;
  records::StoredStage stored;
  records::Stage &stage = *stored.mutable_stage();
  auto note = [&](StringRef name, StringRef text) {
    const uint64_t hash = xxh3_64bits(text);
    stage.set_changed(std::exchange(hashes[name], hash) != hash || stage.changed());
  };
  std::string scope = header.scope, rest;
  SmallVector<StringRef> functions;
  for (const Piece &piece : header.isOmitted ? std::vector<Piece>() : piecesOf(dump.text)) {
    if (piece.name.empty()) {
      rest += piece.text;
    } else {
      note(piece.name, piece.text);
      functions.push_back(piece.name);
    }
  }
  if (!functions.empty() || isModule(dump.text)) {
    last = dump.place;
    last.set_form(records::Dump::LLVM);
    if (isModule(dump.text))
      note("", rest);
    else
      last.set_key(join(functions, " "));
    if (scope.empty() && functions.size() == 1 && !isModule(dump.text))
      scope = ("define @" + functions.front()).str();
  }
  *stored.mutable_dump() = last;
  // The dump of a loop, or a diff, has only some blocks, so it is shown by itself.
  if (functions.empty() && !isModule(dump.text) && !StringRef(rest).trim().empty()) {
    note(scope, rest);
    if (stage.changed()) {
      *stored.mutable_dump() = dump.place;
      stored.mutable_dump()->set_form(records::Dump::ALONE);
    }
  }
  if (stored.dump().file().empty())
    return;

  const std::optional<DumpHeader> cause = std::exchange(previous, header);
  if (header.before && cause && !cause->before && !stage.changed())
    return;
  const DumpHeader *own = !header.before ? &header : cause && cause->before ? &*cause : nullptr;
  stage.set_pass(own ? own->pass : cause ? "before-" + header.pass : "");
  stage.set_scope(header.before && own ? own->scope : scope);
  stage.set_kind(records::Stage::LLVM_IR);
  stages.push_back(std::move(stored));
}

std::string assembleLlvm(ArrayRef<std::string> dumps) {
  std::vector<Piece> program;
  DenseMap<StringRef, size_t> positions;
  for (const std::string &dump : dumps) {
    for (Piece &piece : piecesOf(dump)) {
      if (piece.name.empty() && !isModule(dump))
        continue;
      if (auto known = positions.find(piece.name); known != positions.end()) {
        program[known->second] = std::move(piece);
        continue;
      }
      if (!program.empty() && !isModule(dump))
        program.push_back({.text = "\n"});
      if (!piece.name.empty())
        positions[piece.name] = program.size();
      program.push_back(std::move(piece));
    }
  }
  return join(map_range(program, std::mem_fn(&Piece::text)), "");
}

} // namespace stairwell
