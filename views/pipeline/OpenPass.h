#pragma once

#include "compiler_core/records/Rewrites.pb.h"
#include "views/frame/PickInStage.h"
#include "views/frame/Workbench.h"

namespace stairwell {

/// The one pass whose rewrites are listed, and the ways of moving through them. It has no widgets.
/// Rewrites are numbered from 1.
class OpenPass : public QObject {
  Q_OBJECT

public:
  struct Count {
    QString pattern;
    int times;
  };

  explicit OpenPass(Workbench &workbench);

  /// Whether a pass made the stage, and changed something.
  static bool canOpen(const records::Stage &stage);
  /// Once its rewrites have come, it goes to `rewrite` unless that is 0. One past the last is the
  /// last.
  void open(int stageIndex, int rewrite = 0);
  void close();
  /// -1 while none is open.
  int stageIndex() const { return stage ? stage->index() : -1; }
  bool isLoading() const { return channel.isBusy(); }

  const records::Rewrites &record() const { return all; }
  QString patternOf(int rewrite) const;
  QString rootOf(int rewrite) const;
  QStringList nodesOf(int rewrite) const;
  /// The most frequent first.
  std::vector<Count> counts() const;

  /// Leaves those of that pattern, unless it is empty, whose pattern, op or nodes have the words.
  void filter(const QString &pattern, const QString &words);
  /// Those that the filter and the focus leave, ascending.
  const std::vector<int> &listed() const { return shown; }

  /// The selection follows, unless the user has made one.
  void goTo(int rewrite);
  /// To the next one that is listed. It opens the current stage's pass if need be.
  void step(int direction);
  /// To the next one that works on what is selected.
  void seekSelection(int direction);

Q_SIGNALS:
  /// Before and after listed() changes, or another pass is open.
  void aboutToChange();
  void changed();
  void failed(const QString &message);
  /// There is no further rewrite in that direction.
  void exhausted();

private:
  void list();
  void show(int rewrite);
  void followSelection();
  /// The number that comes before the first in that direction from where the user is.
  int position(int direction) const;
  void resumeSeeking();

  Compilation &compilation;
  Selection &selection;
  const Focus &focus;
  Channel channel;
  PickInStage pickBefore;
  std::optional<records::Stage> stage;
  records::Rewrites all;
  QString wantedPattern, wantedWords;
  std::vector<int> shown;
  Selection::Pick ownPick;
  /// The direction of a seekSelection that waits for a worker; 0 for none.
  int seeking = 0;
};

} // namespace stairwell
