#include "compiler_core/backend/runtime/Embedded.h"

alignas(8) static const unsigned char x86[] = {
#embed "x86_64.bc"
};

alignas(8) static const unsigned char aarch64[] = {
#embed "aarch64.bc"
};

static const unsigned char tensorHeader[] = {
#embed "OmTensor.h"
};

const StairwellEmbeddedFile stairwellX86Runtime = {x86, sizeof(x86)};
const StairwellEmbeddedFile stairwellAArch64Runtime = {aarch64, sizeof(aarch64)};
const StairwellEmbeddedFile stairwellTensorHeader = {tensorHeader, sizeof(tensorHeader)};
