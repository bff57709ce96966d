// LLVM calls these, by the names after __asm__, where a CPU has no instruction for the conversion.
// Not every system's compiler runtime has them, so models carry their own.

#pragma once

#ifdef __cplusplus
extern "C" {
#endif

float stairwellHalfToFloat(_Float16 value) __asm__("__extendhfsf2");
_Float16 stairwellFloatToHalf(float value) __asm__("__truncsfhf2");
_Float16 stairwellDoubleToHalf(double value) __asm__("__truncdfhf2");
__bf16 stairwellFloatToBfloat(float value) __asm__("__truncsfbf2");
__bf16 stairwellDoubleToBfloat(double value) __asm__("__truncdfbf2");

#ifdef __cplusplus
}
#endif
