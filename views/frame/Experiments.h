#pragma once

#include "compiler_core/records/Experiments.pb.h"
#include "views/frame/Compilation.h"

#include <deque>

namespace stairwell {

/// The variants that the user keeps, and what has been measured of them and of recent recipes.
class Experiments : public QObject {
  Q_OBJECT

public:
  /// Call it after Compilation::open.
  void open(const records::Workspace &workspace);

  const std::vector<records::Variant> &variants() const { return kept; }
  /// The position of the variant with this recipe; -1 if there is none.
  int find(const records::Recipe &recipe) const;
  /// A name that is taken gets a number.
  void keep(const QString &name, const records::Recipe &recipe);
  void rename(int position, const QString &name);
  void remove(int position);
  /// Whether a workspace with these would lack nothing.
  bool areSavedIn(const records::Workspace &workspace) const;

  /// Null if nothing is known. Valid until the next change.
  const records::Measures *measuresOf(const records::Recipe &recipe) const;
  /// What `more` has replaces what was known.
  void record(const records::Recipe &recipe, const records::Measures &more);

Q_SIGNALS:
  void variantsChanged();
  void measuresChanged();

private:
  std::string freeName(const QString &name) const;

  std::vector<records::Variant> kept;
  /// Without names, the newest first. They are why an undo brings a profile back.
  std::deque<records::Variant> recent;
};

} // namespace stairwell
