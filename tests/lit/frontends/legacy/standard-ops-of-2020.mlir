// RUN: stairwell-opt %s -split-input-file -verify-diagnostics | FileCheck %s

// CHECK: func.func private @outside(f32)
func @outside(f32) -> f32

// CHECK-LABEL: func.func @unprefixed
// CHECK: %[[AXIS:.*]] = arith.constant 1 : index
// CHECK: memref.dim %arg0, %[[AXIS]]
// CHECK: tensor.dim %arg1
// CHECK: memref.alloc
// CHECK: scf.for
// CHECK:   memref.load
// CHECK:   arith.cmpf olt
// CHECK:   math.exp
// CHECK:   math.sqrt
// CHECK:   arith.select {{.*}} {load = "addf %x"}
// CHECK:   func.call @outside
// CHECK:   memref.store
// CHECK: memref.dealloc
// CHECK: arith.extui
// CHECK: arith.andi
func @unprefixed(%m: memref<2x?xf32>, %t: tensor<?xf32>, %bits: i8) -> i32 {
  %zero = constant 0 : index
  %one = std.constant 1 : index
  %n = dim %m, 1 : memref<2x?xf32>
  %k = dim %t, %zero : tensor<?xf32>
  %row = alloc(%n) : memref<?xf32>
  loop.for %i = %zero to %n step %one {
    %x = load %m[%zero, %i] : memref<2x?xf32>
    %less = cmpf "olt", %x, %x : f32
    %e = exp %x : f32
    %r = "krnl.sqrt"(%x) : (f32) -> f32
    %y = select %less, %e, %r {load = "addf %x"} : f32
    %z = call @outside(%y) : (f32) -> f32
    store %z, %row[%i] : memref<?xf32>
  }
  dealloc %row : memref<?xf32>
  %wide = zexti %bits : i8 to i32
  %both = and %wide, %wide : i32
  "std.return"(%both) : (i32) -> ()
}

// -----

// CHECK-LABEL: func.func @reduction
// CHECK: scf.reduce(%{{.*}} : f32)
func @reduction(%n: index, %x: f32) -> f32 {
  %sum = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x) : f32 {
    ^bb0(%a: f32, %b: f32):
      %c = addf %a, %b : f32
      scf.reduce.return %c : f32
    }
    scf.yield
  }
  return %sum : f32
}

// -----

func @keeps_its_lines(%m: memref<?xf32>) {
  %n = dim %m, 0 : memref<?xf32>
  // expected-error@+1 {{use of undeclared SSA value}}
  %twice = addi %n, %missing : index
  return
}

// -----

func.func @today_has_no_bare_ops(%x: f32) {
  // expected-error@+1 {{custom op 'addf' is unknown}}
  %y = addf %x, %x : f32
  return
}
