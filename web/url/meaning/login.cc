#include "web/url/meaning/login.h"

#include <string>

#include "re2/re2.h"
#include "web/url/site_host.h"

namespace parallax::web {

bool IsLogin(absl::string_view url) {
  static const LazyRE2 kLogin = {
      R"((?i)^[^?]*[/_.-](log[_-]?[io]n|sign[_-]?in|sso|o?auth2?|authorize|authenticate)($|[/?.]))"};
  return RE2::PartialMatch(std::string(PathAndQuery(url)), *kLogin);
}

}  // namespace parallax::web
