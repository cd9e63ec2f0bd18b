#ifndef PARALLAX_AUDITOR_INDEX_INDEXED_PAGE_H_
#define PARALLAX_AUDITOR_INDEX_INDEXED_PAGE_H_

#include <cstdint>

#include "auditor/index/storage/scratch.h"

namespace parallax::auditor {

// A URL's number among all that a site's crawls mention; 0 for none.
using UrlId = uint32_t;

// The end of a request, after its redirects.
struct FinalAnswer {
  // It says nothing about the URL: there was no response, or a 429 or a bot challenge.
  bool is_inconclusive() const { return status == 0 || status == 429 || challenged; }

  uint16_t status;
  bool challenged : 1;
  // robots.txt or the address guard prevented the request.
  bool was_blocked : 1;
  bool disallowed : 1;
  bool noindex : 1;
  bool on_site : 1;
  bool no_such_host : 1;
};

// What the site's checks need of the response at one final URL. All zeros stand for no page.
struct IndexedPage {
  bool is_ok() const { return answer.status == 200 && !answer.is_inconclusive() && answer.on_site; }
  // Scripts might have changed it, and did not get to run.
  bool is_unrendered() const { return can_run_script && !is_rendered && client_redirect == 0; }
  // It has next to no main text, and what might bring more was not run or not opened.
  bool may_be_shell() const {
    constexpr uint32_t kShellWords = 50;
    return main_words < kShellWords && (is_unrendered() || tried_websocket);
  }
  // It gave no answer, a 429, a 5xx or a bot challenge, or its render failed.
  bool has_failed() const {
    return render_failed ||
           (!answer.was_blocked && (answer.is_inconclusive() || answer.status >= 500));
  }
  bool is_canonicalised() const { return canonical != url; }
  // An indexable HTML page that does not redirect in the browser.
  bool is_content() const { return indexable && is_html && client_redirect == 0; }

  UrlId url;
  UrlId requested_url;
  // In force; `url` if it names none.
  UrlId canonical;
  UrlId client_redirect;
  UrlId og_image;
  FinalAnswer answer;

  bool indexable : 1;
  bool is_html : 1;
  bool can_run_script : 1;
  bool is_rendered : 1;
  bool render_failed : 1;
  bool tried_websocket : 1;
  // The stored copy served, with no request.
  bool was_reused : 1;
  // It could not be parsed, or not to its end.
  bool is_partial : 1;
  bool links_are_cut : 1;
  bool hreflangs_are_cut : 1;

  bool redirects_by_script : 1;
  bool is_paginated : 1;
  bool is_soft_404 : 1;
  bool is_amp : 1;
  bool og_image_is_relative : 1;

  bool lacks_hsts : 1;
  bool lacks_csp : 1;
  bool has_report_only_csp : 1;
  bool lacks_nosniff : 1;
  bool lacks_frame_protection : 1;
  // From 1 up, if it was downloaded in this crawl with no redirect before it; else 0.
  uint16_t response_time_ms;

  // Word counts, `text_hash` and `sketch` may be compared only between pages that agree in this.
  uint32_t facts_version;
  // These describe the rendered pass where there is one.
  uint32_t words;
  uint32_t main_words;
  uint64_t text_hash;
  Extent title;
  Extent description;
  Extent sketch;
  // In `CrawlIndex::links` and `CrawlIndex::alternates`.
  Extent links;
  Extent alternates;
};

// What only a comparison of two crawls needs of a page.
struct ComparedPage {
  // One bit for each tracked agent.
  uint64_t allowed_agents;
  uint64_t blocked_agents;
  Extent h1;
  // Sorted, one a line.
  Extent entity_types;
  // What the check for `Cause::kShell` says of it, if anything, and whether that check is on.
  Extent shell_message;
  bool is_shell_known;
  bool entities_are_cut;
};

struct IndexedLink {
  UrlId target : 30;
  bool is_js_only : 1;
  bool is_external : 1;
};

// An hreflang annotation.
struct IndexedAlternate {
  bool operator==(const IndexedAlternate&) const = default;

  // Its lower-case code's number in `SiteStrings::codes`.
  uint32_t code;
  UrlId target;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_INDEXED_PAGE_H_
