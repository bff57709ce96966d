#include "tests/unit/backend/CompiledText.h"

#include <malloc.h>

using namespace stairwell;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

TEST(EntryPoint, GivesEachOutputItsOwnCopy) {
  CompiledText compiled(R"(
    func.func @f(%x: memref<2xf32>) -> (memref<2xf32>, memref<2xf32>, memref<1x2xf32>, memref<2xf32>) {
      %c = "krnl.global"() {name = "c", value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> memref<2xf32>
      %own = memref.alloc() : memref<2xf32>
      %bytes = arith.constant 8 : i64
      "krnl.memcpy"(%own, %x, %bytes) : (memref<2xf32>, memref<2xf32>, i64) -> ()
      %row = krnl.view %own : memref<2xf32> to memref<1x2xf32>
      return %x, %c, %row, %own : memref<2xf32>, memref<2xf32>, memref<1x2xf32>, memref<2xf32>
    })");
  auto outputs = compiled.run({floats({2}, {1, 2})});
  EXPECT_THAT(valuesOf(outputs[1]), ElementsAre(5, 6));
  for (int position : {0, 2, 3})
    EXPECT_THAT(valuesOf(outputs[position]), ElementsAre(1, 2));
  EXPECT_THAT(outputs[2].shape(), ElementsAre(1, 2));
}

TEST(EntryPoint, ChecksItsInputs) {
  CompiledText compiled(R"(
    func.func @f(%x: memref<?x2xf32> {onnx.name = "x", onnx.dim_params = "0:batch"},
                 %y: memref<?xi8> {onnx.name = "y", onnx.dim_params = "0:batch", krnl.unsigned}) {
      return
    })");
  auto x = floats({1, 2}, {1, 2});
  auto y = tensorOf<uint8_t>(records::UINT8, {1}, {7});
  EXPECT_EQ(compiled.failure({x, y}), "");
  EXPECT_THAT(compiled.failure({x}), HasSubstr("takes 2 inputs"));
  EXPECT_THAT(compiled.failure({x, floats({1}, {1})}), HasSubstr("'y' must be uint8"));
  EXPECT_THAT(compiled.failure({floats({2}, {1, 2}), y}), HasSubstr("another rank"));
  EXPECT_THAT(compiled.failure({floats({1, 1}, {1}), y}), HasSubstr("differs in axis 1"));
  EXPECT_THAT(compiled.failure({floats({2, 2}, {1, 2, 3, 4}), y}),
              HasSubstr("size 'batch' differs"));
}

TEST(EntryPoint, OutputsWrittenArgumentsAndLeavesInputsAlone) {
  CompiledText compiled(R"(
    func.func @exp(%x: memref<f64>, %total: memref<f64>) {
      func.call @add(%x, %total) : (memref<f64>, memref<f64>) -> ()
      return
    }
    func.func private @add(%x: memref<f64>, %total: memref<f64>) {
      %a = memref.load %x[] : memref<f64>
      %b = memref.load %total[] : memref<f64>
      %e = math.exp %a : f64
      %c = arith.addf %e, %b : f64
      memref.store %c, %total[] : memref<f64>
      return
    })");
  std::vector inputs{tensorOf<double>(records::FLOAT64, {}, {0}),
                     tensorOf<double>(records::FLOAT64, {}, {10})};
  for (int repeat = 0; repeat < 2; ++repeat) {
    auto outputs = compiled.run(inputs);
    ASSERT_EQ(outputs.size(), 1U);
    EXPECT_THAT(valuesOf<double>(outputs[0]), ElementsAre(11));
  }
}

TEST(EntryPoint, PassesAPoolOfDynamicSize) {
  CompiledText compiled(R"(
    func.func @bytes(%x: memref<?xf32>) -> index attributes {krnl.sizes_pool} {
      %c0 = arith.constant 0 : index
      %n = memref.dim %x, %c0 : memref<?xf32>
      %bytes = affine.apply affine_map<()[n] -> (64 + 4 * n)>()[%n]
      return %bytes : index
    }
    func.func @f(%x: memref<?xf32>, %pool: memref<?xi8> {krnl.pool}) -> memref<?xf32>
        attributes {krnl.pool_size = @bytes} {
      %c0 = arith.constant 0 : index
      %offset = arith.constant 64 : i64
      %n = memref.dim %x, %c0 : memref<?xf32>
      %kept = "krnl.getref"(%pool, %offset, %n) : (memref<?xi8>, i64, index) -> memref<?xf32>
      %y = memref.alloc(%n) : memref<?xf32>
      func.call @square(%x, %kept) : (memref<?xf32>, memref<?xf32>) -> ()
      func.call @square(%kept, %y) : (memref<?xf32>, memref<?xf32>) -> ()
      return %y : memref<?xf32>
    }
    func.func private @square(%x: memref<?xf32> {krnl.access = "read"},
                              %y: memref<?xf32> {krnl.access = "write"}) attributes {krnl.kernel} {
      %c0 = arith.constant 0 : index
      %n = memref.dim %x, %c0 : memref<?xf32>
      affine.for %i = 0 to %n {
        %v = affine.load %x[%i] : memref<?xf32>
        %w = arith.mulf %v, %v : f32
        affine.store %w, %y[%i] : memref<?xf32>
      }
      return
    })");
  for (int64_t size : {2, 100'000, 0, 3})
    EXPECT_EQ(valuesOf(compiled.run({floats({size}, std::vector<float>(size, 3))})[0]),
              std::vector<float>(size, 81));
}

TEST(EntryPoint, EndsAFailedRunWithItsMessageAndLeaksNothing) {
  CompiledText compiled(R"(
    func.func @f(%n: index, %limit: index) -> memref<?x?xf32> {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c9 = arith.constant 9 : index
      scf.for %i = %c0 to %c9 step %c1 {
        %scratch = memref.alloc() : memref<1000xf32>
        %ok = arith.cmpi slt, %i, %limit : index
        krnl.require %ok, "Gather_3: 100% out of range"
        memref.dealloc %scratch : memref<1000xf32>
      }
      %y = memref.alloc(%n, %n) : memref<?x?xf32>
      return %y : memref<?x?xf32>
    })");
  EXPECT_EQ(compiled.failure({integer(1), integer(5)}), "Gather_3: 100% out of range");
  size_t before = mallinfo2().uordblks;
  for (int repeat = 0; repeat < 1000; ++repeat)
    compiled.failure({integer(1), integer(5)});
  EXPECT_LT(mallinfo2().uordblks, before + 400'000);
  EXPECT_THAT(compiled.failure({integer(int64_t(1) << 32), integer(9)}),
              HasSubstr("not enough memory"));
  EXPECT_EQ(compiled.failure({integer(2), integer(9)}), "");
}

uintptr_t caller = 0;
void noteCaller() { caller = reinterpret_cast<uintptr_t>(__builtin_return_address(0)); }

TEST(Executable, BindsDeclaredFunctionsAndNamesItsOwn) {
  CompiledText text(R"(
    func.func private @note()
    func.func @model() {
      call @note() : () -> ()
      return
    })");
  EXPECT_THAT(llvm::toString(Executable::compile(text.lowered()).takeError()), HasSubstr("note"));
  auto executable = CompiledText::orThrow(
      Executable::compile(text.lowered(), {{"note", reinterpret_cast<void *>(noteCaller)}}));
  CompiledText::orThrow(executable->run({}));
  EXPECT_EQ(executable->functionAt(caller), "model");
  EXPECT_EQ(executable->functionAt(0), "");
}

} // namespace
