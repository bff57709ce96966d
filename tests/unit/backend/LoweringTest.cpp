#include "compiler_core/backend/llvm/LlvmProgram.h"
#include "compiler_core/backend/runtime/NarrowFloats.h"
#include "tests/unit/backend/CompiledText.h"

#include "llvm/ADT/APFloat.h"

#include <bit>
#include <cmath>

using namespace stairwell;
using testing::ElementsAre;
using testing::FloatEq;
using testing::HasSubstr;
using testing::Not;

namespace {

TEST(Lowering, ComputesWithVectors) {
  CompiledText compiled(R"(
    func.func @f(%x: memref<?xf32>) -> (memref<4xf32>, f32) {
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0.0 : f32
      %ones = arith.constant dense<1.0> : vector<4xf32>
      %backwards = arith.constant dense<[2, 1, 0, 99]> : vector<4xi32>
      %n = memref.dim %x, %c0 : memref<?xf32>
      %mask = vector.create_mask %n : vector<4xi1>
      %a = vector.maskedload %x[%c0], %mask, %ones : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %b = vector.gather %x[%c0][%backwards], %mask, %ones
          : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      %c = vector.transfer_read %x[%c0], %zero : memref<?xf32>, vector<4xf32>
      %d = vector.fma %a, %b, %c : vector<4xf32>
      %y = memref.alloc() : memref<4xf32>
      vector.store %d, %y[%c0] : memref<4xf32>, vector<4xf32>
      %outer = vector.outerproduct %a, %c : vector<4xf32>, vector<4xf32>
      %sum = vector.multi_reduction <add>, %outer, %zero [0, 1] : vector<4x4xf32> to f32
      return %y, %sum : memref<4xf32>, f32
    })");
  auto outputs = compiled.run({floats({3}, {2, 3, 5})});
  EXPECT_THAT(valuesOf(outputs[0]), ElementsAre(12, 12, 15, 1));
  EXPECT_THAT(valuesOf(outputs[1]), ElementsAre(110));
}

TEST(Lowering, KeepsMathAccurateNearZero) {
  CompiledText compiled(R"(
    func.func @f(%x: f32, %n: i32) -> (f32, f32, f32, f32, f32, i32) {
      %a = math.expm1 %x : f32
      %b = math.log1p %x : f32
      %lanes = vector.broadcast %x : f32 to vector<2xf32>
      %errors = math.erf %lanes : vector<2xf32>
      %c = vector.extract %errors[1] : f32 from vector<2xf32>
      %d = math.tanh %x : f32
      %e = math.fpowi %x, %n : f32, i32
      %f = math.ipowi %n, %n : i32
      return %a, %b, %c, %d, %e, %f : f32, f32, f32, f32, f32, i32
    })");
  float x = 1e-10F;
  auto outputs = compiled.run({floats({}, {x}), tensorOf<int32_t>(records::INT32, {}, {3})});
  for (auto [output, expected] : llvm::zip(outputs, std::array{x, x, std::erf(x), x, x * x * x}))
    EXPECT_THAT(valuesOf(output), ElementsAre(FloatEq(expected)));
  EXPECT_THAT(valuesOf<int32_t>(outputs[5]), ElementsAre(27));
}

TEST(Lowering, RunsStridedViewsAndLinalg) {
  CompiledText compiled(R"(
    func.func @f(%x: memref<2x2xf32>) -> memref<2xf32, strided<[2], offset: 1>> {
      %zero = arith.constant 0.0 : f32
      %y = memref.alloc() : memref<2x2xf32>
      linalg.fill ins(%zero : f32) outs(%y : memref<2x2xf32>)
      linalg.matmul ins(%x, %x : memref<2x2xf32>, memref<2x2xf32>) outs(%y : memref<2x2xf32>)
      %column = memref.subview %y[0, 1] [2, 1] [1, 1] : memref<2x2xf32> to memref<2xf32, strided<[2], offset: 1>>
      return %column : memref<2xf32, strided<[2], offset: 1>>
    })");
  EXPECT_THAT(valuesOf(compiled.run({floats({2, 2}, {1, 2, 3, 4})})[0]), ElementsAre(10, 22));
}

TEST(Lowering, KeepsScratchInALongLoopOffTheStack) {
  CompiledText compiled(R"(
    func.func @f(%at: index) -> index {
      %last = affine.for %i = 0 to 100000 iter_args(%kept = %at) -> index {
        %scratch = memref.alloca() : memref<1000xindex>
        memref.store %i, %scratch[%at] : memref<1000xindex>
        %first = affine.load %scratch[0] : memref<1000xindex>
        affine.yield %first : index
      }
      return %last : index
    })");
  EXPECT_THAT(valuesOf<int64_t>(compiled.run({integer(0)})[0]), ElementsAre(99999));
}

uint16_t roundedByLlvm(double value, const llvm::fltSemantics &format) {
  llvm::APFloat number(value);
  bool inexact = false;
  number.convert(format, llvm::APFloat::rmNearestTiesToEven, &inexact);
  return number.bitcastToAPInt().getZExtValue();
}

TEST(NarrowFloats, RoundAsLlvmDoesAtEveryTie) {
  for (const llvm::fltSemantics *format : {&llvm::APFloat::IEEEhalf(), &llvm::APFloat::BFloat()}) {
    bool half = format == &llvm::APFloat::IEEEhalf();
    auto valueOf = [&](int bits) {
      return llvm::APFloat(*format, llvm::APInt(16, bits)).convertToDouble();
    };
    for (int bits = 1; std::isfinite(valueOf(bits)); ++bits) {
      double exact = valueOf(bits), step = exact - valueOf(bits - 1);
      if (half)
        ASSERT_EQ(stairwellHalfToFloat(std::bit_cast<_Float16>(uint16_t(bits))), exact);
      for (double tie : {exact - step / 2, -exact - step / 2})
        for (double value :
             {tie, std::nextafter(tie, 0), std::nextafter(tie, 2 * tie), tie * 1e9, tie / 1e9})
          ASSERT_EQ(half ? std::bit_cast<uint16_t>(stairwellDoubleToHalf(value))
                         : std::bit_cast<uint16_t>(stairwellDoubleToBfloat(value)),
                    roundedByLlvm(value, *format))
              << value;
    }
  }
}

TEST(NarrowFloats, WorkOnAnyCpu) {
  for (std::string cpu : {"generic", "native"}) {
    CompiledText compiled("module attributes {krnl.cpu = \"" + cpu + R"("} {
      func.func @f(%x: f32) -> (bf16, f16) {
        %a = arith.truncf %x : f32 to bf16
        %b = arith.truncf %x : f32 to f16
        %c = arith.addf %a, %a : bf16
        %d = arith.addf %b, %b : f16
        return %c, %d : bf16, f16
      }})");
    for (float x : {1.5F, -0x1p-20F, 0x1p-130F, INFINITY}) {
      auto outputs = compiled.run({floats({}, {x})});
      EXPECT_EQ(valuesOf<uint16_t>(outputs[0])[0], roundedByLlvm(2 * x, llvm::APFloat::BFloat()));
      EXPECT_EQ(valuesOf<uint16_t>(outputs[1])[0], roundedByLlvm(2 * x, llvm::APFloat::IEEEhalf()));
    }
  }
}

/// Adds a large constant to its input, in each of `count` loops.
std::string chainOfLoops(int count) {
  std::string text = R"(module attributes {krnl.threads = 2} {
    func.func @f(%x: memref<100xf32>) {
      %w = "krnl.global"() {name = "w", value = dense<0.125> : tensor<100xf32>} : () -> memref<100xf32>)";
  for (int loop = 0; loop < count; ++loop)
    text += R"(
      affine.parallel (%i) = (0) to (100) {
        %a = affine.load %x[%i] : memref<100xf32>
        %b = affine.load %w[%i] : memref<100xf32>
        %c = arith.addf %a, %b : f32
        affine.store %c, %x[%i] : memref<100xf32>
      })";
  return text + "return }}";
}

TEST(Lowering, CompilesALongModelInParts) {
  CompiledText compiled(chainOfLoops(120));
  EXPECT_EQ(valuesOf(compiled.run({floats({100}, std::vector<float>(100, 1))})[0]),
            std::vector<float>(100, 16));
}

TEST(Listings, LeadBackToOpsAndHoldNoWeights) {
  CompiledText compiled(chainOfLoops(1));
  std::vector<mlir::Operation *> ops;
  compiled.lowered()->walk<mlir::WalkOrder::PreOrder>(
      [&](mlir::Operation *op) { ops.push_back(op); });
  auto originOf = [&](const Listing &listing, std::initializer_list<llvm::StringRef> spellings) {
    EXPECT_EQ(llvm::count(listing.text, '\n'), std::ssize(listing.origins));
    llvm::SmallVector<llvm::StringRef> lines(llvm::split(listing.text, '\n'));
    for (auto [line, origin] : llvm::zip(lines, listing.origins))
      if (llvm::any_of(spellings, [&](llvm::StringRef word) { return line.contains(word); }))
        return ops.at(origin)->getName().getStringRef().str();
    return listing.text;
  };

  LlvmProgram program = CompiledText::orThrow(
      LlvmProgram::translate(compiled.lowered(), LlvmProgram::Origins::Tracked));
  EXPECT_EQ(originOf(program.ir(), {"fadd"}), "llvm.fadd");
  EXPECT_EQ(originOf(program.ir(), {"define"}), "llvm.func");
  EXPECT_THAT(program.ir().text, HasSubstr("@global.w = external constant"));
  EXPECT_THAT(program.ir().text, Not(HasSubstr("!dbg")));
  program.optimize();
  EXPECT_EQ(originOf(program.ir(), {"fadd"}), "llvm.fadd");
  Listing assembly = CompiledText::orThrow(program.assembly());
  EXPECT_EQ(originOf(assembly, {"addss", "fadd"}), "llvm.fadd");
  EXPECT_THAT(assembly.text, Not(HasSubstr(".loc\t")));
}

} // namespace
