#include "auditor/checks/resources/broken_resources.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "auditor/checks/resources/resource_rule.h"
#include "web/http/media_type.h"

namespace parallax::auditor {
namespace {

ResourceVerdict JudgeBroken(const ResourceUse& use, const ResourceAnswer& answer) {
  ResourceVerdict verdict = {.problem = WhyBroken(answer), .unknown = WhyUnknown(answer)};
  if (verdict.problem.empty()) return verdict;
  if (answer.status != 0) verdict.fault.evidence["status"] = absl::StrCat(answer.status);
  // No element may match the rule that names it.
  if (use.kind == v1::RESOURCE_KIND_IMAGE && use.named_by == v1::NAMED_BY_CSS) {
    verdict.fault.severity = kNotice;
  }
  return verdict;
}

template <v1::ResourceKind Kind>
IncrementalTask Broken(SiteAuditContext& site, const SiteReporter& report) {
  constexpr bool kIsFont = Kind == v1::RESOURCE_KIND_FONT;
  return ApplyRule(
      site, report,
      {.concerns = [](const ResourceUse& use) { return use.kind == Kind; },
       .judge = JudgeBroken,
       .choices = kIsFont ? ResourceRule::Choices::kFirstOfAll : ResourceRule::Choices::kEach,
       .reads_stylesheets =
           kIsFont || Kind == v1::RESOURCE_KIND_IMAGE || Kind == v1::RESOURCE_KIND_STYLESHEET});
}

IncrementalTask ScriptBroken(SiteAuditContext& site, const SiteReporter& report) {
  return ApplyRule(
      site, report,
      {.concerns = [&site](const ResourceUse& use) { return IsNeededScript(use, site); },
       .judge = JudgeBroken});
}

bool IsJavaScript(absl::string_view type) {
  if (!absl::StartsWith(type, "text/") && !absl::StartsWith(type, "application/")) return false;
  return absl::StrContains(type, "javascript") || absl::EndsWith(type, "ecmascript") ||
         type == "text/jscript" || type == "text/livescript";
}

// The type that browsers insist on, if `type` is another.
absl::string_view TypeNeeded(const ResourceUse& use, internal::BodyForm form,
                             absl::string_view type) {
  if (use.kind == v1::RESOURCE_KIND_STYLESHEET) {
    return type.empty() || type == "text/css" ? "" : "text/css";
  }
  if (use.named_by == v1::NAMED_BY_MODULE) return IsJavaScript(type) ? "" : "text/javascript";
  const bool is_svg = use.kind == v1::RESOURCE_KIND_IMAGE && form == internal::BODY_FORM_SVG;
  return is_svg && type != "image/svg+xml" ? "image/svg+xml" : "";
}

ResourceVerdict JudgeType(const ResourceUse& use, const ResourceAnswer& answer,
                          const ResourceIndex& resources) {
  if (!answer.is_ok()) return {.unknown = WhyUnknown(answer)};
  if (answer.status != 200 || answer.form == internal::BODY_FORM_EMPTY) return {};
  const std::string type = web::MediaTypeOf(resources.TextOf(answer.content_type));
  // A script that is only labelled as HTML still runs.
  const bool is_page = answer.form == internal::BODY_FORM_HTML ||
                       (use.kind == v1::RESOURCE_KIND_IMAGE && type == "text/html" &&
                        answer.form == internal::BODY_FORM_UNSPECIFIED);
  const absl::string_view needed = TypeNeeded(use, answer.form, type);
  if (!is_page && needed.empty()) return {};
  return {.problem = is_page
                         ? "answers with an HTML page"
                         : absl::StrCat("is sent ", type.empty() ? "with no type" : "as " + type,
                                        " where browsers need ", needed),
          .fault = {.evidence = {{"contentType", type}}}};
}

IncrementalTask WrongType(SiteAuditContext& site, const SiteReporter& report) {
  return ApplyRule(site, report,
                   {.concerns =
                        [](const ResourceUse& use) {
                          return use.kind == v1::RESOURCE_KIND_IMAGE ||
                                 use.kind == v1::RESOURCE_KIND_SCRIPT ||
                                 use.kind == v1::RESOURCE_KIND_STYLESHEET;
                        },
                    .judge =
                        [&site](const ResourceUse& use, const ResourceAnswer& answer) {
                          return JudgeType(use, answer, site.now.resources);
                        },
                    .reads_stylesheets = true});
}

}  // namespace

std::vector<Check> BrokenResourceChecks() {
  return {
      {.id = "image-broken",
       .severity = kError,
       .scope = Scope::kLinkTarget,
       .needs = kResources,
       .facts_version = runtime::kContentAndResources,
       .follows = Cause::kUnusableUrl,
       .summary = "An image does not load",
       .why = "Visitors see a gap where it should be, and it drops out of image search.",
       .fix = "Restore the file, or correct its URL on the related pages or in their CSS.",
       .site = Broken<v1::RESOURCE_KIND_IMAGE>},

      {.id = "script-broken",
       .severity = kError,
       .scope = Scope::kLinkTarget,
       .needs = kScriptsAndStyles,
       .facts_version = runtime::kContentAndResources,
       .follows = Cause::kUnusableUrl,
       .summary = "A script does not load",
       .why = "Whatever it builds or operates is missing, for visitors and search engines alike.",
       .fix = "Deploy the file or remove its tag. Keep the bundles of earlier releases for as long "
              "as cached pages name them.",
       .site = ScriptBroken},

      {.id = "stylesheet-broken",
       .severity = kError,
       .scope = Scope::kLinkTarget,
       .needs = kScriptsAndStyles,
       .facts_version = runtime::kContentAndResources,
       .follows = Cause::kUnusableUrl,
       .summary = "A stylesheet does not load",
       .why = "The page loses its layout, and a search engine judges it as it then looks.",
       .fix = "Deploy the file, or correct the <link> or @import that names it.",
       .site = Broken<v1::RESOURCE_KIND_STYLESHEET>},

      {.id = "font-broken",
       .severity = kWarning,
       .scope = Scope::kLinkTarget,
       .needs = kResources,
       .facts_version = runtime::kContentAndResources,
       .follows = Cause::kUnusableUrl,
       .summary = "A font does not load",
       .why = "Text appears late and in another face, and an icon font shows empty boxes.",
       .fix = "Deploy the file, or correct its URL. One in a stylesheet is relative to that "
              "stylesheet, not to the page.",
       .site = Broken<v1::RESOURCE_KIND_FONT>},

      {.id = "media-broken",
       .severity = kWarning,
       .scope = Scope::kLinkTarget,
       .needs = kResources,
       .facts_version = runtime::kContentAndResources,
       .follows = Cause::kUnusableUrl,
       .summary = "A video, a sound or a text track does not load",
       .why =
           "The player stays empty or loses its captions, and the page cannot be a video result.",
       .fix = "Restore the file, or correct the src that names it.",
       .site = Broken<v1::RESOURCE_KIND_MEDIA>},

      {.id = "favicon-broken",
       .severity = kWarning,
       .scope = Scope::kLinkTarget,
       .needs = kResources,
       .facts_version = runtime::kContentAndResources,
       .follows = Cause::kUnusableUrl,
       .summary = "A declared icon does not load",
       .why = "Search results, tabs and home screens show a blank symbol in place of the site's.",
       .fix = "Deploy the icon, or correct the href of its <link>.",
       .site = Broken<v1::RESOURCE_KIND_ICON>},

      {.id = "resource-wrong-type",
       .severity = kError,
       .scope = Scope::kLinkTarget,
       .needs = kScriptsAndStyles,
       .facts_version = runtime::kContentAndResources,
       .summary = "A resource answers 200 with something that browsers cannot use",
       .why = "It fails as a missing file does, while logs and monitors show a success.",
       .fix =
           "If the answer is a page, the file is missing and a catch-all route hides that: deploy "
           "it. Otherwise have the server send the right Content-Type.",
       .site = WrongType},
  };
}

}  // namespace parallax::auditor
