#pragma once

#include "compiler_core/records/Diff.pb.h"
#include "views/frame/Channel.h"
#include "views/ir/CodeListing.h"

#include <QTimer>

#include <optional>

namespace stairwell {

/// Fetches the texts and diffs that are wanted now, then those that a step would want, and keeps
/// no others. They are kept by content, so a pass that changed nothing costs nothing.
class ListingCache : public QObject {
  Q_OBJECT

public:
  struct Pair {
    std::optional<records::Stage> left;
    records::Stage right;

    /// Texts in different languages are aligned only if the one was made from the other.
    bool isComparable() const;
  };

  explicit ListingCache(Workers &workers);

  /// The first is for the screen; the rest are fetched ahead.
  void want(std::vector<Pair> pairs);
  void clear();

  /// Null until it has arrived.
  std::shared_ptr<const CodeListing> listing(const records::Stage &stage) const;
  std::shared_ptr<const records::Diff> diff(const Pair &pair) const;
  /// Whether nothing more will arrive for the pair.
  bool isDone(const Pair &pair) const;
  /// Why some part of it will not.
  QString failure(const Pair &pair) const;
  bool isBusy() const { return channel.isBusy() || pause.isActive(); }

Q_SIGNALS:
  void arrived();

private:
  /// The contents of a diff's two stages, or an empty string and the content of a text.
  using Key = std::pair<std::string, std::string>;
  struct Item {
    std::shared_ptr<const CodeListing> listing;
    std::shared_ptr<const records::Diff> diff;
    QString failure;
  };

  static std::vector<Key> keysOf(const Pair &pair);
  Item itemAt(const Key &key) const;
  /// Asks for the first thing that the pair lacks. Returns false if it lacks nothing.
  bool fetchFor(const Pair &pair);
  void fetchNext();

  Channel channel;
  /// Lets what the user waits for, such as lineage, go before what is fetched ahead.
  QTimer pause;
  std::vector<Pair> wanted;
  std::map<Key, Item> items;
  Key fetching;
};

} // namespace stairwell
