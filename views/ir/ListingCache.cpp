#include "views/ir/ListingCache.h"

#include <algorithm>
#include <set>

namespace stairwell {

bool ListingCache::Pair::isComparable() const {
  return left && (left->kind() == right.kind() || left->key() == right.previous());
}

ListingCache::ListingCache(Workers &workers) : channel(workers, Lane::Query) {
  pause.setSingleShot(true);
  pause.setInterval(30);
  connect(&pause, &QTimer::timeout, this, [this] {
    for (const Pair &pair : wanted)
      if (channel.isBusy() || fetchFor(pair))
        return;
  });
  connect(&channel, &Channel::failed, this,
          [this](const QString &message) { items[fetching].failure = message; });
  connect(&channel, &Channel::finished, this, [this] {
    items.try_emplace(fetching);
    fetchNext();
    Q_EMIT arrived();
  });
}

std::vector<ListingCache::Key> ListingCache::keysOf(const Pair &pair) {
  std::vector<Key> keys{{"", pair.right.content()}};
  if (pair.left)
    keys.emplace_back("", pair.left->content());
  if (pair.isComparable())
    keys.emplace_back(pair.left->content(), pair.right.content());
  return keys;
}

void ListingCache::want(std::vector<Pair> pairs) {
  bool isAnotherPair = wanted.empty() || keysOf(wanted.front()) != keysOf(pairs.front());
  wanted = std::move(pairs);
  std::set<Key> keys;
  for (const Pair &pair : wanted)
    for (Key &key : keysOf(pair))
      keys.insert(std::move(key));
  // What failed, perhaps with its worker, is tried again at each visit.
  std::erase_if(items, [&](const auto &item) {
    return !keys.contains(item.first) || (isAnotherPair && !item.second.failure.isEmpty());
  });
  if (!isDone(wanted.front()) && std::ranges::count(keysOf(wanted.front()), fetching) == 0)
    channel.drop();
  if (!channel.isBusy())
    fetchNext();
}

void ListingCache::clear() {
  channel.drop();
  wanted.clear();
  items.clear();
}

ListingCache::Item ListingCache::itemAt(const Key &key) const {
  auto found = items.find(key);
  return found == items.end() ? Item() : found->second;
}

std::shared_ptr<const CodeListing> ListingCache::listing(const records::Stage &stage) const {
  return itemAt({"", stage.content()}).listing;
}

std::shared_ptr<const records::Diff> ListingCache::diff(const Pair &pair) const {
  return itemAt(keysOf(pair).back()).diff;
}

bool ListingCache::isDone(const Pair &pair) const {
  return std::ranges::all_of(keysOf(pair), [&](const Key &key) { return items.contains(key); });
}

QString ListingCache::failure(const Pair &pair) const {
  for (const Key &key : keysOf(pair))
    if (QString message = itemAt(key).failure; !message.isEmpty())
      return message;
  return {};
}

void ListingCache::fetchNext() {
  if (!wanted.empty() && !fetchFor(wanted.front()))
    pause.start();
}

bool ListingCache::fetchFor(const Pair &pair) {
  std::vector<Key> keys = keysOf(pair);
  auto missing = std::ranges::find_if(keys, [&](const Key &key) { return !items.contains(key); });
  if (missing == keys.end())
    return false;
  fetching = *missing;
  if (fetching.first.empty()) {
    const records::Stage &stage = missing == keys.begin() ? pair.right : *pair.left;
    records::TextRequest request;
    request.set_stage(stage.content());
    channel.ask(request, [this, kind = stage.kind()](records::StageText &text) {
      items[fetching].listing = std::make_shared<CodeListing>(std::move(text), kind);
    });
  } else {
    records::DiffRequest request;
    request.set_left(fetching.first);
    request.set_right(fetching.second);
    request.set_alignment(records::DiffRequest::BY_LINEAGE_IF_REWRITTEN);
    channel.ask(request, [this](records::Diff &diff) {
      items[fetching].diff = std::make_shared<records::Diff>(std::move(diff));
    });
  }
  return true;
}

} // namespace stairwell
