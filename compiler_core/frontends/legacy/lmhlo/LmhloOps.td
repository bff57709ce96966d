include "compiler_core/frontends/legacy/lmhlo/LmhloDialect.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Buffer : MemRefOf<[AnyFloat, AnySignlessInteger]>;
def FloatBuffer : MemRefOf<[AnyFloat]>;
def IntegerBuffer : MemRefOf<[AnySignlessInteger]>;
def TruthBuffer : MemRefOf<[I1]>;

class Read<Constraint type> : Arg<type, "", [MemRead]>;
class Written<Constraint type> : Arg<type, "", [MemWrite]>;

class Lmhlo_Op<string mnemonic, string summaryText, list<Trait> traits = []>
    : Op<Lmhlo_Dialect, mnemonic, traits> {
  let summary = summaryText;
}

class Lmhlo_ReducingOp<string mnemonic, string summaryText, dag attributes>
    : Lmhlo_Op<mnemonic, summaryText, [SameVariadicOperandSize, RecursiveMemoryEffects]> {
  let arguments = !con((ins Read<Variadic<Buffer>>:$inputs, Read<Variadic<Buffer>>:$inits,
                            Written<Variadic<Buffer>>:$outputs), attributes);
  let regions = (region SizedRegion<1>:$body);
  let hasVerifier = 1;
}

def Lmhlo_ReduceOp : Lmhlo_ReducingOp<"reduce", "Folds a reducer along some axes",
                                      (ins I64ElementsAttr:$dimensions)> {
  let description = [{
    The body is the reducer. It takes buffers of one element: the accumulators, the next element of
    each input, and the new accumulators, which it writes. Accumulators start at `inits`. When all
    axes are reduced, an output has rank 0 or the shape 1.
  }];
  let extraClassDeclaration = "bool reduces(int64_t axis);";
}

def Lmhlo_ReduceWindowOp : Lmhlo_ReducingOp<"reduce_window", "Folds a reducer over sliding windows",
    (ins I64ElementsAttr:$window_dimensions, OptionalAttr<I64ElementsAttr>:$window_strides,
         OptionalAttr<I64ElementsAttr>:$base_dilations,
         OptionalAttr<I64ElementsAttr>:$window_dilations, OptionalAttr<I64ElementsAttr>:$padding)> {
  let description = [{
    The body is a reducer, as in `lmhlo.reduce`. `padding` has a low and a high amount for each
    axis. Padding, and the holes that `base_dilations` opens in the input, hold the initial value.
  }];
  let extraClassDeclaration = "WindowAxis windowAxis(int64_t axis);";
}

def Lmhlo_TerminatorOp : Lmhlo_Op<"terminator", "Ends a reducer",
                                  [Pure, Terminator, ParentOneOf<["ReduceOp", "ReduceWindowOp"]>]>;

def ElementwiseTrait : NativeOpTrait<"Elementwise"> { let cppNamespace = "::stairwell::lmhlo"; }

class Lmhlo_ElementwiseOp<string mnemonic, string summaryText, dag operands, list<Trait> traits>
    : Lmhlo_Op<mnemonic, summaryText, traits # [ElementwiseTrait, SameOperandsShape]> {
  let arguments = operands;
}

class Unary<string mnemonic, string summaryText, Type type = Buffer>
    : Lmhlo_ElementwiseOp<mnemonic, summaryText, (ins Read<type>:$input, Written<type>:$output),
                          [SameOperandsElementType]>;

class Binary<string mnemonic, string summaryText, Type type = Buffer>
    : Lmhlo_ElementwiseOp<mnemonic, summaryText,
                          (ins Read<type>:$lhs, Read<type>:$rhs, Written<type>:$output),
                          [SameOperandsElementType]>;

def Lmhlo_AbsOp : Unary<"abs", "Absolute value">;
def Lmhlo_CeilOp : Unary<"ceil", "Rounds up", FloatBuffer>;
def Lmhlo_CopyOp : Unary<"copy", "Copies a buffer">;
def Lmhlo_CosineOp : Unary<"cosine", "Cosine", FloatBuffer>;
def Lmhlo_ExponentialOp : Unary<"exponential", "Exponential", FloatBuffer>;
def Lmhlo_FloorOp : Unary<"floor", "Rounds down", FloatBuffer>;
def Lmhlo_LogOp : Unary<"log", "Natural logarithm", FloatBuffer>;
def Lmhlo_NegateOp : Unary<"negate", "Negation">;
def Lmhlo_NotOp : Unary<"not", "Bitwise complement", IntegerBuffer>;
def Lmhlo_RsqrtOp : Unary<"rsqrt", "Reciprocal of the square root", FloatBuffer>;
def Lmhlo_SineOp : Unary<"sine", "Sine", FloatBuffer>;
def Lmhlo_SqrtOp : Unary<"sqrt", "Square root", FloatBuffer>;
def Lmhlo_TanhOp : Unary<"tanh", "Hyperbolic tangent", FloatBuffer>;

def Lmhlo_AddOp : Binary<"add", "Sum; for truth values, or">;
def Lmhlo_AndOp : Binary<"and", "Bitwise and", IntegerBuffer>;
def Lmhlo_DivideOp : Binary<"divide", "Quotient; an integer divided by 0 is -1">;
def Lmhlo_MaximumOp : Binary<"maximum", "The larger value, or NaN if either is">;
def Lmhlo_MinimumOp : Binary<"minimum", "The smaller value, or NaN if either is">;
def Lmhlo_MultiplyOp : Binary<"multiply", "Product">;
def Lmhlo_OrOp : Binary<"or", "Bitwise or", IntegerBuffer>;
def Lmhlo_PowerOp : Binary<"power", "Power", FloatBuffer>;
def Lmhlo_RemainderOp : Binary<"remainder", "Remainder, with the sign of the dividend">;
def Lmhlo_SubtractOp : Binary<"subtract", "Difference">;
def Lmhlo_XorOp : Binary<"xor", "Bitwise exclusive or", IntegerBuffer>;

def ComparisonDirection : StringBasedAttr<
    CPred<[{::llvm::isa<::mlir::StringAttr>($_self) &&
            ::llvm::is_contained({"EQ", "NE", "LT", "LE", "GT", "GE"},
                                 ::llvm::cast<::mlir::StringAttr>($_self).getValue())}]>,
    "EQ, NE, LT, LE, GT or GE">;

def Lmhlo_CompareOp : Lmhlo_ElementwiseOp<"compare", "Comparison; only NE holds for NaN",
    (ins Read<Buffer>:$lhs, Read<Buffer>:$rhs, Written<TruthBuffer>:$output,
         ComparisonDirection:$comparison_direction),
    [AllElementTypesMatch<["lhs", "rhs"]>]>;

def Lmhlo_SelectOp : Lmhlo_ElementwiseOp<"select", "One of two values, by a condition",
    (ins Read<TruthBuffer>:$condition, Read<Buffer>:$on_true, Read<Buffer>:$on_false,
         Written<Buffer>:$output),
    [AllElementTypesMatch<["on_true", "on_false", "output"]>]>;

def Lmhlo_ConvertOp : Lmhlo_ElementwiseOp<"convert", "Converts to the output's element type",
    (ins Read<Buffer>:$input, Written<Buffer>:$output), []>;

def Lmhlo_ConstantOp : Lmhlo_ElementwiseOp<"constant", "Fills a buffer with one value",
    (ins Written<Buffer>:$output, ElementsAttr:$value), []> {
  let hasVerifier = 1;
}
