#include "compiler_core/frontends/foreign/text/Locations.h"
#include "compiler_core/frontends/foreign/text/SketchModule.h"
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace stairwell {

namespace {

using testing::ElementsAre;

/// Each op as "name first-last regions (result types)".
std::vector<std::string> outlineOf(llvm::StringRef text) {
  std::vector<std::string> lines;
  for (const Sketch::Op &op : Sketch::of(text).ops)
    lines.push_back(llvm::formatv(
        "{0} {1}-{2} {3} ({4})", op.name, op.firstLine, op.lastLine, op.regions.size(),
        llvm::join(llvm::map_range(op.results, std::mem_fn(&Sketch::Value::type)), ", ")));
  return lines;
}

TEST(Sketch, FindsRegionsThatStartOnLinesOfTheirOwn) {
  EXPECT_THAT(outlineOf(R"(%0:2 = x.while(%i = %a, %j = %b) : i32, f32
cond {
  x.return %i : i32
} do {
  x.return
}
%1 = x.reduce(%0#1 init: %c) across dimensions = [1] : (f32, f32) -> tensor<4xf32>
 reducer(%p: f32, %q: f32)  {
  x.return %p : f32
}
return %1 : tensor<4xf32>)"),
              ElementsAre("x.while 0-5 2 (i32, f32)", "x.return 2-2 0 ()", "x.return 4-4 0 ()",
                          "x.reduce 6-9 1 (tensor<4xf32>)", "x.return 8-8 0 ()",
                          "return 10-10 0 ()"));
}

TEST(Sketch, TellsOtherBracesFromRegions) {
  EXPECT_THAT(outlineOf(R"(%0 = x.op {
  tile = 4, x.unit
} %a : !x.buffer<*>{%n}
x.dispatch @e::@f {
  ro %0[%c0 for %n] : !x.buffer<*>{%n},
  wo %1[%c0 for %n] : !x.buffer<*>{%n}
}
x.func @g() attributes {x.entry} { x.return })"),
              ElementsAre("x.op 0-2 0 (!x.buffer<*>)", "x.dispatch 3-6 0 ()", "x.func 7-7 1 ()",
                          "x.return 7-7 0 ()"));
}

TEST(Sketch, LeavesADoubtfulTypeUnknown) {
  EXPECT_THAT(outlineOf("%0 = x.cmp slt, %a, %b : i32\n%1 = x.addptr %p, %0 : !x.ptr<f32>, i32\n"
                        "%2 = x.cast %0 : i32 to i64\n%3 = memref.load %m[%2] : memref<4x?xf16>"),
              ElementsAre("x.cmp 0-0 0 ()", "x.addptr 1-1 0 ()", "x.cast 2-2 0 (i64)",
                          "memref.load 3-3 0 (f16)"));
}

TEST(Sketch, GoesOnAfterWhatItCannotRead) {
  EXPECT_THAT(outlineOf("x.func @f() {\n  %0 = x.cut(%a, [1\n  %1 = x.whole : i8\n  ?? ]\n}\n"
                        "x.func @g() {\n  x.end"),
              ElementsAre("x.func 0-4 1 ()", "x.cut 1-1 0 ()", "x.whole 2-3 0 (i8)",
                          "x.func 5-6 1 ()", "x.end 6-6 0 ()"));
}

TEST(Sketch, ConnectsAValueThatIsUsedBeforeItIsDefined) {
  const Sketch sketch = Sketch::of(R"(hw.module @m(in %clock : !seq.clock) {
  %r = seq.reg %next, %clock : i8
  %next:2 = x.split %r : i8, i8
  hw.output %next#1 : i8
})");
  const OwnedModule module = moduleOf(sketch);
  mlir::Block &body = module.get().front().getRegion(0).front();
  mlir::Operation *reg = &body.front(), *split = reg->getNextNode();
  EXPECT_EQ(reg->getOperand(0), split->getResult(0));
  EXPECT_EQ(reg->getOperand(1), body.getArgument(0));
  EXPECT_EQ(body.back().getOperand(0), split->getResult(1));
}

TEST(Sketch, ReadsAndRemovesLocations) {
  const llvm::StringRef text = R"(#loc1 = loc("a.py":3:4)
#loc2 = loc("kept")
x.func @f(%a: f32 loc(#loc1)) {
  x.op {where = #loc2} loc(fused<"why">["n"(callsite(#loc1 at "b.py":9:9)), "c.py":7:1 to :5])
} loc(#loc3)
#loc3 = loc(#loc3)
)";
  const Sketch sketch = Sketch::of(text);
  std::vector<std::string> places;
  for (const Sketch::Op &op : sketch.ops)
    for (const SourcePlace &place : LocationReader(sketch).placesOf(op))
      places.push_back(llvm::formatv("{0} {1}:{2}", place.name, place.file, place.line));
  EXPECT_THAT(places, ElementsAre("n a.py:3", " c.py:7"));
  std::vector<int32_t> lines;
  EXPECT_EQ(withoutLocations(text, sketch, &lines),
            "#loc2 = loc(\"kept\")\nx.func @f(%a: f32) {\n  x.op {where = #loc2}\n}\n");
  EXPECT_EQ(lines[3], 2);
}

TEST(Sketch, SurvivesAnyNesting) {
  std::string text;
  for (int depth = 0; depth < 20'000; ++depth)
    text += "x.op {\n";
  EXPECT_TRUE(moduleOf(Sketch::of(text)).get());
}

} // namespace

} // namespace stairwell
