#include "views/frame/Experiments.h"

#include "compiler_core/records/Variants.h"

#include <google/protobuf/util/message_differencer.h>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

using google::protobuf::util::MessageDifferencer;

auto withRecipe(const records::Recipe &recipe) {
  return [&recipe](const records::Variant &variant) {
    return MessageDifferencer::Equals(variant.recipe(), recipe);
  };
}

void update(records::Measures &known, const records::Measures &more) {
  if (more.has_profile())
    *known.mutable_profile() = more.profile();
  if (more.has_pool_bytes())
    known.set_pool_bytes(more.pool_bytes());
  if (!more.inputs().empty()) {
    known.set_inputs(more.inputs());
    *known.mutable_outputs() = more.outputs();
  }
}

} // namespace

void Experiments::open(const records::Workspace &workspace) {
  kept.assign(workspace.variants().begin(), workspace.variants().end());
  recent.clear();
  Q_EMIT variantsChanged();
  Q_EMIT measuresChanged();
}

int Experiments::find(const records::Recipe &recipe) const {
  auto found = std::ranges::find_if(kept, withRecipe(recipe));
  return found == kept.end() ? -1 : static_cast<int>(found - kept.begin());
}

std::string Experiments::freeName(const QString &name) const {
  std::string free = name.toStdString();
  for (int number = 2; std::ranges::count(kept, free, &records::Variant::name) > 0; ++number)
    free = u"%1 (%2)"_s.arg(name, QString::number(number)).toStdString();
  return free;
}

void Experiments::keep(const QString &name, const records::Recipe &recipe) {
  records::Variant variant;
  variant.set_name(freeName(name));
  *variant.mutable_recipe() = recipe;
  if (const records::Measures *known = measuresOf(recipe))
    *variant.mutable_measures() = *known;
  trimForSaving(*variant.mutable_measures());
  kept.push_back(std::move(variant));
  Q_EMIT variantsChanged();
}

void Experiments::rename(int position, const QString &name) {
  kept[position].clear_name();
  kept[position].set_name(freeName(name));
  Q_EMIT variantsChanged();
}

void Experiments::remove(int position) {
  kept.erase(kept.begin() + position);
  Q_EMIT variantsChanged();
}

bool Experiments::areSavedIn(const records::Workspace &workspace) const {
  // No two profiles have the same time, and comparing them whole would hold up the window.
  return std::ranges::equal(kept, workspace.variants(), [](const auto &own, const auto &saved) {
    return own.name() == saved.name() && withRecipe(own.recipe())(saved) &&
           own.measures().profile().total_ms() == saved.measures().profile().total_ms();
  });
}

const records::Measures *Experiments::measuresOf(const records::Recipe &recipe) const {
  if (auto found = std::ranges::find_if(recent, withRecipe(recipe)); found != recent.end())
    return &found->measures();
  const int position = find(recipe);
  return position < 0 ? nullptr : &kept[position].measures();
}

void Experiments::record(const records::Recipe &recipe, const records::Measures &more) {
  constexpr size_t mostRecent = 8;
  records::Variant own;
  *own.mutable_recipe() = recipe;
  if (const records::Measures *known = measuresOf(recipe))
    *own.mutable_measures() = *known;
  update(*own.mutable_measures(), more);
  if (const int position = find(recipe); position >= 0)
    trimForSaving(*kept[position].mutable_measures() = own.measures());
  std::erase_if(recent, withRecipe(own.recipe()));
  recent.push_front(std::move(own));
  recent.resize(std::min(recent.size(), mostRecent));
  Q_EMIT measuresChanged();
}

} // namespace stairwell
