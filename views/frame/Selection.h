#pragma once

#include "views/frame/Compilation.h"

#include <deque>

namespace stairwell {
namespace records {
class LineageRequest;
} // namespace records

/// The one stage on show and the one thing picked in it, with back and forward history. A pick
/// stays while stepping: ops() is what it came from, or became, in the current stage. A buffer is
/// picked by its op.
class Selection : public QObject {
  Q_OBJECT

public:
  /// As the user made it. Lineage is always followed from here, since going there and back would
  /// widen it at every fusion.
  struct Pick {
    std::string stage;
    std::vector<int> ops;
    /// An ONNX node, in place of `ops`.
    std::string node;

    bool isEmpty() const { return ops.empty() && node.empty(); }
    bool operator==(const Pick &) const = default;
  };

  /// A place inside a pass: after `number` of its `count` rewrites.
  struct Rewrite {
    int number;
    int count;
    QString pattern;

    bool operator==(const Rewrite &) const = default;
  };

  Selection(Compilation &compilation, Workers &workers);

  /// Null while there is none. Valid until control returns to the event loop.
  const records::Stage *stage() const { return partial ? &*partial : wholeStage(); }
  /// Inside a pass, the stage that it ends with.
  const records::Stage *wholeStage() const;
  const std::optional<Rewrite> &rewrite() const { return inside; }
  /// -1 while there is none.
  int stageIndex() const { return index; }
  void setStage(int stageIndex, std::optional<Rewrite> rewrite = std::nullopt);

  /// Picks ops of the current stage, or clears the pick. `by` is the view that the user did it in.
  void pickOps(std::vector<int> ops, const QObject *by = nullptr);
  /// Picks ops of any stage; the current stage stays.
  void pickOpsOf(const std::string &stageKey, std::vector<int> ops, const QObject *by = nullptr);
  /// The same as part of the last step, so that going back undoes both.
  void followWith(const std::string &stageKey, std::vector<int> ops);
  void pickNode(const QString &name, const QObject *by = nullptr);
  const Pick &pick() const { return picked; }

  /// Ids of the current stage, ascending. Just after a step it is empty, until opsChanged().
  const std::vector<int> &ops() const { return currentOps; }
  bool contains(int op) const { return std::binary_search(ops().begin(), ops().end(), op); }
  /// The ONNX nodes that the pick came from.
  const QStringList &nodes() const { return rootNodes; }
  /// Whether the ops were matched with the picked ones by their looks alone.
  bool isGuess() const { return guessed; }

  /// Asks what the pick is in other stages.
  records::LineageRequest lineageRequest(const std::vector<std::string> &targets) const;

  bool canGoBack() const { return !past.empty(); }
  bool canGoForward() const { return !future.empty(); }
  void goBack() { travel(past, future); }
  void goForward() { travel(future, past); }

Q_SIGNALS:
  /// Another stage is on show, or none: the user stepped, or its place was taken by a new one.
  void stageChanged();
  void pickChanged();
  /// A view should bring ops() into sight unless it is `by`, in which the user just picked them.
  void opsChanged(const QObject *by);
  void nodesChanged();

private:
  struct Place {
    int stageIndex;
    Pick pick;
    std::optional<Rewrite> rewrite;
    /// The rewrite is one of this stage only.
    std::string wholeKey;
  };

  Place here() const { return {index, picked, inside, wholeKey}; }
  void remember();
  void travel(std::deque<Place> &from, std::deque<Place> &to);
  void setPick(Pick pick, const QObject *by);
  void followStages();
  void resolvePick(const QObject *by);

  Compilation &compilation;
  Channel channel;
  /// The stage that the user asked for, which may be compiling again.
  int wantedIndex = 0;
  int index = -1;
  std::optional<Rewrite> inside, shownRewrite;
  std::optional<records::Stage> partial;
  std::string key, wholeKey;
  Pick picked;
  std::vector<int> currentOps;
  QStringList rootNodes;
  bool guessed = false;
  std::deque<Place> past, future;
};

} // namespace stairwell
