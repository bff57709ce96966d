#include "compiler_core/frontends/foreign/dumps/DumpLog.h"

#include "compiler_core/support/errors/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <gmock/gmock.h>

namespace stairwell {
namespace {

using testing::ElementsAre;

struct DumpLog {
  /// Each stage as "pass scope", with "=" after one that changed nothing and "!" after a failure.
  std::vector<std::string> summary;
  std::vector<std::string> texts;
  std::string unfinishedPass;
};

DumpLog logOf(llvm::StringRef text) {
  llvm::SmallString<64> path;
  EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("dumps", "log", path));
  llvm::FileRemover remover(path);
  llvm::cantFail(writeFile(path, [&](llvm::raw_ostream &stream) { stream << text; }));
  EXPECT_TRUE(isDumpLog(path));
  DumpLog log;
  std::vector<records::Dump> dumps;
  auto earlier = [&](const records::Dump &dump) {
    return &dump == dumps.data() ? nullptr : &dump - 1;
  };
  auto add = [&](llvm::ArrayRef<records::StoredStage> stages) {
    for (const records::StoredStage &stored : stages) {
      const records::Stage &stage = stored.stage();
      log.summary.push_back(stage.pass() + (stage.scope().empty() ? "" : " ") + stage.scope() +
                            (stage.changed() ? "" : " =") +
                            (stored.dump().has_failed() ? " !" : ""));
      log.texts.push_back(llvm::cantFail(textOfDump(dumps.emplace_back(stored.dump()), earlier)));
    }
    return true;
  };
  log.unfinishedPass = llvm::cantFail(listDumpLog(path, add)).unfinishedPass;
  return log;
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
  EXPECT_THAT(logOf(text).summary, ElementsAre("canonicalize", "loop-fusion func @f =", "cse =",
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
  EXPECT_THAT(log.summary, ElementsAre("a", "b func.func @f =", "b func.func @g"));
  EXPECT_EQ(log.texts[0], log.texts[1]);
  EXPECT_EQ(log.texts[2], R"(module {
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
  EXPECT_EQ(log.texts[1],
            "module {\n  odd.executable @e {\n    module {\n      llvm.func @kernel() "
            "{\n      }\n    }\n  }\n}\n");
}

TEST(DumpLog, ADumpBeforeAPassIsTheResultOfThePreviousOne) {
  DumpLog log = logOf("// -----// IR Dump Before A (a) //----- //\nmodule {\n  x.one\n}\n"
                      "// -----// IR Dump Before B (b) //----- //\nmodule {\n  x.two\n}\n");
  EXPECT_THAT(log.summary, ElementsAre("", "a"));
  EXPECT_EQ(log.texts[1], "module {\n  x.two\n}\n");
  EXPECT_EQ(log.unfinishedPass, "b");
}

TEST(DumpLog, DumpsBeforeAndAfterGiveEachStateOnce) {
  std::string text;
  for (const char *title : {"Before A (a)", "After A (a)", "Before B (b)", "After B (b)"})
    text += "// -----// IR Dump " + std::string(title) + " //----- //\nmodule {\n}\n";
  EXPECT_THAT(logOf(text).summary, ElementsAre("", "a =", "b ="));
}

TEST(DumpLog, ColoursChangeNothing) {
  const DumpLog log = logOf("\x1b[1m// -----// IR Dump After A (a) //----- //\x1b[0m\n"
                            "\x1b[0;32mmodule\x1b[0m {\n  x.\x1b[31mone\x1b[m\n}\n");
  EXPECT_THAT(log.summary, ElementsAre("a"));
  EXPECT_EQ(log.texts[0], "module {\n  x.one\n}\n");
}

TEST(DumpLog, ADumpMayBeLargerThanWhatIsReadAtOnce) {
  std::string text;
  for (const char *op : {"x.one", "x.two", "x.two"})
    text += "// -----// IR Dump After A (a) //----- //\nmodule {\n  " +
            (op + (" " + std::string(9 << 20, 'w'))) + "\n}\n";
  const DumpLog log = logOf(text);
  EXPECT_THAT(log.summary, ElementsAre("a", "a", "a ="));
  EXPECT_TRUE(log.texts[1].starts_with("module {\n  x.two w") && log.texts[1].ends_with("w\n}\n"));
}

TEST(DumpLog, PutsLlvmFunctionsInTheirModule) {
  const DumpLog log = logOf(R"(*** IR Dump At Start ***
; ModuleID = 'm'

define void @f() {
  unreachable
}

define void @g() {
  unreachable
}
*** IR Dump After SROAPass on f omitted because no change ***
*** IR Pass PassManager<Function> on f ignored ***
; *** IR Dump After SimplifyCFGPass on g ***
define void @g() {
  ret void
}
# *** IR Dump After Greedy Register Allocator (greedy) ***:
# Machine code for function f: NoPHIs
bb.0:
# End machine code for function f.
)");
  EXPECT_THAT(log.summary,
              ElementsAre("", "sroa define @f =", "simplify-cfg define @g", "greedy define @f"));
  EXPECT_EQ(log.texts[3], R"(; ModuleID = 'm'

# Machine code for function f: NoPHIs
bb.0:
# End machine code for function f.

define void @g() {
  ret void
}
)");
}

} // namespace
} // namespace stairwell
