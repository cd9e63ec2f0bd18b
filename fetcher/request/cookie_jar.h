#ifndef PARALLAX_FETCHER_REQUEST_COOKIE_JAR_H_
#define PARALLAX_FETCHER_REQUEST_COOKIE_JAR_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// The cookies of one redirect chain, by RFC 6265. A chain is short, so an expiry counts only if it
// has already passed.
class CookieJar {
 public:
  CookieJar() = default;
  // Takes what `Serialize` gave.
  explicit CookieJar(absl::string_view serialized);

  // Takes a Set-Cookie header that `url` answered with.
  void Set(const web::Url& url, absl::string_view header, absl::Time now);
  // The Cookie header for a request; empty if there is none.
  std::string HeaderFor(const web::Url& url) const;

  bool empty() const { return cookies_.empty(); }
  std::string Serialize() const;

 private:
  struct Cookie {
    std::string name;
    std::string value;
    std::string domain;
    std::string path;
    bool host_only = true;
    bool secure = false;
  };

  // Those with longer paths first.
  std::vector<Cookie> cookies_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_REQUEST_COOKIE_JAR_H_
