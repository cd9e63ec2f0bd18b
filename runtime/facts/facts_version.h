#ifndef PARALLAX_RUNTIME_FACTS_FACTS_VERSION_H_
#define PARALLAX_RUNTIME_FACTS_FACTS_VERSION_H_

#include <algorithm>
#include <cstdint>

namespace parallax::runtime {

// The versions of what an observation holds. Add one whenever the extractor records a new fact or
// reads an old one differently, and make it `kCurrentFacts`.
inline constexpr uint32_t kFirstFacts = 1;
// Adds `response_headers`, and each pass's `meta_tags`, `link_tags` and `headings`.
inline constexpr uint32_t kFactLists = 2;
// A render counts only if it lost no first-party request; frames and WebSockets are recorded;
// tokens in links stay out of the fingerprint.
inline constexpr uint32_t kCompleteRenders = 3;
// The main text is chosen from the block model, and the fingerprint reads the whole body's text.
// Adds resources, details of links, Microdata and RDFa.
inline constexpr uint32_t kContentAndResources = 4;

inline constexpr uint32_t kCurrentFacts = kContentAndResources;

// The version that a record's `facts_version` field stands for. Format 1 did not write the field.
constexpr uint32_t FactsVersion(uint32_t stored) { return std::max(stored, kFirstFacts); }

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_FACTS_FACTS_VERSION_H_
