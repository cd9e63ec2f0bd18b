#ifndef PARALLAX_AUDITOR_INDEX_SERVER_INDEX_H_
#define PARALLAX_AUDITOR_INDEX_SERVER_INDEX_H_

#include <cstdint>
#include <optional>

#include "auditor/index/indexed_page.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/index/storage/url_interner.h"
#include "parallax/internal/auditor_store.pb.h"

namespace parallax::auditor {

// What a crawl learned of a site's servers rather than its pages: the site probes, and each
// origin's certificate. It is kept in scratch storage.
class ServerIndex {
 public:
  // The arguments must outlive it.
  ServerIndex(Scratch& scratch, UrlInterner& urls);

  void Read(const internal::Segment& segment);

  // In no particular order.
  uint64_t probe_count() const { return probes_.size(); }
  internal::SiteProbe::Purpose PurposeAt(uint64_t number) const { return probes_[number].purpose; }
  internal::SiteProbe ProbeAt(uint64_t number) const;

  // The home page of each https origin that was requested.
  uint64_t origin_count() const { return homes_.size(); }
  UrlId HomeAt(uint64_t number) const { return homes_[number]; }
  // One that was refused if any was. Empty if none was seen.
  std::optional<v1::Certificate> CertificateOf(UrlId home) const;

 private:
  struct IndexedProbe {
    Extent record;
    internal::SiteProbe::Purpose purpose;
  };
  struct IndexedOrigin {
    Extent certificate;
    bool is_listed;
  };

  UrlId AddOrigin(absl::string_view origin);
  void Add(const v1::Certificate& certificate);

  UrlInterner& urls_;
  ScratchTexts records_;
  ScratchArray<IndexedProbe> probes_;
  ScratchArray<UrlId> homes_;
  // By the `UrlId` of the home page.
  ScratchArray<IndexedOrigin> origins_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_SERVER_INDEX_H_
