// How soon the real window opens each pass of a model into its rewrites, and steps through them.
//
//   xvfb-run -a -s "-screen 0 1760x1040x24" build/tests/benchmarks/stepping MODEL.onnx...
//
// The peer is the pass's own time in the compile.

#include "app/window/MainWindow.h"
#include "tests/gui/WindowFixture.h"
#include "views/ir/IrView.h"
#include "views/pipeline/PipelineView.h"

#include <QApplication>
#include <QElapsedTimer>

#include <cstdio>

using namespace stairwell;

namespace {

constexpr int steps = 6, fewestRewrites = 2 * steps + 2;

double msOf(const std::function<void()> &act, const std::function<bool()> &isDone) {
  QElapsedTimer clock;
  clock.start();
  act();
  while (!isDone())
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  return clock.nsecsElapsed() / 1e6;
}

void measure(const QString &file) {
  WindowFixture fixture;
  fixture.open(file);
  OpenPass &pass = fixture.view<PipelineView>().openPass();
  auto &ir = *fixture.window().findChild<IrView *>();
  auto isShown = [&] { return ir.isComplete(); };
  for (const records::Stage &stage : std::vector(fixture.workbench().compilation.stages())) {
    if (!OpenPass::canOpen(stage))
      continue;
    double listing = msOf([&] { pass.open(stage.index()); }, [&] { return !pass.isLoading(); });
    int count = pass.record().rewrites_size();
    if (count < fewestRewrites)
      continue;
    double jump = msOf([&] { pass.goTo(count / 2); }, isShown);
    // Forward, and then back past the start. At a reader's pace the window settles in between.
    double slowest = 0, hurried = 0;
    for (int step = 0; step < steps; ++step) {
      fixture.settle();
      slowest = std::max(slowest, msOf([&] { pass.step(step < 2 ? 1 : -1); }, isShown));
    }
    for (int step = 0; step < steps; ++step)
      hurried += msOf([&] { pass.goTo(count / 2 + 2 + step); }, isShown) / steps;
    std::printf("| %s | %.0f | %d | %.0f | %.0f | %.0f | %.0f |\n", stage.pass().c_str(),
                1000 * stage.seconds(), count, listing, jump, slowest, hurried);
    std::fflush(stdout);
  }
}

} // namespace

int main(int argc, char **argv) {
  QApplication application(argc, argv);
  std::puts("| Pass | Its time, ms | Rewrites | Listing, ms | Jump, ms | Slowest step, ms | "
            "Step without a pause, ms |\n|---|---|---|---|---|---|---|");
  for (const QString &file : QApplication::arguments().mid(1))
    measure(file);
}
