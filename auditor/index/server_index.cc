#include "auditor/index/server_index.h"

#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "auditor/engine/audited_page.h"

namespace parallax::auditor {
namespace {

// Several servers may answer for one origin. The worst certificate counts, whichever came first.
bool IsWorse(const v1::Certificate& a, const v1::Certificate& b) {
  return std::pair(a.fault(), b.not_after().seconds()) >
         std::pair(b.fault(), a.not_after().seconds());
}

}  // namespace

ServerIndex::ServerIndex(Scratch& scratch, UrlInterner& urls)
    : urls_(urls), records_(scratch), probes_(scratch), homes_(scratch), origins_(scratch) {}

void ServerIndex::Read(const internal::Segment& segment) {
  for (const internal::SiteProbe& probe : segment.site_probes()) {
    probes_.Append({records_.Add(probe.SerializeAsString()), probe.purpose()});
  }
  for (const internal::OriginFiles& files : segment.origin_files()) {
    if (absl::StartsWith(files.origin(), "https:")) AddOrigin(files.origin());
    if (files.robots_txt().has_certificate()) Add(files.robots_txt().certificate());
  }
  for (const v1::PageObservation& seen : segment.observations()) {
    if (seen.has_refused_certificate() && EndsOnSite(seen)) Add(seen.refused_certificate());
  }
}

internal::SiteProbe ServerIndex::ProbeAt(uint64_t number) const {
  internal::SiteProbe probe;
  if (!probe.ParseFromString(records_[probes_[number].record])) probe.Clear();
  return probe;
}

std::optional<v1::Certificate> ServerIndex::CertificateOf(UrlId home) const {
  const Extent record = origins_[home].certificate;
  v1::Certificate certificate;
  if (record.empty() || !certificate.ParseFromString(records_[record])) return std::nullopt;
  return certificate;
}

UrlId ServerIndex::AddOrigin(absl::string_view origin) {
  const UrlId home = urls_.NumberOf(absl::StrCat(origin, "/"));
  if (!std::exchange(origins_.Edit(home).is_listed, true)) homes_.Append(home);
  return home;
}

void ServerIndex::Add(const v1::Certificate& certificate) {
  const UrlId home = AddOrigin(certificate.origin());
  if (const auto known = CertificateOf(home); known && !IsWorse(certificate, *known)) return;
  const Extent record = records_.Add(certificate.SerializeAsString());
  origins_.Edit(home).certificate = record;
}

}  // namespace parallax::auditor
