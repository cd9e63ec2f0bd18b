#include "web/url/meaning/sign_out.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "re2/re2.h"
#include "web/url/comparison_key.h"
#include "web/url/site_host.h"

namespace parallax::web {
namespace {

// Words are matched without what stands between them.
constexpr absl::string_view kVerb =
    "(?:(?:log|sign)(?:me)?(?:out|off)|(?:end|destroy|kill)/?session|sessions?/"
    "?(?:end|destroy|kill)|"
    "abmelden|abmeldung|ausloggen|d(?:e|%c3%a9)connexion|sedeconnecter|cerrarsesi(?:o|%c3%b3)n|"
    "uitloggen|wyloguj|loggaut|disconnetti)";
// What a route's name adds to the verb.
constexpr absl::string_view kQualifiers =
    "(?:do|my|wp|user|customer|member|client|account|admin|site|app|auth|oauth2?|oidc|sso|saml2?|"
    "cas|session|secure|force|global|single|all|everywhere|now|confirm|action|page|link|url|"
    "handler|servlet|redirect|process|perform|request|submit|jspringsecurity|ibmsecurity|pkms)*";

}  // namespace

bool IsSignOut(absl::string_view href) {
  static const RE2& route = *new RE2(absl::StrCat(
      "[/?&;=:.!]", kQualifiers, kVerb, kQualifiers,
      R"((?:$|[/?&;=!]|\.(?:php|aspx?|ashx|jspa?|jsf|do|action|cfm|cgi|pl|py|x?html?|json)\b))"));
  static const RE2& search = *new RE2("([?&])(?:q|s|query|search|tag)=[^&]*");
  std::string words = absl::StrReplaceAll(
      absl::AsciiStrToLower(ComparisonKey(PathAndQuery(href))),
      {{"-", ""}, {"_", ""}, {"+", ""}, {"%20", ""}, {"%2f", "/"}, {"%3a", ":"}});
  if (!RE2::PartialMatch(words, route)) return false;
  RE2::GlobalReplace(&words, search, "\\1");
  return RE2::PartialMatch(words, route);
}

}  // namespace parallax::web
