#include "tests/unit/backend/CompiledText.h"

#include "llvm/Support/FormatVariadic.h"

using namespace stairwell;

namespace {

constexpr int64_t rows = 11, columns = 13;

struct ScheduleCase {
  std::string schedule;
  std::string loops;
  bool carriesValues = true;
};

const ScheduleCase schedules[] = {
    {"", "%i, %j"},
    {"krnl.permute(%i, %j) [1, 0] : !L, !L", "%i, %j"},
    {"%a:2 = krnl.block %i 4 : !B  %b:2 = krnl.block %j 5 : !B"
     "  krnl.permute(%a#0, %a#1, %b#0, %b#1) [0, 2, 1, 3] : !L, !L, !L, !L",
     "%a#0, %a#1, %b#0, %b#1"},
    {"%a:2 = krnl.block %j 7 : !B  %b:2 = krnl.block %a#1 3 : !B  krnl.unroll %b#1 : !L",
     "%a#0, %i, %b#0, %b#1"},
    {"%a:2 = krnl.block %j 2 : !B  %b:2 = krnl.block %a#0 4 : !B  krnl.unroll %b#1 : !L",
     "%b#0, %b#1, %i, %a#1"},
    {"%a:2 = krnl.block %i 100 : !B  krnl.unroll %j, 4 : !L", "%a#0, %a#1, %j"},
    {"%a:2 = krnl.block %i 4 : !B  krnl.unroll %a#0, 2 : !L  krnl.unroll %a#1 : !L",
     "%a#0, %j, %a#1"},
    {"krnl.parallel(%i, %j) : !L, !L", "%i, %j", false},
    {"%a:2 = krnl.block %i 3 : !B  krnl.parallel(%a#1, %j) : !L, !L", "%a#0, %a#1, %j", false},
};

/// Adds 100 i + j + 1 to each cell from [1, 2] to the bounds, and sums the same.
std::string program(const ScheduleCase &test, const std::string &rowEnd,
                    const std::string &columnEnd) {
  bool sums = test.carriesValues;
  return "!L = !krnl.loop\n!B = (!L) -> (!L, !L)\nmodule attributes {krnl.threads = 3} {" +
         llvm::formatv(R"(
    func.func @f(%cells: memref<11x13xi64>, %m: index, %n: index) -> (memref<11x13xi64>, i64) {{
      %sum0 = arith.constant 0 : i64
      %i, %j = krnl.define_loops 2
      {0}
      {1} krnl.iterate({2}) with (%i -> %r = 1 to {3}, %j -> %c = 2 to {4}) {5} {{
        %index = affine.apply affine_map<()[r, c] -> (100 * r + c + 1)>()[%r, %c]
        %mark = arith.index_cast %index : index to i64
        %old = affine.load %cells[%r, %c] : memref<11x13xi64>
        %new = arith.addi %old, %mark : i64
        affine.store %new, %cells[%r, %c] : memref<11x13xi64>
        {6}
      }
      return %cells, {7} : memref<11x13xi64>, i64
    }})",
                       test.schedule, sums ? "%sum =" : "", test.loops, rowEnd, columnEnd,
                       sums ? "iter_args(%partial = %sum0) -> (i64)" : "",
                       sums ? "%next = arith.addi %partial, %mark : i64  krnl.yield %next : i64"
                            : "",
                       sums ? "%sum" : "%sum0")
             .str();
}

void expectEachCellOnce(CompiledText &compiled, const ScheduleCase &test, int64_t rowEnd,
                        int64_t columnEnd) {
  std::vector<int64_t> expected(rows * columns);
  auto outputs = compiled.run(
      {tensorOf(records::INT64, {rows, columns}, expected), integer(rowEnd), integer(columnEnd)});
  int64_t sum = 0;
  for (int64_t row = 1; row < rowEnd; ++row)
    for (int64_t column = 2; column < columnEnd; ++column)
      sum += expected[row * columns + column] = 100 * row + column + 1;
  EXPECT_EQ(valuesOf<int64_t>(outputs[0]), expected) << rowEnd << " x " << columnEnd;
  EXPECT_EQ(valuesOf<int64_t>(outputs[1])[0], test.carriesValues ? sum : 0);
}

TEST(Schedules, VisitEachPointOnceWithConstantBounds) {
  for (const ScheduleCase &test : schedules) {
    SCOPED_TRACE(test.schedule);
    CompiledText compiled(program(test, "11", "13"));
    expectEachCellOnce(compiled, test, rows, columns);
  }
}

TEST(Schedules, VisitEachPointOnceWithAnyRunTimeBounds) {
  for (const ScheduleCase &test : schedules) {
    SCOPED_TRACE(test.schedule);
    CompiledText compiled(program(test, "%m", "%n"));
    for (int64_t rowEnd = 0; rowEnd <= rows; ++rowEnd)
      for (int64_t columnEnd = 0; columnEnd <= columns; ++columnEnd)
        expectEachCellOnce(compiled, test, rowEnd, columnEnd);
  }
}

TEST(Schedules, TakeBoundsAndIndicesFromData) {
  CompiledText compiled(R"(
    func.func @f(%ends: memref<3xindex>, %x: memref<?xf32>) -> memref<3xf32> {
      %sums = memref.alloc() : memref<3xf32>
      %zero = arith.constant 0.0 : f32
      %i, %j = krnl.define_loops 2
      %t:2 = krnl.block %j 2 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
      krnl.unroll %t#1 : !krnl.loop
      krnl.iterate(%i) with (%i -> %row = 0 to 3) {
        %end = affine.load %ends[%row] : memref<3xindex>
        %sum = krnl.iterate(%t#0, %t#1) with (%j -> %k = %row to %end) iter_args(%s = %zero) -> (f32) {
          %v = affine.load %x[symbol(%k) * symbol(%row)] : memref<?xf32>
          %next = arith.addf %s, %v : f32
          krnl.yield %next : f32
        }
        affine.store %sum, %sums[%row] : memref<3xf32>
      }
      return %sums : memref<3xf32>
    })");
  auto outputs = compiled.run({tensorOf<int64_t>(records::INT64, {3}, {3, 0, 5}),
                               floats({9}, {1, 2, 4, 8, 16, 32, 64, 128, 256})});
  EXPECT_THAT(valuesOf(outputs[0]), testing::ElementsAre(3, 0, 16 + 64 + 256));
}

} // namespace
