#include "compiler_core/frontends/foreign/DumpLog.h"

#include "compiler_core/support/errors/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <gmock/gmock.h>

namespace stairwell {
namespace {

using testing::ElementsAre;

DumpLog logOf(llvm::StringRef text) {
  llvm::SmallString<64> path;
  EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("dumps", "log", path));
  llvm::FileRemover remover(path);
  llvm::cantFail(writeFile(path, [&](llvm::raw_ostream &stream) { stream << text; }));
  EXPECT_TRUE(DumpLog::recognises(path));
  return llvm::cantFail(DumpLog::open(path));
}

/// Each stage as "pass scope", with "=" after one that changed nothing and "!" after a failure.
std::vector<std::string> summaryOf(const DumpLog &log) {
  std::vector<std::string> lines;
  for (const RecordedStage &stage : log.stages())
    lines.push_back(stage.pass + (stage.scope.empty() ? "" : " ") + stage.scope +
                    (stage.changed ? "" : " =") + (stage.failed ? " !" : ""));
  return lines;
}

TEST(DumpLog, NamesStagesByFlagInEveryStyleOfHeader) {
  std::string text;
  for (const char *header : {"*** IR Dump After Canonicalizer ***",
                             "// *** IR Dump After mlir::(anonymous namespace)::LoopFusionPass *** "
                             "('func' operation: @f)",
                             "// -----// IR Dump After CSE //----- //",
                             "50%// -----// IR Dump After SymbolDCE (symbol-dce) ('builtin.module' "
                             "operation) //----- //",
                             "// -----// IR Dump After Inliner Failed (inline) //----- //"})
    text += header + std::string("\r\nmodule {\r\n}\r\n");
  EXPECT_THAT(summaryOf(logOf(text)), ElementsAre("canonicalize", "loop-fusion func @f =", "cse =",
                                                  "symbol-dce =", "inline = !"));
}

TEST(DumpLog, PutsFunctionsInTheirModuleAndDropsStrayLines) {
  DumpLog log = logOf(R"(compiling...
// -----// IR Dump After A (a) //----- //
in.mlir:1:1: warning: unused {
#map = affine_map<(d0) -> (d0)>
module {
  func.func @f() {
    odd.apply #map
  }
progress: 10%
  func.func @g() {
    odd.old
  }
}
in.mlir:7:1: remark: look
func.func @g() {
^
// -----// IR Dump After B (b) //----- //
func.func @f() {
  odd.apply affine_map<(d0) -> (d0)>
}
// -----// IR Dump After B (b) //----- //
func.func @g() {
  odd.new
}
)");
  EXPECT_THAT(summaryOf(log), ElementsAre("a", "b func.func @f =", "b func.func @g"));
  EXPECT_EQ(log.text(0), log.text(1));
  EXPECT_EQ(log.text(2), R"(module {
  func.func @f() {
    odd.apply affine_map<(d0) -> (d0)>
  }
  func.func @g() {
    odd.new
  }
}
)");
}

TEST(DumpLog, TellsANestedModuleFromTheWholeProgram) {
  DumpLog log = logOf(R"(// -----// IR Dump After A (a) //----- //
module {
  odd.executable @e {
    builtin.module {
      func.func @kernel() {
      }
    }
  }
}
// -----// IR Dump After B (b) //----- //
module {
  llvm.func @kernel() {
  }
}
)");
  EXPECT_EQ(log.text(1), "module {\n  odd.executable @e {\n    module {\n      llvm.func @kernel() "
                         "{\n      }\n    }\n  }\n}\n");
}

TEST(DumpLog, ADumpBeforeAPassIsTheResultOfThePreviousOne) {
  DumpLog log = logOf("// -----// IR Dump Before A (a) //----- //\nmodule {\n  x.one\n}\n"
                      "// -----// IR Dump Before B (b) //----- //\nmodule {\n  x.two\n}\n");
  EXPECT_THAT(summaryOf(log), ElementsAre("", "a"));
  EXPECT_EQ(log.text(1), "module {\n  x.two\n}\n");
  EXPECT_EQ(log.unfinishedPass(), "b");
}

TEST(DumpLog, DumpsBeforeAndAfterGiveEachStateOnce) {
  std::string text;
  for (const char *title : {"Before A (a)", "After A (a)", "Before B (b)", "After B (b)"})
    text += "// -----// IR Dump " + std::string(title) + " //----- //\nmodule {\n}\n";
  EXPECT_THAT(summaryOf(logOf(text)), ElementsAre("", "a =", "b ="));
}

} // namespace
} // namespace stairwell
