#include "compiler_core/session/schedules/Turns.h"

#include "compiler_core/backend/jit/PrintedText.h"
#include "compiler_core/support/errors/Stopwatch.h"

namespace stairwell {

llvm::Expected<Turns> Turns::of(Executable &first, Executable &second, double seconds,
                                size_t evicted) {
  constexpr size_t fewestTurns = 3, cacheLine = 64;
  const PrintedText dropped;
  std::vector<char> others(evicted);
  std::array<std::vector<double>, 2> times;
  std::vector<double> ratios;
  for (const Stopwatch all; ratios.size() < fewestTurns || all.seconds() < seconds;) {
    // Each goes first as often as the other.
    for (size_t side : {ratios.size() % 2, 1 - ratios.size() % 2}) {
      for (size_t line = 0; line < evicted; line += cacheLine)
        static_cast<volatile char &>(others[line]) = 1;
      const Stopwatch watch;
      if (llvm::Error error = (side ? second : first).runAgain())
        return error;
      times[side].push_back(1000 * watch.seconds());
    }
    ratios.push_back(times[1].back() / times[0].back());
  }
  return Turns{{medianOf(times[0]), medianOf(times[1])}, TimeRatio::of({&ratios, 1})};
}

} // namespace stairwell
