#include "compiler_core/queries/graph/GraphPicture.h"
#include "compiler_core/queries/graph/OpDetails.h"
#include "tests/unit/queries/DrawnGraph.h"

namespace stairwell {
namespace {

using Node = records::Graph::Node;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

constexpr const char *tensors = R"(
func.func @main_graph(%x: tensor<?x4xf32> {onnx.name = "x", onnx.dim_params = "0:batch"})
    -> (tensor<?x2xf32> {onnx.name = "y"}) {
  %w = "onnx.Constant"() {value = dense<[[1.0, 2.0], [3.0, 4.0], [0.0, 0.0], [-2.0, 0.0]]> : tensor<4x2xf32>} : () -> tensor<4x2xf32>
  %two = "onnx.Constant"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "onnx.MatMul"(%x, %w) : (tensor<?x4xf32>, tensor<4x2xf32>) -> tensor<?x2xf32> loc("product")
  %1 = "onnx.Mul"(%0, %two) : (tensor<?x2xf32>, tensor<f32>) -> tensor<?x2xf32> loc("twice")
  %2 = "onnx.Add"(%0, %1) : (tensor<?x2xf32>, tensor<?x2xf32>) -> tensor<?x2xf32> loc("sum")
  return %2 : tensor<?x2xf32>
})";

TEST(Dataflow, TensorEdgesHaveNamedSizesAndWeightsAreRows) {
  records::Graph graph = drawn(tensors);
  EXPECT_THAT(edgesOf(graph),
              UnorderedElementsAre("x -[batch×4]-> product", "product -[batch×2]-> twice",
                                   "product -[batch×2]-> sum", "twice -[batch×2]-> sum",
                                   "sum -[batch×2]-> y"));
  EXPECT_THAT(rowsOf(nodeCalled(graph, "product")), ElementsAre("⟨4×2⟩"));
  EXPECT_THAT(rowsOf(nodeCalled(graph, "twice")), ElementsAre("2"));
  EXPECT_EQ(nodeCalled(graph, "product").category(), Node::CONTRACTION);
  EXPECT_EQ(nodeCalled(graph, "product").op(), 4);
}

TEST(Dataflow, MarksWhatThePassMade) {
  std::vector<bool> altered(8);
  altered[5] = true;
  records::Graph graph = drawn(tensors, {}, altered);
  EXPECT_EQ(nodeCalled(graph, "twice").change(), Node::ADDED);
  EXPECT_EQ(nodeCalled(graph, "sum").change(), Node::SAME);
}

TEST(Dataflow, DetailsHoldTheStatisticsOfWeights) {
  OwnedModule module = llvm::cantFail(parseText(tensors));
  records::OpDetails details = detailsOf(OpIds(module.get()).op(4));
  ASSERT_EQ(details.weights_size(), 1);
  const records::OpDetails::Weight &weight = details.weights(0);
  EXPECT_EQ(
      std::tuple(weight.count(), weight.zeros(), weight.minimum(), weight.maximum(), weight.mean()),
      std::tuple(8, 3, -2.0, 4.0, 1.0));
}

constexpr const char *buffers = R"(
func.func private @copy(%from: memref<8xf32>, %to: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %from[%i] : memref<8xf32>
    affine.store %v, %to[%i] : memref<8xf32>
  }
  return
}
func.func @main_graph(%x: memref<8xf32>) -> memref<8xf32> {
  %offset = arith.constant 0 : i64
  %zero = arith.constant 0.0 : f32
  %pool = memref.alloc() : memref<32xi8>
  %y = memref.alloc() : memref<8xf32>
  %a = "krnl.getref"(%pool, %offset) : (memref<32xi8>, i64) -> memref<8xf32>
  %b = "krnl.getref"(%pool, %offset) : (memref<32xi8>, i64) -> memref<2x4xf32>
  call @copy(%x, %a) : (memref<8xf32>, memref<8xf32>) -> () loc("first")
  call @copy(%a, %y) : (memref<8xf32>, memref<8xf32>) -> () loc("second")
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 4 {
      affine.store %zero, %b[%i, %j] : memref<2x4xf32>
    }
  } loc("clear")
  %flat = krnl.view %b : memref<2x4xf32> to memref<8xf32>
  affine.for %i = 0 to 8 {
    %u = affine.load %flat[%i] : memref<8xf32>
    %v = affine.load %y[%i] : memref<8xf32>
    %w = arith.addf %u, %v : f32
    affine.store %w, %y[%i] : memref<8xf32>
  } loc("add")
  memref.dealloc %pool : memref<32xi8>
  return %y : memref<8xf32>
})";

TEST(Dataflow, BuffersJoinWritersToReadersThroughViewsButNotThroughThePool) {
  records::Graph graph = drawn(buffers);
  EXPECT_THAT(edgesOf(graph),
              UnorderedElementsAre("%arg0 -[8]-> first", "first -[8]-> second", "second -[8]-> add",
                                   "clear -[2×4]-> add", "add -[8]-> output_0"));
  EXPECT_THAT(rowsOf(nodeCalled(graph, "clear")), ElementsAre("2×4"));
  EXPECT_TRUE(nodeCalled(graph, "first").outputs(0).buffer());
}

TEST(Dataflow, LoopsAndBuffersHaveNamedSizes) {
  records::Graph graph = drawn(R"(
    func.func @f(%x: memref<?xi8> {onnx.dim_params = "0:n"}, %v: i8) -> memref<?xi8> {
      %c0 = arith.constant 0 : index
      %n = memref.dim %x, %c0 : memref<?xi8>
      %y = memref.alloc(%n) : memref<?xi8>
      affine.for %i = 0 to %n step 4 {
        affine.store %v, %y[%i] : memref<?xi8>
      }
      return %y : memref<?xi8>
    })");
  EXPECT_THAT(rowsOf(nodeCalled(graph, "affine.for")), ElementsAre("n/4"));
  EXPECT_EQ(nodeCalled(graph, "affine.for").outputs(0).label(), "n i8");
}

TEST(Dataflow, AnOpenKernelShowsItsBodyOnTheCallersBuffers) {
  records::GraphRequest request;
  (*request.mutable_open())["/second"] = true;
  (*request.mutable_open())["/second/affine.for"] = true;
  EXPECT_THAT(
      edgesOf(drawn(buffers, request)),
      testing::IsSupersetOf({"first -[8]-> affine.load", "affine.load -[f32]-> affine.store",
                             "affine.store -[8]-> add"}));
}

TEST(Dataflow, TheLlvmDialectShowsCallsAndLoopsInOrder) {
  records::Graph graph = drawn(R"(
    llvm.func @malloc(i64) -> !llvm.ptr
    llvm.func @kernel(%p: !llvm.ptr) { llvm.return }
    llvm.func @main_graph(%n: i64, %again: i1) {
      %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
      llvm.call @kernel(%p) : (!llvm.ptr) -> () loc("before")
      llvm.br ^head
    ^head:
      llvm.cond_br %again, ^body, ^end loc("cycle")
    ^body:
      llvm.br ^head
    ^end:
      llvm.call @kernel(%p) : (!llvm.ptr) -> () loc("after")
      llvm.return
    })");
  EXPECT_TRUE(graph.control_flow());
  EXPECT_THAT(edgesOf(graph), ElementsAre("before -[]-> cycle", "cycle -[]-> after"));
}

TEST(Dataflow, UnknownDialectsAreDrawnFromTheirValues) {
  EXPECT_THAT(
      edgesOf(drawn(R"(
    "toy.func"() ({
    ^entry(%x: !toy.matrix):
      %0 = "toy.invert"(%x) : (!toy.matrix) -> !toy.matrix
      "toy.return"(%0) : (!toy.matrix) -> ()
    }) {sym_name = "f"} : () -> ())")),
      ElementsAre("%arg0 -[!toy.matrix]-> toy.invert", "toy.invert -[!toy.matrix]-> output_0"));
}

TEST(Dataflow, AFunctionThatReturnsNothingGivesWhatItWrites) {
  EXPECT_THAT(edgesOf(drawn(R"(
    func.func @f(%from: memref<2xi32>, %to: memref<2xi32>) {
      memref.copy %from, %to : memref<2xi32> to memref<2xi32>
      return
    })")),
              ElementsAre("%arg0 -[2 i32]-> memref.copy", "memref.copy -[2 i32]-> %arg1"));
}

TEST(GraphPicture, NamesStayText) {
  records::Graph graph = drawn(R"(
    func.func @f(%x: tensor<1xf32> {onnx.name = "<b>a&b</b> \22}\\N\FF"}) -> tensor<1xf32> {
      return %x : tensor<1xf32>
    })");
  EXPECT_THAT(llvm::cantFail(pictureOf(graph, ".svg")),
              HasSubstr("&lt;b&gt;a&amp;b&lt;/b&gt; &quot;}\\N�"));
  EXPECT_THAT(llvm::cantFail(pictureOf(graph, ".png")), testing::StartsWith("\x89PNG"));
  EXPECT_THAT(toString(pictureOf(graph, ".gif").takeError()), HasSubstr(".svg, .png or .dot"));
}

} // namespace
} // namespace stairwell
