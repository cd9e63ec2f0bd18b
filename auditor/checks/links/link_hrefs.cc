#include "auditor/checks/links/link_hrefs.h"

#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/link_graph.h"
#include "auditor/index/target_state.h"
#include "base/text/utf8.h"
#include "web/url/percent_decode.h"

namespace parallax::auditor {
namespace {

using enum LinkNote::Kind;

// Why a fragment that a live page lacks may be there all the same; "" if it cannot.
absl::string_view WhyAnchorsAreUnknown(const IndexedPage& page, const SiteAuditContext& site) {
  if (page.render_failed) return kRenderFailedReason;
  if (page.is_unrendered()) return kScriptsNotRun;
  if (page.tried_websocket) return kTriedWebSocket;
  return page.is_partial || site.now.link_notes.LacksAnchors(page.url) ? kListWasCut : "";
}

// Gathers the fragments that lead nowhere, with the pages that link to each.
class BrokenFragments {
 public:
  BrokenFragments(SiteAuditContext& site, const SiteReporter& report)
      : site_(site),
        report_(report),
        names_(site.scratch),
        sources_(site.NewGroups()),
        was_withheld_(site.scratch) {}

  void Judge(UrlId source, const LinkNote& note) {
    if (note.target != source && !site_.link_status[note.target].is_target) return;
    const IndexedUrl target = site_.now.urls[note.target];
    if (target.loops || (target.final_url != 0 && !target.answer.on_site)) return;
    if (target.answer.is_inconclusive()) return Withhold(note.target, WhyInconclusive(target));
    const IndexedPage page = site_.now.PageAt(target.final_url);
    if (!page.is_ok() || !page.is_html || page.client_redirect != 0) return;
    const LinkNotes& notes = site_.now.link_notes;
    const std::string fragments = notes.TextOf(note);
    for (const absl::string_view written : absl::StrSplit(fragments, '\n')) {
      if (notes.HasAnchor(page.url, written)) continue;
      const std::string decoded = web::PercentDecode(written);
      if (notes.HasAnchor(page.url, decoded)) continue;
      if (const absl::string_view reason = WhyAnchorsAreUnknown(page, site_); !reason.empty()) {
        return Withhold(note.target, reason);
      }
      const uint32_t name = names_.NumberOf(base::IsValidUtf8(decoded) ? decoded : written);
      sources_.Add(uint64_t{note.target} << 32 | name, source);
    }
  }

  IncrementalTask Report() {
    return EachSample(site_, sources_, [this](uint64_t key, const UrlSample& sources) {
      const std::string fragment = names_[static_cast<uint32_t>(key)];
      Fault fault = LinkFault(absl::StrCat("has no element for #", fragment), sources);
      fault.variant = fragment;
      fault.evidence["fragment"] = fragment;
      report_.Fail(static_cast<UrlId>(key >> 32), std::move(fault));
    });
  }

 private:
  void Withhold(UrlId target, absl::string_view reason) {
    if (!std::exchange(was_withheld_.Edit(target), true)) report_.NotEvaluated(target, reason);
  }

  SiteAuditContext& site_;
  const SiteReporter& report_;
  StringInterner names_;
  // By target and name.
  KeyGroups sources_;
  ScratchArray<bool> was_withheld_;
};

IncrementalTask FragmentBroken(SiteAuditContext& site, const SiteReporter& report) {
  BrokenFragments broken(site, report);
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_ok()) return;
    if (site.now.link_notes.LacksNotes(page.url, kFragments))
      report.NotEvaluated(page.url, kListWasCut);
    site.now.link_notes.ForEach(page.url, kFragments,
                                [&](const LinkNote& note) { broken.Judge(page.url, note); });
  });
  co_yield broken.Report();
}

IncrementalTask InternalNofollow(SiteAuditContext& site, const SiteReporter& report) {
  KeyGroups sources = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_ok()) return;
    site.now.link_notes.ForEach(page.url, kNofollow, [&](const LinkNote& note) {
      if (site.now.urls[note.target].final_url != page.url) sources.Add(note.target, page.url);
    });
  });
  co_yield EachSample(site, sources, [&](uint64_t key, const UrlSample& sample) {
    const auto url = static_cast<UrlId>(key);
    const IndexedUrl target = site.now.urls[url];
    if (target.loops || target.answer.disallowed) return;
    if (target.answer.is_inconclusive()) return report.NotEvaluated(url, WhyInconclusive(target));
    // A link to a redirect, such as one that adds to a cart, is not one to the page at its end.
    const IndexedPage page = site.now.PageAt(url);
    if (target.final_url != url || !page.is_content()) return;
    if (page.render_failed) return report.NotEvaluated(url, kRenderFailedReason);
    report.Fail(url, LinkFault("is indexable, with rel=nofollow", sample));
  });
}

absl::string_view Describe(v1::MalformedLink::Flaw flaw) {
  switch (flaw) {
    case v1::MalformedLink::FLAW_DOUBLED_SCHEME:
      return "has its scheme twice";
    case v1::MalformedLink::FLAW_MISSING_SCHEME:
      return "lacks \"https://\", so it is not read as a host";
    case v1::MalformedLink::FLAW_BARE_EMAIL_ADDRESS:
      return "lacks \"mailto:\", so it is read as a path";
    case v1::MalformedLink::FLAW_UNFILLED_TEMPLATE:
      return "holds a value that was never filled in";
    default:
      return "is no valid URL";
  }
}

void Malformed(const IndexedPage& page, const SiteReporter& report, const SiteAuditContext& site) {
  if (!page.is_content() || page.render_failed) return;
  const LinkNotes& notes = site.now.link_notes;
  Fault fault;
  int count = 0;
  notes.ForEach(page.url, kMalformed, [&](const LinkNote& note) {
    if (site.now.urls[note.target].answer.status == 200 ||
        site.now.probes[note.target].status == 200)
      return;
    if (++count > 1) return;
    fault.evidence["href"] = notes.TextOf(note);
    fault.message = absl::StrCat("The href \"", fault.evidence["href"], "\" ", Describe(note.flaw));
  });
  if (count == 0) {
    if (page.is_partial || notes.LacksNotes(page.url, kMalformed))
      report.NotEvaluated(page.url, kListWasCut);
    return;
  }
  if (page.is_unrendered()) return report.NotEvaluated(page.url, kScriptsNotRun);
  if (count > 1) absl::StrAppend(&fault.message, " (and ", count - 1, " more)");
  fault.evidence["links"] = absl::StrCat(count);
  report.Fail(page.url, std::move(fault));
}

}  // namespace

std::vector<Check> LinkHrefChecks() {
  return {
      {.id = "link-malformed",
       .severity = kWarning,
       .scope = Scope::kSite,
       .facts_version = runtime::kContentAndResources,
       .summary = "A link's href is not the URL that its author meant",
       .why = "The link leads to an error page or nowhere, and crawlers spend requests on URLs "
              "that never existed.",
       .fix = "Write the whole URL with one scheme, put mailto: before an address, and see that "
              "the template has a value for the link.",
       .site = OnEachPage<Malformed>},

      {.id = "link-fragment-broken",
       .severity = kNotice,
       .scope = Scope::kLinkTarget,
       .facts_version = runtime::kContentAndResources,
       .summary = "Links lead to a place in a page that has no such id",
       .why = "The browser stays at the top of the page, and the reader has to search for the "
              "passage. Renaming a heading usually changes its id.",
       .fix = "Correct the fragment on the related pages, or give the element its old id back.",
       .site = FragmentBroken},

      {.id = "link-internal-nofollow",
       .severity = kNotice,
       .scope = Scope::kLinkTarget,
       .reads_noindex = true,
       .summary = "Internal links to an indexable page have rel=nofollow",
       .why = "The page is meant to be found, yet these links pass it no weight, and no other "
              "page gets that weight either.",
       .fix = "Remove nofollow from the links, or give the page noindex if it should stay out "
              "of results.",
       .site = InternalNofollow},
  };
}

}  // namespace parallax::auditor
