#ifndef PARALLAX_AUDITOR_NORMAL_FORMS_ENTITIES_H_
#define PARALLAX_AUDITOR_NORMAL_FORMS_ENTITIES_H_

#include <set>
#include <string>
#include <vector>

#include "parallax/v1/observation.pb.h"

namespace parallax::auditor {

// A typed JSON-LD node, reduced to what a rich result shows, in a form that ignores spelling.
struct Entity {
  // "Product "Boots", price 10, currency EUR".
  std::string ToString() const;
  auto operator<=>(const Entity&) const = default;

  // Without schema.org's prefix.
  std::set<std::string> types;
  std::string name;
  // From its offers: "price 10", "currency EUR", "availability InStock".
  std::set<std::string> terms;
};

// How the JSON-LD of two passes differs. Order, repeats and grouping make no difference.
struct EntityChanges {
  // Entities of the raw pass that are gone or altered, and what the altered ones became.
  std::vector<Entity> before;
  std::vector<Entity> after;
  std::vector<Entity> added;
};

EntityChanges CompareEntities(const v1::Pass& raw, const v1::Pass& rendered);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_NORMAL_FORMS_ENTITIES_H_
