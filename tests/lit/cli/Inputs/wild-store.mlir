func.func private @scribble(%buffer: memref<4xf32>) attributes {no_inline} {
  %far = arith.constant 1125899906842624 : index
  %one = arith.constant 1.0 : f32
  memref.store %one, %buffer[%far] : memref<4xf32>
  return
}

func.func @main(%buffer: memref<4xf32>) {
  call @scribble(%buffer) : (memref<4xf32>) -> ()
  return
}
