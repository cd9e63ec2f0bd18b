#include "runtime/facts/upgrade.h"

#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "runtime/facts/fetch_error.h"

namespace parallax::runtime {
namespace {

v1::FetchErrorKind KindNamedBy(absl::string_view text) {
  for (int number = v1::FETCH_ERROR_KIND_DNS; number <= v1::FETCH_ERROR_KIND_INTERNAL; ++number) {
    const auto kind = static_cast<v1::FetchErrorKind>(number);
    if (absl::StartsWith(text, FetchErrorName(kind))) return kind;
  }
  return v1::FETCH_ERROR_KIND_INTERNAL;
}

template <typename Record>
void AddKind(Record& record) {
  if (record.has_fetch_error() && record.fetch_error_kind() == v1::FETCH_ERROR_KIND_UNSPECIFIED) {
    record.set_fetch_error_kind(KindNamedBy(record.fetch_error()));
  }
}

void AddKinds(v1::RenderFacts& facts) {
  for (v1::Resource& resource : *facts.mutable_resources()) AddKind(resource);
}

void AddKinds(internal::StoredResponse& stored) {
  if (stored.has_render_facts()) AddKinds(*stored.mutable_render_facts());
}

void AddKinds(internal::OriginFiles& files) {
  if (files.has_robots_txt()) AddKind(*files.mutable_robots_txt());
  if (files.has_llms_txt()) AddKind(*files.mutable_llms_txt());
}

void AddKinds(internal::SitemapChunk& chunk) {
  if (chunk.has_outcome()) AddKind(*chunk.mutable_outcome());
}

void AddKinds(internal::ExtractedPage& page) {
  if (page.has_observation()) Upgrade(*page.mutable_observation());
  if (page.has_stored()) AddKinds(*page.mutable_stored());
  if (page.has_unreachable_robots_txt()) AddKind(*page.mutable_unreachable_robots_txt());
}

// For a record that holds the result of one task other than a page's.
template <typename Record>
void AddKindsToResult(Record& record) {
  if (record.has_origin_files()) AddKinds(*record.mutable_origin_files());
  if (record.has_sitemap_chunk()) AddKinds(*record.mutable_sitemap_chunk());
  if (record.has_probe()) AddKind(*record.mutable_probe());
}

}  // namespace

void Upgrade(v1::PageObservation& observation) {
  AddKind(observation);
  if (observation.has_render_facts()) AddKinds(*observation.mutable_render_facts());
}

void Upgrade(internal::RawResponse& raw) {
  if (raw.has_response()) AddKind(*raw.mutable_response());
  if (raw.has_unreachable_robots_txt()) AddKind(*raw.mutable_unreachable_robots_txt());
  if (raw.request().has_stored()) AddKinds(*raw.mutable_request()->mutable_stored());
}

void Upgrade(internal::Extracted& extracted) {
  if (extracted.has_page()) AddKinds(*extracted.mutable_page());
  AddKindsToResult(extracted);
}

void Upgrade(internal::SiteEvent& event) { AddKindsToResult(event); }

void Upgrade(internal::Segment& segment) {
  for (v1::PageObservation& observation : *segment.mutable_observations()) Upgrade(observation);
  for (internal::OriginFiles& files : *segment.mutable_origin_files()) AddKinds(files);
  for (internal::SitemapChunk& chunk : *segment.mutable_sitemap_chunks()) AddKinds(chunk);
  for (internal::Probe& probe : *segment.mutable_probes()) AddKind(probe);
}

}  // namespace parallax::runtime
