#include "tests/gui/User.h"

#include <malloc.h>
#if __has_feature(address_sanitizer)
#include <sanitizer/allocator_interface.h>
#endif

using namespace Qt::StringLiterals;

using namespace stairwell;

class ReopeningTest : public QObject {
  Q_OBJECT

  User user;
  // At -O0, which compiles soonest.
  QString workspace = user.write(
      "digits.stairwell", u"{\"version\": 1, \"recipe\": {\"level\": \"O0\", \"file\": \"%1\"}}"_s
                              .arg(QFileInfo(digitsSample).absoluteFilePath())
                              .toUtf8());

  struct Use {
    qint64 window, workers, files, objects;
  };

  /// What is in use while the last of `count` models is open, with memory in kilobytes.
  Use reopen(int count) {
    while (count-- > 0) {
      if (user.compilation().state() != Compilation::State::Closed)
        user.trigger("file.close");
      user.open(workspace);
      user.goTo("convert-onnx-to-krnl");
    }
    malloc_trim(0);
    auto memoryOf = [](qint64 id) { return User::kilobytesOf(id, "status", "RssAnon"); };
    Use use{.window = memoryOf(QApplication::applicationPid()),
            .files = QDir("/proc/self/fd").entryList(QDir::AllEntries | QDir::System).size(),
            .objects = user.window().findChildren<QObject *>().size()};
#if __has_feature(address_sanitizer)
    // Its pages also hold a record of each new call stack, but it knows exactly what is in use.
    use.window = static_cast<qint64>(__sanitizer_get_current_allocated_bytes() / 1024);
#endif
    for (qint64 id : user.processIds().mid(1))
      use.workers += memoryOf(id);
    qInfo("window %lld kB, workers %lld kB, %lld open files, %lld objects", use.window, use.workers,
          use.files, use.objects);
    return use;
  }

private Q_SLOTS:
  void aHundredModelsTakeNoMoreThanAFew() {
    // The text, graph and plan of the sample take some 100 kB, so to keep any of them would show.
    constexpr qint64 noiseKilobytes = 2000;
    Use before = reopen(10), after = reopen(100);
    QVERIFY(before.workers > 0);
    QVERIFY(after.window < before.window + noiseKilobytes);
    QVERIFY(after.workers < before.workers + noiseKilobytes);
    QVERIFY(after.files <= before.files);
    QVERIFY(after.objects <= before.objects);
  }
};

QTEST_MAIN(ReopeningTest)
#include "ReopeningTest.moc"
