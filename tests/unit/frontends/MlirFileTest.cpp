#include "compiler_core/frontends/mlir/MlirFile.h"

#include "compiler_core/session/Registry.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

namespace stairwell {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

MlirFile fileOf(llvm::StringRef text) {
  return llvm::cantFail(MlirFile::fromContents(text, "in.mlir"));
}

/// "line:column message" of the first diagnostic.
std::string firstError(llvm::StringRef text, size_t part = 0) {
  mlir::DialectRegistry registry;
  allDialects().appendTo(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  std::string first;
  mlir::ScopedDiagnosticHandler handler(&context, [&](mlir::Diagnostic &diagnostic) {
    auto place = diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>();
    if (first.empty())
      first = llvm::formatv("{0}:{1} {2}", place.getLine(), place.getColumn(), diagnostic.str());
  });
  bool parsed = static_cast<bool>(fileOf(text).parse(context, part));
  EXPECT_EQ(parsed, first.empty());
  return first;
}

TEST(MlirFile, ListsThePartsThatHoldCodeAndTheirFunctions) {
  MlirFile file = fileOf("\xEF\xBB\xBF// only a comment\r\n// -----\r\n"
                         "func.func private @inner() { return }\r\n"
                         "func.func private @declared() attributes {a}\r\n"
                         "func.func @first() { return }\r\n// -----\r\n"
                         "// func @commented() {}\r\nfunc @\"se cond\"() { return }");
  ASSERT_EQ(file.parts().size(), 2U);
  EXPECT_THAT(file.parts()[0].functions, ElementsAre("first", "inner"));
  EXPECT_EQ(llvm::cantFail(file.partOf("se cond")), 1U);
  EXPECT_EQ(toString(file.partOf("third").takeError()),
            "in.mlir: there is no function 'third'; the functions are: first, inner, se cond");
}

TEST(MlirFile, ErrorsAreAtTheirPlaceInTheFileAsItWasWritten) {
  EXPECT_THAT(firstError("module {}\n// -----\nfunc @f(%a: f32) {\n  %0 = addf %a, %b : f32\n}", 1),
              StartsWith("4:17 use of undeclared SSA value"));
  EXPECT_THAT(firstError("\n\"a.b\"() {x = " + std::string(100000, '[')),
              StartsWith("2:513 brackets are nested deeper"));
  EXPECT_EQ(firstError("\"unknown.op\"() : () -> ()"), "");
}

TEST(MlirFile, OffersTheRunLineAsAPipeline) {
  auto pipelineOf = [](std::string line) { return fileOf(line + "\nmodule {}").runLinePipeline(); };
  EXPECT_EQ(pipelineOf("// RUN: x-opt %s -cse -split-input-file \\\n"
                       "// RUN: --canonicalize=\"top-down=false\" | FileCheck %s --inline"),
            "cse,canonicalize{top-down=false}");
  EXPECT_EQ(
      pipelineOf("// RUN: x-opt -pass-pipeline='builtin.module(func.func(cse))' %s | x-opt -sccp"),
      "func.func(cse),sccp");
  EXPECT_EQ(pipelineOf("// no such line"), "");
}

} // namespace
} // namespace stairwell
