#include "auditor/checks/content/near_duplicates.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "auditor/index/twins.h"
#include "runtime/facts/text_sketch.h"

namespace parallax::auditor {
namespace {

constexpr size_t kValues = 128;
constexpr size_t kValueBytes = 2;
// Sketches that are 90% equal differ in at most 12 values, which cannot spoil 13 bands.
constexpr size_t kBands = 13;
constexpr size_t kBandBytes = kValues / kBands * kValueBytes;
constexpr int kBandShift = 60;

absl::string_view Band(absl::string_view sketch, size_t band) {
  return sketch.substr(band * kBandBytes, kBandBytes);
}

struct Sketched {
  Sketched(UrlId id, SiteAuditContext& site) : url(id), family(FamilyOf(id, site)) {
    const IndexedPage page = site.now.PageAt(id);
    text_hash = page.text_hash;
    sketch = site.strings.texts[page.sketch];
    sketch.resize(kValues * kValueBytes);
  }

  double SimilarityTo(const Sketched& other) const {
    return runtime::SketchSimilarity(sketch, other.sketch);
  }

  bool SharesBandBefore(size_t band, const Sketched& other) const {
    for (size_t earlier = 0; earlier < band; ++earlier) {
      if (Band(sketch, earlier) == Band(other.sketch, earlier)) return true;
    }
    return false;
  }

  UrlId url;
  UrlId family;
  uint64_t text_hash;
  std::string sketch;
};

// Puts similar pages under each other's URL in `partners`.
IncrementalTask PairUp(SiteAuditContext& site, KeyGroups& buckets, double min_similarity,
                       KeyGroups& partners) {
  // For each page, one more than the first band in which it found a partner.
  ScratchArray<uint8_t> paired_in(site.scratch);
  while (buckets.NextGroup()) {
    co_yield kYield;
    if (buckets.has_one_member()) continue;
    const size_t band = buckets.key() >> kBandShift;
    UrlSample sample;
    while (const UrlId url = buckets.NextMember()) {
      sample.Add(url, site.strings.urls);
      co_yield kYield;
    }
    std::vector<Sketched> anchors;
    for (const UrlSample::Member& member : sample.members()) anchors.emplace_back(member.url, site);

    buckets.Rewind();
    while (const UrlId url = buckets.NextMember()) {
      const Sketched page(url, site);
      const size_t first_band = paired_in[url];
      const bool was_paired = first_band != 0 && first_band <= band;
      for (const Sketched& anchor : anchors) {
        if (anchor.family == page.family || anchor.text_hash == page.text_hash) continue;
        if (was_paired && page.SharesBandBefore(band, anchor)) continue;
        if (page.SimilarityTo(anchor) < min_similarity) continue;
        partners.Add(url, anchor.url);
        partners.Add(anchor.url, url);
        if (first_band == 0) paired_in.Edit(url) = static_cast<uint8_t>(band + 1);
      }
      co_yield kYield;
    }
  }
}

Fault NearFault(UrlId url, const UrlSample& partners, SiteAuditContext& site) {
  const Sketched page(url, site);
  double best = 0;
  absl::string_view nearest;
  for (const UrlSample::Member& partner : partners.members()) {
    if (const double share = page.SimilarityTo(Sketched(partner.url, site)); share > best) {
      best = share;
      nearest = partner.text;
    }
  }
  // The texts are known to differ, even where the sketches do not.
  const std::string percent = absl::StrCat(std::min(std::lround(100 * best), 99L), "%");
  return {.message = absl::StrCat("The main text is about ", percent, " the same as on ", nearest),
          .severity = kNotice,
          .evidence = {{"similarity", percent}},
          .related_urls = partners.Texts()};
}

}  // namespace

IncrementalTask JudgeNearDuplicates(SiteAuditContext& site, const SiteReporter& report,
                                    const ScratchArray<bool>& is_candidate,
                                    const ScratchArray<bool>& is_reported) {
  KeyGroups buckets = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!is_candidate[page.url] || page.sketch.size != kValues * kValueBytes) return;
    const std::string sketch = site.strings.texts[page.sketch];
    for (uint64_t band = 0; band < kBands; ++band) {
      const uint64_t hash = HashOfText(absl::StrCat(page.facts_version, " ", Band(sketch, band))) >>
                            (64 - kBandShift);
      buckets.Add(band << kBandShift | hash, page.url);
    }
  });
  KeyGroups partners = site.NewGroups();
  co_yield PairUp(site, buckets, report.Limit("min_similarity"), partners);
  co_yield EachSample(site, partners, [&](uint64_t key, const UrlSample& sample) {
    const auto url = static_cast<UrlId>(key);
    if (!is_reported[url]) report.Fail(url, NearFault(url, sample, site));
  });
}

}  // namespace parallax::auditor
