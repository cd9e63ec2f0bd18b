#ifndef PARALLAX_RUNTIME_FACTS_PAGE_ANSWER_H_
#define PARALLAX_RUNTIME_FACTS_PAGE_ANSWER_H_

#include "parallax/v1/observation.pb.h"

namespace parallax::runtime {

// Whether the host turned the request away, with a 429 or a bot challenge.
inline bool IsRefused(const v1::PageObservation& seen) {
  return seen.status_code() == 429 || seen.bot_challenge();
}

// Whether the answer leaves open what is at the URL, where a later one might not: a refusal, a 5xx
// or none at all. A robots.txt rule is the site's settled answer.
inline bool IsUnanswered(const v1::PageObservation& seen) {
  if (seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS) return false;
  return IsRefused(seen) || seen.status_code() == 0 || seen.status_code() >= 500;
}

// Whether the parser gave up on HTML. A PDF that it gave up on hides nothing from the checks.
inline bool IsUnparsedHtml(const v1::PageObservation& seen) {
  return seen.has_parse_error() && seen.has_charset();
}

// Whether the answer is a 2xx with HTML that the checks can read.
inline bool IsHtmlPage(const v1::PageObservation& seen) {
  return seen.status_code() / 100 == 2 && seen.has_raw_pass() && !seen.bot_challenge();
}

// It can run a script, and the crawl chose not to render it.
inline bool WasLeftUnrendered(const v1::PageObservation& seen) {
  return seen.render_status() == v1::RENDER_STATUS_SAMPLED_OUT ||
         (seen.render_status() == v1::RENDER_STATUS_DISABLED && seen.raw_pass().can_run_script());
}

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_FACTS_PAGE_ANSWER_H_
