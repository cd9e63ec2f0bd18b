#include "auditor/index/link_notes.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "absl/algorithm/container.h"
#include "web/url/fragment.h"

namespace parallax::auditor {
namespace {

// "ugc" and "sponsored" say why the site does not vouch for a link.
bool IsPlainNofollow(const v1::Link& link) {
  return absl::c_linear_search(link.rel(), "nofollow") &&
         !absl::c_linear_search(link.rel(), "ugc") &&
         !absl::c_linear_search(link.rel(), "sponsored");
}

}  // namespace

void LinkNotes::Add(const AuditedPage& page, UrlId url, UrlInterner& urls) {
  using enum LinkNote::Kind;
  const v1::LinkDetails& details = page.shown().facts.link_details();
  const uint64_t begin = notes_.size();
  // An observation that was cut to size may end a fragment in the middle.
  if (!page.WasCut("Pass")) {
    for (const v1::FragmentLinks& links : details.fragment_links()) {
      notes_.Append({.kind = kFragments,
                     .target = urls.NumberOf(links.url()),
                     .text = texts_.Add(links.fragments())});
    }
  }
  for (const v1::MalformedLink& link : details.malformed_links()) {
    notes_.Append({.kind = kMalformed,
                   .flaw = link.flaw(),
                   .target = link.has_url() ? urls.NumberOf(link.url()) : 0,
                   .text = texts_.Add(link.written_href())});
  }
  for (const v1::Link& link : page.seen.internal_links()) {
    if (link.rel().empty() || !page.Shows(link) || !IsPlainNofollow(link)) continue;
    notes_.Append({.kind = kNofollow, .target = urls.NumberOf(link.href())});
  }
  const Page noted = {.notes = {.begin = begin, .size = notes_.size() - begin},
                      .anchors = AddAnchors(page),
                      .anchors_are_cut = page.WasCut("anchorHashes"),
                      .fragments_are_cut = page.WasCut("fragmentLinks"),
                      .malformed_are_cut = page.WasCut("malformedLinks")};
  pages_.Edit(url) = noted;
}

Extent LinkNotes::AddAnchors(const AuditedPage& page) {
  std::vector<uint32_t> hashes;
  for (const AuditedPass* pass : page.passes()) {
    const std::string& bytes = pass->facts.link_details().anchor_hashes();
    const size_t count = bytes.size() / sizeof(uint32_t);
    if (count == 0) continue;
    hashes.resize(hashes.size() + count);
    std::memcpy(&hashes[hashes.size() - count], bytes.data(), count * sizeof(uint32_t));
  }
  if (!std::ranges::is_sorted(hashes)) std::ranges::sort(hashes);
  const uint64_t begin = anchors_.size();
  for (const uint32_t hash : hashes) anchors_.Append(hash);
  return {.begin = begin, .size = hashes.size()};
}

bool LinkNotes::LacksNotes(UrlId page, LinkNote::Kind kind) const {
  return (kind == LinkNote::Kind::kFragments && pages_[page].fragments_are_cut) ||
         (kind == LinkNote::Kind::kMalformed && pages_[page].malformed_are_cut);
}

bool LinkNotes::HasAnchor(UrlId page, absl::string_view name) const {
  const uint32_t wanted = web::AnchorHash(name);
  const Extent anchors = pages_[page].anchors;
  for (uint64_t low = anchors.begin, high = anchors.end(); low < high;) {
    const uint64_t middle = low + (high - low) / 2;
    const uint32_t hash = anchors_[middle];
    if (hash == wanted) return true;
    if (hash < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return false;
}

}  // namespace parallax::auditor
