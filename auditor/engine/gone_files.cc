#include "auditor/engine/gone_files.h"

#include <string>

#include "auditor/index/storage/string_interner.h"
#include "web/url/comparison_key.h"

namespace parallax::auditor {
namespace {

uint64_t HashOfUrl(absl::string_view url) { return HashOfText(web::ComparisonKey(url)); }

// These take a SiteFile or a SitemapOutcome.
bool IsAbsent(const auto& file) { return file.status_code() == 404 || file.status_code() == 410; }

bool IsUnanswered(const auto& file) {
  return file.has_fetch_error() || file.status_code() == 429 || file.status_code() >= 500;
}

void LeaveUnevaluated(const v1::Finding& earlier, absl::string_view reason, Verdicts& verdicts) {
  verdicts.not_evaluated.insert(
      {.url = earlier.url(), .check_id = earlier.check_id(), .reason = std::string(reason)});
}

}  // namespace

bool IsWrongGuess(const internal::SitemapOutcome& outcome) {
  if (!outcome.guessed()) return false;
  return outcome.status_code() / 100 != 2 ||
         (outcome.has_parse_error() && outcome.entry_count() == outcome.invalid_url_count());
}

void GoneFiles::Read(const internal::Segment& segment) {
  for (const internal::OriginFiles& files : segment.origin_files()) {
    if (IsAbsent(files.llms_txt())) origins_without_llms_txt_.insert(HashOfUrl(files.origin()));
    may_have_missed_sitemaps_ |= IsUnanswered(files.robots_txt());
  }
  for (const internal::SitemapChunk& chunk : segment.sitemap_chunks()) {
    if (!chunk.has_outcome()) continue;
    const internal::SitemapOutcome& outcome = chunk.outcome();
    may_have_missed_sitemaps_ |= IsUnanswered(outcome);
    if (IsWrongGuess(outcome)) continue;
    sitemaps_.insert(HashOfUrl(chunk.url()));
    may_have_missed_sitemaps_ |= outcome.has_parse_error() || outcome.status_code() / 100 != 2;
  }
}

Verdicts GoneFiles::JudgeEarlier(const internal::Segment& segment, const ConfiguredChecks& checks,
                                 bool saw_all_urls) const {
  Verdicts verdicts;
  for (const internal::OriginFiles& files : segment.origin_files()) {
    if (IsAbsent(files.llms_txt()) ||
        !origins_without_llms_txt_.contains(HashOfUrl(files.origin()))) {
      continue;
    }
    internal::OriginFiles only_llms_txt = files;
    only_llms_txt.clear_robots_txt();
    Verdicts earlier;
    checks.Judge(only_llms_txt, earlier);
    for (const auto& found : earlier.found) LeaveUnevaluated(found.finding, kFileIsGone, verdicts);
  }
  const absl::string_view reason =
      saw_all_urls && !may_have_missed_sitemaps_ ? kFileIsGone : kSitemapNotFetched;
  for (const internal::SitemapChunk& chunk : segment.sitemap_chunks()) {
    if (sitemaps_.contains(HashOfUrl(chunk.url()))) continue;
    Verdicts earlier;
    checks.Judge(chunk, earlier);
    for (const auto& found : earlier.found) {
      if (found.finding.url() == chunk.url()) LeaveUnevaluated(found.finding, reason, verdicts);
    }
  }
  return verdicts;
}

}  // namespace parallax::auditor
