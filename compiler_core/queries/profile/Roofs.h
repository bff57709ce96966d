#pragma once

#include "compiler_core/records/Profile.pb.h"

namespace stairwell {

/// Measured in about a second, and from then on read from the user's cache.
records::Roofs roofsOfMachine(int threads, bool measuresAgain);

/// Gives each kernel the least time that the profile's roofs allow it.
void placeUnderRoofs(records::Profile &profile);

} // namespace stairwell
