#include "compiler_core/backend/llvm/MachineCode.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/SourceMgr.h"

#include <gtest/gtest.h>

using namespace llvm;
using namespace stairwell;

namespace {

/// Long enough to be a part of its own.
std::string functionThatTakes(const std::string &name, const std::string &other) {
  std::string text = "define internal ptr @" + name + "(ptr %out) {\n";
  for (int count = 0; count < 2000; ++count)
    text += "store volatile i32 1, ptr %out\n";
  return text + "ret ptr @" + other + "\n}\n";
}

TEST(MachineCode, PartsMayLieFarApart) {
  LLVMContext context;
  SMDiagnostic fault;
  const auto module = parseAssemblyString(
      functionThatTakes("first", "second") + functionThatTakes("second", "first"), fault, context);
  ASSERT_TRUE(module) << fault.getMessage().str();
  const krnl::Target target = cantFail(krnl::Target::create("", ""));
  module->setTargetTriple(Triple(target.triple));
  ObjectFiles parts = cantFail(compileInParts(*module, target));
  if (parts.size() < 2)
    GTEST_SKIP() << "one core makes one part";

  const auto jit =
      cantFail(orc::LLJITBuilder().setPlatformSetUp(orc::setUpInactivePlatform).create());
  const orc::ExecutorAddr far(4096);
  cantFail(jit->getMainJITDylib().define(
      orc::absoluteSymbols({{jit->mangleAndIntern("first"), {far, JITSymbolFlags::Exported}}})));
  cantFail(jit->addObjectFile(std::move(parts.front())));
  Expected<orc::ExecutorAddr> second = jit->lookup("second");
  ASSERT_TRUE(bool(second)) << toString(second.takeError());
  int32_t out = 0;
  EXPECT_EQ(second->toPtr<uint64_t(int32_t *)>()(&out), far.getValue());
}

} // namespace
