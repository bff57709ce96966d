#include "compiler_core/tensors/TensorText.h"

#include "compiler_core/records/TensorValues.h"
#include "compiler_core/tensors/Inputs.h"

#include <gmock/gmock.h>

namespace stairwell {
namespace {

using testing::HasSubstr;

records::TensorSpec specOf(std::string name, std::vector<int64_t> shape,
                           records::ElementType type = records::FLOAT32) {
  records::TensorSpec spec;
  spec.set_name(std::move(name));
  spec.set_type(type);
  spec.mutable_shape()->Assign(shape.begin(), shape.end());
  return spec;
}

/// The shape and values that a text gives, or the message.
std::string read(llvm::StringRef text, std::vector<int64_t> shape) {
  llvm::Expected<records::Tensor> tensor = parseTensorText(text, specOf("x", std::move(shape)));
  if (!tensor)
    return toString(tensor.takeError());
  std::string result = shapeText(shapeOf(*tensor)) + ":";
  for (int64_t index = 0; index < elementCount(*tensor); ++index)
    result += " " + valueText(*tensor, index);
  return result;
}

TEST(TensorText, ReadsOneTableHoweverItWasSaved) {
  for (const char *text :
       {"1.5,-2,3\n4,5,6\n", "\uFEFF1.5,-2,3\r\n4,5,6", "1.5,-2,3\r4,5,6\r", "1,5;-2;3\n4;5;6\n",
        "1.5\t-2\t3\n4\t5\t6\n", " 1.5  -2 3\n4 5 6\n", "\"1,5\",\"-2\",\"3\"\n\"4\",\"5\",\"6\"\n",
        "1.5, \u22122, +3,\n\n,,\n4, 5, 6e0,\n", "My inputs\n\na,b,c\n1.5,-2,3\n4,5,6\n",
        "sep=;\n1.5;-2;3\n4;5;6\n", "# saved by NumPy\n1.5 -2 3\n4 5 6\n",
        ",0,1,2\n0,1.5,-2,3\n1,4,5,6\n", ",a,b,c\n0,1.5,-2,3\n1,4,5,6\n", ",1.5,-2,3\n,4,5,6\n",
        "Unnamed: 0,a,b,c\n0,1.5,-2,3\n1,4,5,6\n", ",a,b,c\n7,1.5,-2,3\n9,4,5,6\n",
        "1.5 -2 3 4 5 6", "[[1.5, -2, 3], [4, 5, 6]]",
        "array([[1.5, -2., 3.],\n [4., 5., 6.]], dtype=float32)"})
    EXPECT_EQ(read(text, {-1, 3}), "2x3: 1.5 -2 3 4 5 6") << text;
}

TEST(TensorText, TakesTheShapeOfItsInput) {
  EXPECT_EQ(read("7", {1, 2}), "1x2: 7 7");
  EXPECT_EQ(read("7", {}), "scalar: 7");
  EXPECT_EQ(read("1\n2\n", {-1}), "2: 1 2");
  EXPECT_EQ(read("1,2\n3,4\n", {-1, 1, -1, -1}), "1x1x2x2: 1 2 3 4");
  EXPECT_EQ(read("[]", {-1, 3}), "0x3:");
}

TEST(TensorText, SaysWhatIsWrongAndWhere) {
  EXPECT_EQ(read("1,2\n3,4\n5,6\n", {2, 3}),
            "'x' needs float32 2x3, and got 6 values laid out as 3x2");
  EXPECT_EQ(read("1,2\n\n3,x\n", {2, 2}), "line 3: 'x' is not a value of type float32");
  EXPECT_EQ(read("1,2,3\n4,,6\n", {2, 3}), "line 2: a value is missing");
  EXPECT_EQ(read("1,2\n3\n", {-1, -1}), "line 2 has 1 values, and line 1 has 2");
  EXPECT_EQ(read("a\n1.5\n\"\"\n2.5\n", {-1}), "line 3: a value is missing");
  EXPECT_THAT(read("0,1\n0.5,1.5\n", {-1, 2}), HasSubstr("header of column numbers"));
  EXPECT_THAT(read("1,234;5", {2}), HasSubstr("decimals or thousands"));
  for (const char *text : {"[[1, 2], [3]]", "[1, [2]]", "[[1], 2]", "[1, 2", "[1]]", "[1] [2]"})
    EXPECT_THAT(read(text, {-1}), HasSubstr("brackets")) << text;
}

records::Signature twoInputsOfOneLength() {
  records::Signature signature;
  for (const char *name : {"a", "b"}) {
    *signature.add_inputs() = specOf(name, {-1}, records::INT32);
    signature.mutable_inputs()->rbegin()->add_size_names("length");
  }
  return signature;
}

std::string refusalOf(const InputSources &sources) {
  return toString(gatherInputs(twoInputsOfOneLength(), sources).takeError());
}

TEST(Inputs, RandomOnesFollowTheNamedSizesOfGivenOnes) {
  auto inputs = llvm::cantFail(
      gatherInputs(twoInputsOfOneLength(), {.values = {"b=1 2 3"}, .range = ValueRange{5, 5}}));
  EXPECT_EQ(describe(inputs[0]), "int32 3");
  EXPECT_EQ(valueAt(inputs[0], 2), 5);
  EXPECT_EQ(valueAt(inputs[1], 2), 3);
}

TEST(Inputs, MessagesNameTheInput) {
  EXPECT_EQ(refusalOf({.values = {"c=1"}}), "there is no input 'c'; the inputs are: a, b");
  EXPECT_THAT(refusalOf({.values = {"a=1", "a=2"}}), HasSubstr("'a' is given twice"));
  EXPECT_THAT(refusalOf({.values = {"a=1", "b=1 2"}}), HasSubstr("length is 1 in input 'a'"));
  EXPECT_EQ(refusalOf({.tensors = {zeroTensor(records::FLOAT64, std::vector<int64_t>{2, 2})}}),
            "input 'a' needs int32 length, and got float64 2x2");
}

TEST(Inputs, RandomValuesCoverTheirRangeAndFollowTheSeed) {
  records::TensorSpec spec = specOf("x", {200}, records::UINT8);
  records::Tensor tensor = llvm::cantFail(randomTensor(spec, 1, ValueRange{-9, 2}));
  EXPECT_THAT(std::set<char>(tensor.data().begin(), tensor.data().end()),
              testing::ElementsAre(0, 1, 2));
  EXPECT_EQ(llvm::cantFail(randomTensor(spec, 1, ValueRange{-9, 2})).data(), tensor.data());
  EXPECT_NE(llvm::cantFail(randomTensor(spec, 2, ValueRange{-9, 2})).data(), tensor.data());
  EXPECT_THAT(toString(randomTensor(specOf("x", {1 << 20, 1 << 20}), 0).takeError()),
              HasSubstr("limit of 2 GB"));
}

} // namespace
} // namespace stairwell
