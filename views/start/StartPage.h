#pragma once

#include <QWidget>

class QVBoxLayout;

namespace stairwell {

/// What the window shows with no file: the samples, and recent files.
class StartPage : public QWidget {
  Q_OBJECT

public:
  explicit StartPage(const QString &samplesFolder);

  void setRecentFiles(const QStringList &paths);

Q_SIGNALS:
  void fileChosen(const QString &path);
  void wantsToBrowse();

private:
  QWidget *makeCard(const QString &title, const QString &detail, const QString &path, int lines);

  QWidget *recentSection;
  QVBoxLayout *recentCards;
};

} // namespace stairwell
