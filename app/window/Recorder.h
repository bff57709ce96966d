#pragma once

#include <QProcess>
#include <QTimer>

class QWidget;

namespace stairwell {

struct Workbench;
class Banner;
class Document;

/// Asks for another compiler's command, has stairwell-cli record it, and opens the dumps as they
/// arrive. It is no worker's job, since opening them ends all of those.
class Recorder : public QObject {
  Q_OBJECT

public:
  Recorder(Workbench &workbench, QWidget *window, QString cliProgram, Document &document,
           Banner &fault);
  ~Recorder() override;

  void start(const QStringList &command, const QString &workingFolder, const QString &folder);

private:
  void ask();
  void stop();
  void openIfBegun();

  QWidget *window;
  QString cliProgram;
  Document &document;
  Banner &fault;
  QProcess process;
  QTimer poll;
  QString output;
};

} // namespace stairwell
