#ifndef STAIRWELL_ONNX_BASE
#define STAIRWELL_ONNX_BASE

include "compiler_core/frontends/onnx/ir/OnnxDialect.td"
include "compiler_core/frontends/onnx/ir/OnnxInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// Element types are checked by the shape rules, which can name the node.
def Tensor : Type<IsTensorTypePred, "tensor">;
def TensorOrNone : Type<Or<[IsTensorTypePred, NoneType.predicate]>, "tensor or none">;

class IntOr<int value> : DefaultValuedAttr<SI64Attr, !cast<string>(value)>;
class FloatOr<string value> : DefaultValuedAttr<F32Attr, value>;
class StringOr<string value> : DefaultValuedStrAttr<StrAttr, value>;
def OptionalInts : OptionalAttr<I64ArrayAttr>;

class OnnxTrait<string name> : NativeOpTrait<name> { let cppNamespace = "::stairwell::onnx"; }
def ElementwiseTrait : OnnxTrait<"Elementwise">;
def ViewTrait : NativeOpTrait<"TensorView"> { let cppNamespace = "::stairwell"; }

class CountOfSingleValues<dag values> {
  int count = !size(!filter(i, !range(!size(values)), !initialized(!getdagarg<Type>(values, i))));
}

// An operator with one result. `let results = ...` gives it others.
class Onnx_Op<string mnemonic, string summaryText, dag inputs, list<Trait> traits = [Pure]>
    : Op<Onnx_Dialect, mnemonic, traits # [DeclareOpInterfaceMethods<ShapeRule>]> {
  let summary = summaryText;
  let arguments = inputs;
  let results = (outs Tensor:$output);

  // A C++ expression over `shapes` that is the op's shape rule. Without one, the family's source
  // file defines `inferShapes`.
  string rule = "";

  // The default builders would double the time that a family takes to compile.
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::mlir::TypeRange":$types, "::mlir::ValueRange":$operands,
                                 CArg<"::llvm::ArrayRef<::mlir::NamedAttribute>", "{}">:$named),
                            [{ ::stairwell::onnx::fillState($_state, types, operands, named); }]>];

  let extraClassDefinition =
      "::stairwell::onnx::Signature $cppClass::signature() { return {"
      # CountOfSingleValues<arguments>.count # ", " # CountOfSingleValues<results>.count
      # ", R\"(" # summary # ")\"}; }\n"
      # !if(!empty(rule), "",
            "::llvm::LogicalResult $cppClass::inferShapes(::stairwell::onnx::Shapes &shapes) { return "
            # rule # "; }");
}

// `accepted` is an `Accepts` of Shapes.h. The op's formula is in Scalars.cpp.
class Onnx_ElementwiseOp<string mnemonic, string summaryText, string accepted, dag inputs>
    : Onnx_Op<mnemonic, summaryText, inputs, [Pure, ElementwiseTrait]> {
  let rule = "inferElementwise(*this, shapes, Accepts::" # accepted # ")";
}

#endif
