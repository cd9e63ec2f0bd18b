#include "web/schema/vocabulary.h"

#include <algorithm>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace parallax::web::schema {
namespace {

#include "web/schema/schema_org_names.inc"

using Names = std::vector<absl::string_view>;
using Lists = absl::flat_hash_map<absl::string_view, Names>;

Names WordsOf(absl::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \n"), absl::SkipEmpty());
}

Lists ListsIn(absl::string_view text) {
  Lists lists;
  absl::string_view head;
  for (absl::string_view word : WordsOf(text)) {
    if (absl::ConsumeSuffix(&word, ":")) {
      head = word;
    } else {
      lists[head].push_back(word);
    }
  }
  return lists;
}

struct Vocabulary {
  Vocabulary() {
    std::set<absl::string_view> names;
    for (const auto& [parent, children] : ListsIn(kSubtypes)) {
      names.insert(parent);
      names.insert(children.begin(), children.end());
      for (const absl::string_view child : children) parents[child].push_back(parent);
    }
    types.assign(names.begin(), names.end());
  }

  Names types;
  Names properties = WordsOf(kProperties);
  Lists parents;
  Lists members = ListsIn(kMembers);
};

const Vocabulary& TheVocabulary() {
  static const Vocabulary& vocabulary = *new Vocabulary;
  return vocabulary;
}

}  // namespace

std::optional<absl::string_view> NameIn(absl::string_view iri) {
  const auto consume = [&iri](absl::string_view prefix) {
    const bool has_it = absl::StartsWithIgnoreCase(iri, prefix);
    if (has_it) iri.remove_prefix(prefix.size());
    return has_it;
  };
  if (!consume("https://") && !consume("http://")) return std::nullopt;
  // Extensions once had hosts of their own.
  for (const absl::string_view host : {"www.", "pending.", "auto.", "bib.", "health-lifesci."}) {
    consume(host);
  }
  if (!consume("schema.org") || !(iri.empty() || consume("/"))) return std::nullopt;
  return iri;
}

const Names& Types() { return TheVocabulary().types; }
const Names& Properties() { return TheVocabulary().properties; }
bool IsType(absl::string_view name) { return std::ranges::binary_search(Types(), name); }
bool IsProperty(absl::string_view name) { return std::ranges::binary_search(Properties(), name); }

bool IsA(absl::string_view type, absl::string_view ancestor) {
  if (type == ancestor) return true;
  const Lists& parents = TheVocabulary().parents;
  const auto own = parents.find(type);
  return own != parents.end() && std::ranges::any_of(own->second, [&](absl::string_view parent) {
           return IsA(parent, ancestor);
         });
}

const Names& MembersOf(absl::string_view enumeration) {
  return TheVocabulary().members.at(enumeration);
}

}  // namespace parallax::web::schema
