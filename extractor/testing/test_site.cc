#include "extractor/testing/test_site.h"

#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"

namespace parallax::extractor {
namespace {

std::string Absolute(const std::string& url) { return url[0] == '/' ? kTestOrigin + url : url; }

}  // namespace

void TestSite::Handle(const std::string& url, Handler handler) {
  absl::MutexLock lock(&mutex_);
  handlers_[Absolute(url)] = std::move(handler);
}

void TestSite::Serve(const std::string& url, const internal::ResourceResponse& answer) {
  Handle(url, [answer](const Callbacks& callbacks) { callbacks.finished(answer); });
}

std::vector<internal::ResourceRequest> TestSite::Asked(const std::string& url) {
  absl::MutexLock lock(&mutex_);
  return asked_[Absolute(url)];
}

int TestSite::cancelled() {
  absl::MutexLock lock(&mutex_);
  return cancelled_;
}

runtime::ResourceLoader::Cancel TestSite::Load(absl::string_view /*fetcher*/,
                                               internal::ResourceRequest request,
                                               Callbacks callbacks) {
  Handler handler;
  {
    absl::MutexLock lock(&mutex_);
    const std::string url = request.url();
    handler = handlers_[url];
    asked_[url].push_back(std::move(request));
  }
  if (handler) {
    handler(std::move(callbacks));
  } else {
    callbacks.finished(Answer("", "text/plain", 404));
  }
  return [this] {
    absl::MutexLock lock(&mutex_);
    ++cancelled_;
  };
}

internal::ResourceResponse Answer(const std::string& body, const std::string& type, int status,
                                  const std::map<std::string, std::string>& headers) {
  internal::ResourceResponse answer;
  internal::HttpResponse& response = *answer.mutable_response();
  response.set_status_code(status);
  response.set_body(body);
  std::map<std::string, std::string> all = headers;
  all["content-type"] = type;
  for (const auto& [name, value] : all) {
    internal::Header& header = *response.add_headers();
    header.set_name(name);
    header.set_value(value);
  }
  return answer;
}

RenderRequest PageWith(absl::string_view script, absl::string_view body) {
  RenderRequest page;
  page.policy.set_crawl_id("crawl");
  page.policy.set_user_agent("TestBot/1.0");
  page.policy.mutable_options()->mutable_render_timeout()->set_seconds(60);
  page.url = Absolute("/page");
  page.encoding = "UTF-8";
  page.body = absl::StrCat(
      "<!doctype html><meta name=viewport content='width=device-width'><title>Raw</title><body>",
      body, "<div id=app></div><script>", script, "</script>");
  return page;
}

std::future<RenderResult> StartRender(Renderer& renderer, RenderRequest page) {
  auto promise = std::make_shared<std::promise<RenderResult>>();
  renderer.Render(std::move(page),
                  [promise](RenderResult result) { promise->set_value(std::move(result)); });
  return promise->get_future();
}

std::string TitleOf(const RenderResult& result) {
  if (!result.dom) return "failed: " + result.failure;
  constexpr absl::string_view kOpen = "<title>";
  const size_t start = result.dom->find(kOpen.data(), 0, kOpen.size());
  if (start == std::string::npos) return "";
  return result.dom->substr(start + kOpen.size(),
                            result.dom->find("</title>") - start - kOpen.size());
}

}  // namespace parallax::extractor
