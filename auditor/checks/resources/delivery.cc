#include "auditor/checks/resources/delivery.h"

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "auditor/checks/resources/resource_rule.h"
#include "base/text/units.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

IncrementalTask ImageOversized(SiteAuditContext& site, const SiteReporter& report) {
  const auto judge = [max_bytes = report.Limit("max_bytes")](
                         const ResourceUse&, const ResourceAnswer& answer) -> ResourceVerdict {
    if (!answer.is_ok()) return {.unknown = WhyUnknown(answer)};
    if (answer.form == internal::BODY_FORM_HTML) return {};
    if (static_cast<double>(answer.bytes) <= max_bytes) {
      return {.unknown = answer.is_longer ? "its size is not known" : ""};
    }
    // How much was read of a file that declares no size depends on timing.
    if (answer.is_longer) return {.problem = absl::StrCat("is over ", max_bytes / 1000, " KB")};
    return {.problem = absl::StrCat("is ", answer.bytes / 1000, " KB"),
            .fault = {.evidence = {{"bytes", absl::StrCat(answer.bytes)}}}};
  };
  return ApplyRule(
      site, report,
      {.concerns = [](const ResourceUse& use) { return use.kind == v1::RESOURCE_KIND_IMAGE; },
       .judge = judge,
       .choices = ResourceRule::Choices::kAll,
       .reads_stylesheets = true});
}

// Gathers the files of each origin that share a fault, for one finding on its home page.
class FilesByOrigin {
 public:
  FilesByOrigin(SiteAuditContext& site, const SiteReporter& report)
      : site_(site),
        report_(report),
        min_bytes_(report.Limit("min_bytes")),
        by_home_(site.NewGroups()) {}

  UrlId HomeOf(UrlId url) const {
    return site_.strings.urls.NumberOf(web::OriginOf(site_.strings.urls[url]) + "/");
  }

  void Add(UrlId url, uint64_t bytes) {
    if (static_cast<double>(bytes) > min_bytes_) by_home_.Add(HomeOf(url), url);
  }

  // Adds the site's own resources that have the fault.
  IncrementalTask AddResources(bool (*has_fault)(v1::ResourceKind, const ResourceAnswer&)) {
    const ResourceIndex& resources = site_.now.resources;
    for (uint64_t i = 0; i < resources.distinct_uses.size(); ++i) {
      const ResourceUse use = resources.distinct_uses[i];
      const ResourceAnswer answer = resources.answers[use.url];
      if (answer.was_made && !answer.is_external && has_fault(use.kind, answer)) {
        if (answer.is_ok() && answer.form != internal::BODY_FORM_HTML) {
          Add(use.url, answer.bytes);
        } else if (const absl::string_view reason = WhyUnknown(answer); !reason.empty()) {
          report_.NotEvaluated(use.url, reason);
        }
      }
      co_yield kYield;
    }
  }

  // `fault` completes "This origin sends 3 files ...", and must outlive the task.
  IncrementalTask Report(absl::string_view fault) {
    return EachSample(site_, by_home_, [this, fault](uint64_t home, const UrlSample& files) {
      report_.Fail(static_cast<UrlId>(home),
                   {.message = absl::StrCat("This origin sends ",
                                            base::Counted(files.count(), "file"), " ", fault),
                    .evidence = {{"files", absl::StrCat(files.count())}},
                    .related_urls = files.Texts()});
    });
  }

 private:
  SiteAuditContext& site_;
  const SiteReporter& report_;
  const double min_bytes_;
  KeyGroups by_home_;
};

bool IsCode(v1::ResourceKind kind) {
  return kind == v1::RESOURCE_KIND_SCRIPT || kind == v1::RESOURCE_KIND_STYLESHEET;
}

IncrementalTask TextUncompressed(SiteAuditContext& site, const SiteReporter& report) {
  if (site.options().list() || site.options().no_resources()) {
    report.NotEvaluated(0, "resources were not requested");
  }
  FilesByOrigin files(site, report);
  co_yield site.EachPage([&](const IndexedPage& page) {
    const ResourceIndex::Page sent = site.now.resources.pages[page.url];
    if (sent.has_unknown_encoding) {
      report.NotEvaluated(page.url, "how the stored copy was sent is not known");
    }
    files.Add(page.url, sent.unencoded_bytes);
  });
  co_yield files.AddResources([](v1::ResourceKind kind, const ResourceAnswer& answer) {
    return IsCode(kind) && !answer.is_encoded;
  });
  co_yield files.Report("of HTML, CSS or script without compression");
}

IncrementalTask NotCached(SiteAuditContext& site, const SiteReporter& report) {
  FilesByOrigin files(site, report);
  co_yield files.AddResources([](v1::ResourceKind kind, const ResourceAnswer& answer) {
    return (IsCode(kind) || kind == v1::RESOURCE_KIND_IMAGE || kind == v1::RESOURCE_KIND_FONT) &&
           !answer.is_cacheable;
  });
  co_yield files.Report("that browsers cannot keep");
}

}  // namespace

std::vector<Check> DeliveryChecks() {
  return {
      {.id = "image-oversized",
       .scope = Scope::kLinkTarget,
       .needs = kResources,
       .facts_version = runtime::kContentAndResources,
       .summary = "An image is a heavy download",
       .why = "On a phone it holds up the page, and is often what makes its largest paint late.",
       .fix = "Scale it to the size that is shown, encode it as AVIF or WebP, or offer smaller "
              "files in srcset.",
       .thresholds = {{"max_bytes", 500'000}},
       .site = ImageOversized},

      {.id = "text-uncompressed",
       .scope = Scope::kOrigin,
       .needs = kServerHeaders,
       .facts_version = runtime::kContentAndResources,
       .summary = "HTML, CSS or scripts are sent without compression",
       .why = "Text shrinks to a fraction of its size, so every visit and every crawl is slower "
              "than it need be.",
       .fix = "Turn on gzip or Brotli for these types, in the server or the CDN.",
       .thresholds = {{"min_bytes", 10'000}},
       .site = TextUncompressed},

      {.id = "resource-not-cached",
       .scope = Scope::kOrigin,
       .needs = kResources | kServerHeaders,
       .facts_version = runtime::kContentAndResources,
       .summary = "Images, fonts, scripts or styles cannot be cached",
       .why = "Browsers and crawlers download them again for every page.",
       .fix = "Send Cache-Control with a max-age, a long one if the file's name changes with its "
              "content, or at least an ETag.",
       .thresholds = {{"min_bytes", 10'000}},
       .site = NotCached},
  };
}

}  // namespace parallax::auditor
