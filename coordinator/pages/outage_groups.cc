#include "coordinator/pages/outage_groups.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "base/ids.h"
#include "re2/re2.h"
#include "web/url/link_tokens.h"
#include "web/url/url.h"

namespace parallax::coordinator {
namespace {

bool SampleIsWholeText(const v1::Pass& pass) {
  return pass.main_word_count() > 0 &&
         std::cmp_less_equal(pass.main_word_count(),
                             std::ranges::count(pass.text_sample(), ' ') + 1);
}

std::string WithoutStamps(std::string text) {
  static constexpr LazyRE2 kTimeOrId = {
      R"(\d?\d:\d\d:\d\d(?:\.\d+)?|(?i:\b[0-9a-f][0-9a-f.-]{14,}[0-9a-f]\b)|)"
      R"((?i:\b(?:request|reference|ref|ray|trace|incident|correlation)(?:[ -]?id\b[:#]?|[:#]) ?#?\S*\d\S*))"};
  RE2::GlobalReplace(&text, *kTimeOrId, "");
  return text;
}

bool QueryNamesSource(absl::string_view query, const v1::PageObservation& seen) {
  const absl::StatusOr<web::Url> source = web::Url::Parse(seen.requested_url());
  return source.ok() && absl::StrContains(absl::StrReplaceAll(query, {{"%2F", "/"}, {"%2f", "/"}}),
                                          source->path());
}

}  // namespace

std::string TextGroup(const v1::PageObservation& seen, const std::string& text_hash) {
  for (const v1::Pass* pass : {&seen.rendered_pass(), &seen.raw_pass()}) {
    if (pass->text_hash() != text_hash || !SampleIsWholeText(*pass)) continue;
    const std::string notice = WithoutStamps(pass->text_sample());
    if (notice != pass->text_sample()) return base::MakeId({"notice", notice});
  }
  return base::MakeId({"text", text_hash});
}

std::string UrlGroup(const v1::PageObservation& seen) {
  const absl::string_view url = seen.url();
  const size_t mark = url.find('?');
  if (mark == absl::string_view::npos) return base::MakeId({"url", web::WithoutTokens(url)});
  const std::string bare = web::WithoutTokens(url.substr(0, mark));
  if (QueryNamesSource(url.substr(mark), seen)) return base::MakeId({"url", bare});
  const v1::Pass& pass = seen.has_rendered_pass() ? seen.rendered_pass() : seen.raw_pass();
  // Until its scripts have run, every page of an app has one text.
  const bool shows_its_text = seen.has_rendered_pass() || !pass.can_run_script();
  return shows_its_text && pass.main_word_count() > 0
             ? base::MakeId({"url", bare, TextGroup(seen, pass.text_hash())})
             : base::MakeId({"url", web::WithoutTokens(url)});
}

}  // namespace parallax::coordinator
