#include "auditor/index/sitemap_index.h"

#include <string>

namespace parallax::auditor {

void SitemapIndex::Add(const internal::SitemapChunk& chunk) {
  const UrlId file = urls_.NumberOf(chunk.url());
  IndexedSitemap& known = files[file];
  if (chunk.has_outcome()) {
    known.status = chunk.outcome().status_code();
    known.is_guess = chunk.outcome().guessed();
    known.may_hide_entries = MayHideEntries(chunk.outcome());
  }
  const int count = chunk.pages_size() + chunk.sitemaps_size();
  if (count == 0 || !chunks_.emplace(file, chunk.index()).second) return;
  known.entry_count += count;
  for (const internal::SitemapUrl& page : chunk.pages()) AddEntry(file, page);
  auto dated = chunk.dated_sitemaps().begin();
  for (const std::string& url : chunk.sitemaps()) {
    if (dated != chunk.dated_sitemaps().end() && dated->url() == url) {
      AddEntry(file, *dated++);
    } else {
      entries.Append({.file = file, .url = urls_.NumberOf(url)});
    }
  }
}

void SitemapIndex::AddEntry(UrlId file, const internal::SitemapUrl& written) {
  const SitemapEntry entry = {
      .file = file,
      .url = urls_.NumberOf(written.url()),
      .lastmod_seconds = written.lastmod().seconds(),
      .has_lastmod = written.has_lastmod() && written.invalid_lastmod().empty(),
      .invalid_lastmod = texts_.Add(written.invalid_lastmod())};
  entries.Append(entry);
  if (entry.lastmod() > LatestLastmod(entry.url)) latest_.Edit(entry.url) = entries.size();
}

std::optional<absl::Time> SitemapIndex::LatestLastmod(UrlId url) const {
  const uint32_t number = latest_[url];
  return number == 0 ? std::nullopt : entries[number - 1].lastmod();
}

bool MayHideEntries(const internal::SitemapOutcome& outcome) {
  constexpr uint64_t kMaxReadEntries = 100'000;
  constexpr uint64_t kMaxReadBytes = uint64_t{100} << 20;
  const int status = outcome.status_code();
  if (outcome.guessed() && outcome.entry_count() == 0) {
    return status == 0 || status == 429 || status >= 500;
  }
  return status / 100 != 2 || outcome.has_fetch_error() || outcome.has_parse_error() ||
         outcome.invalid_url_count() > 0 || outcome.entry_count() >= kMaxReadEntries ||
         outcome.byte_count() >= kMaxReadBytes;
}

}  // namespace parallax::auditor
