#ifndef PARALLAX_EXTRACTOR_FACTS_DETAILS_LINK_DETAILS_H_
#define PARALLAX_EXTRACTOR_FACTS_DETAILS_LINK_DETAILS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "extractor/html/element.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// What attributes say of a link, be they its own or those of an element in or around it.
struct LinkTraits {
  // Takes the link's own element, and each one within it.
  void Read(const Element& element);

  // A name that replaces its text, as aria-label does.
  bool has_label : 1 = false;
  // A name that stands in where it has no text, as a title does.
  bool has_tooltip : 1 = false;
  bool is_hidden : 1 = false;
  bool is_button : 1 = false;
};

// The hashes of the ids and names that a fragment can lead to.
class Anchors {
 public:
  void Open(const Element& element);
  // Sorted, without repeats.
  std::vector<uint32_t> Finish() &&;

 private:
  std::vector<uint32_t> hashes_;
};

// Works out `Pass.link_details` from a document's links. All that it is given must outlive it.
class LinkDetails {
 public:
  LinkDetails(absl::string_view page_url, Anchors anchors, internal::ParsedDocument& document);

  // Takes each distinct href once. `url` is null if it is no http(s) URL.
  void AddHref(absl::string_view href, const std::string* url);
  // Takes each link to an http(s) URL. `number` counts the distinct URLs from 0, as they come.
  void AddLink(size_t number, absl::string_view url, absl::string_view href, absl::string_view text,
               LinkTraits traits);
  void Finish();

 private:
  struct Target {
    absl::string_view url;
    // Of the first link with such a text.
    absl::string_view generic_text;
    bool has_nameless_link = false;
    bool is_described = false;
    std::string fragments;
  };

  void AddFragment(size_t number, absl::string_view fragment);
  void NoteCut(const char* json_name);

  const absl::string_view page_url_;
  std::vector<uint32_t> anchors_;
  internal::ParsedDocument& document_;
  v1::LinkDetails& details_;
  std::vector<Target> targets_;
  // A target's number and a fragment's hash.
  absl::flat_hash_set<uint64_t> seen_fragments_;
  size_t fragment_bytes_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_DETAILS_LINK_DETAILS_H_
