#include "extractor/render/renderer.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "extractor/testing/rendering.h"
#include "extractor/testing/test_site.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

TEST_F(Rendering, TimersFetchesFramesAndObserversHaveTheirTurn) {
  for (const char* script : {
           "setTimeout(done, 5000)",
           "fetch('/api').then(() => setTimeout(() => fetch('/api').then(done), 3000))",
           "let n = 30; (function f() { n-- ? requestAnimationFrame(f) : done() })()",
           "requestIdleCallback(idle => { while (idle.timeRemaining() > 0); done() })",
           "app.style = 'margin-top: 9000px; height: 9px'; seen(() => fetch('/api').then(done))",
           "setTimeout(() => seen(() => seen(() => seen(() => setTimeout(done, 50)))), 4900)",
           "new ResizeObserver(done).observe(app)",
           "setInterval(() => {}, 1); (function f() { requestAnimationFrame(f) })(); seen(done)",
           "const c = new MessageChannel; (c.port1.onmessage = () => c.port2.postMessage(0))();"
           "setTimeout(done, 10)",
           "for (const end = Date.now() + 200; new Date() < end;); done()",
           "alert(1); confirm(2); prompt(3); done()",
           "indexedDB.open('db').onsuccess = done",
           "app.innerHTML = '<style>@keyframes k { to { top: 0 } } div { animation: k 1s "
           "}</style>';"
           "app.addEventListener('animationend', done)",
           "app.animate({opacity: 0}, 300).onfinish = done",
       }) {
    EXPECT_EQ(Title(absl::StrCat(R"(
        const done = () => { document.title = 'Done' };
        const seen = then => new IntersectionObserver(e => e[0].isIntersecting && then()).observe(app);
        )",
                                 script)),
              "Done")
        << script;
  }
  EXPECT_EQ(Title("setTimeout(() => document.title = 'Late', 8000)"), "Raw");
}

TEST_F(Rendering, ThePageSeesThePolicysAgentOnATallPhone) {
  EXPECT_EQ(Title("document.title = [navigator.userAgent, innerWidth, innerHeight]"),
            "TestBot/1.0,412,12000");
}

TEST_F(Rendering, TheDomHasShadowRootsAndIsUtf8) {
  RenderRequest page = PageWith(
      R"(app.attachShadow({mode: 'closed'}).innerHTML = '<p>in</p>'; document.title = 'a\ud800')",
      "caf\xE9");
  page.encoding = "windows-1252";
  const RenderResult result = Render(page);
  EXPECT_EQ(TitleOf(result), "a\uFFFD");
  EXPECT_THAT(result.dom.value_or(""), HasSubstr("café"));
  EXPECT_THAT(result.dom.value_or(""), HasSubstr(R"(<template shadowrootmode="closed"><p>in</p>)"));
}

TEST_F(Rendering, RequestsOfPagesFramesAndWorkersGoThroughTheLoader) {
  site->Serve("/moved", Answer("", "text/plain", 302, {{"location", "/api"}}));
  EXPECT_EQ(Title("fetch('/moved', {method: 'POST', body: 'sent'}).then(r => r.text())"
                  ".then(text => document.title = text)"),
            "Data");
  ASSERT_THAT(site->Asked("/moved"), SizeIs(1));
  EXPECT_EQ(site->Asked("/moved")[0].body(), "sent");
  EXPECT_EQ(site->Asked("/moved")[0].policy().crawl_id(), "crawl");

  site->Serve("/worker.js", Answer("fetch('/api').then(r => r.text()).then(postMessage)"));
  EXPECT_EQ(Title("new Worker('/worker.js').onmessage = e => document.title = e.data"), "Data");

  site->Serve("http://other.test/",
              Answer("<script>fetch('/x').then(r => top.postMessage(r.status, '*'))</script>",
                     "text/html"));
  EXPECT_EQ(Title("onmessage = e => document.title = e.data", "<iframe src=//other.test></iframe>"),
            "404");
}

TEST_F(Rendering, ImagesMediaFontsAndBeaconsAreNeitherLoadedNorReported) {
  const RenderResult result = Render(PageWith(
      "navigator.sendBeacon('/unused', 'x')",
      "<style>@font-face { font-family: f; src: url(/unused) } * { font-family: f }</style>"
      "<img src=/unused onerror=\"document.title = 'Broken'\"><video src=/unused></video>"
      "<link rel=prefetch href=/unused>text"));
  EXPECT_EQ(TitleOf(result), "Raw");
  EXPECT_THAT(site->Asked("/unused"), IsEmpty());
  EXPECT_THAT(result.facts.resources(), IsEmpty());
}

TEST_F(Rendering, ResourcesOfNoteAreReportedForEveryPage) {
  internal::ResourceResponse blocked =
      Answer("", "text/javascript", 200, {{"cache-control", "max-age=600"}});
  blocked.set_blocked_for_googlebot(true);
  site->Serve("https://shop.test/blocked.js", blocked);
  site->Serve("https://shop.test/fine.js", Answer(""));
  RenderRequest page = PageWith("",
                                "<script src=blocked.js></script><script src=fine.js></script>"
                                "<script src=http://shop.test/plain.js></script>"
                                "<link rel=stylesheet href=gone.css>");
  page.url = "https://shop.test/";
  for (int round = 0; round < 2; ++round) {
    const RenderResult result = Render(page);
    std::vector<std::string> noted;
    for (const v1::Resource& resource : result.facts.resources()) {
      noted.push_back(absl::StrCat(resource.url(), " ", resource.status_code()));
    }
    EXPECT_THAT(noted, UnorderedElementsAre("https://shop.test/blocked.js 200",
                                            "https://shop.test/gone.css 404",
                                            "http://shop.test/plain.js 0"));
  }
}

TEST_F(Rendering, ATabKeepsOnlyScriptsThatAreTheSameForEveryVisitor) {
  struct Case {
    std::map<std::string, std::string> headers;
    bool with_cookie;
    size_t requests;
  };
  const std::string date = "Mon, 01 Jan 2024 00:00:00 GMT";
  int number = 0;
  for (const Case& one : std::vector<Case>{
           {{{"cache-control", "public, max-age=0, must-revalidate"}}, false, 1},
           {{{"cache-control", "no-cache"}, {"last-modified", date}}, false, 1},
           {{{"cache-control", "no-cache"}}, false, 2},
           {{{"cache-control", "no-store"}, {"last-modified", date}}, false, 2},
           {{{"cache-control", "public, max-age=0"}, {"vary", "Cookie"}}, false, 2},
           {{{"cache-control", "public, max-age=0"}, {"set-cookie", "a=1"}}, false, 2},
           {{{"cache-control", "public, max-age=0"}}, true, 2},
           {{{"cache-control", "private, max-age=600"}}, true, 2},
       }) {
    const std::string path = absl::StrCat("/kept", ++number, ".js");
    site->Serve(path, Answer("document.title = 'Ran'", "text/javascript", 200, one.headers));
    RenderRequest page = PageWith("", absl::StrCat("<script src=", path, "></script>"));
    // A crawl of its own gets a new tab, which will last for both pages.
    page.policy.set_crawl_id("keeping");
    if (one.with_cookie) {
      internal::Header& header = page.headers.emplace_back();
      header.set_name("set-cookie");
      header.set_value("visitor=1");
    }
    for (int round = 0; round < 2; ++round) EXPECT_EQ(TitleOf(Render(page)), "Ran") << path;
    EXPECT_THAT(site->Asked(path), SizeIs(one.requests)) << path;
  }
}

TEST_F(Rendering, ADocumentThatMayRunNoScriptStillRenders) {
  RenderRequest page = Within(10, PageWith("document.title = 'Ran'"));
  internal::Header& header = page.headers.emplace_back();
  header.set_name("content-security-policy");
  header.set_value("sandbox");
  EXPECT_EQ(TitleOf(Render(page)), "Raw");
}

TEST_F(Rendering, WaitingForOurOwnLimitsIsNotCharged) {
  std::future<void> answering;
  site->Handle("/queued.js", [&](const runtime::ResourceLoader::Callbacks& callbacks) {
    answering = std::async(std::launch::async, [callbacks] {
      absl::SleepFor(absl::Seconds(4));
      callbacks.started();
      callbacks.finished(Answer("document.title = 'Done'"));
    });
  });
  EXPECT_EQ(TitleOf(Render(Within(3, PageWith("", "<script src=/queued.js></script>")))), "Done");
}

TEST_F(Rendering, NoStatePassesBetweenPages) {
  site->Serve(
      "http://other.test/store",
      Answer("<script>try { top.postMessage(localStorage.k || '', '*'); localStorage.k = 1 }"
             " catch { top.postMessage('', '*') }</script>",
             "text/html"));
  site->Serve("/login", Answer("", "text/plain", 200, {{"set-cookie", "s=1; HttpOnly"}}));
  const std::string script = R"((async () => {
      const found = [document.cookie, localStorage.k, sessionStorage.k, name, history.length > 2,
                     (await indexedDB.databases()).length, (await caches.keys()).length];
      const store = () => {
        document.cookie = 'k=1';
        localStorage.k = sessionStorage.k = name = 1;
      };
      store();
      onpagehide = store;
      history.pushState(1, '', '/next');
      await new Promise(resolve => indexedDB.open('db').onsuccess = resolve);
      await caches.open('cache');
      document.title = found.some(Boolean) ? found : 'Clean';
    })(); fetch('/login'))";
  for (int round = 0; round < 50; ++round) EXPECT_EQ(Title(script), "Clean");
  for (const internal::ResourceRequest& request : site->Asked("/login")) {
    EXPECT_THAT(request.DebugString(), testing::Not(HasSubstr("s=1")));
  }
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(Title("onmessage = e => document.title = 'Found' + e.data",
                    "<iframe src=//other.test/store></iframe>"),
              "Found");
  }
}

TEST_F(Rendering, TabsOpenAtOnceShareNoState) {
  const auto pool = Renderer::Start({.tabs = 3}, *site);
  std::vector<std::future<RenderResult>> results(12);
  int number = 0;
  for (std::future<RenderResult>& result : results) {
    result = StartRender(*pool, PageWith(absl::StrCat("const mine = ", ++number, R"(;
        document.cookie = mine + '=1';
        localStorage[mine] = 1;
        fetch('/api').then(() => {
          document.title = [document.cookie.split(';').length, localStorage.length];
        }))")));
  }
  for (std::future<RenderResult>& result : results) EXPECT_EQ(TitleOf(result.get()), "1,1");
}

TEST_F(Rendering, NavigationIsRecordedAndNotFollowed) {
  for (const char* script :
       {"location.replace('/new')", "setTimeout(() => location = 'new', 900)"}) {
    const RenderResult result = Render(PageWith(script));
    EXPECT_EQ(TitleOf(result), "Raw");
    EXPECT_EQ(result.navigation, absl::StrCat(kTestOrigin, "/new"));
    EXPECT_TRUE(result.facts.navigated_away());
  }
  EXPECT_THAT(site->Asked("/new"), IsEmpty());
}

TEST_F(Rendering, StayingOnThePageIsNoNavigation) {
  for (const char* script : {"history.pushState(0, '', '?tidy'); location.hash = 'x'",
                             "setTimeout(() => location.reload(), 500)", "history.back()"}) {
    const RenderResult result = Render(PageWith(script));
    EXPECT_EQ(TitleOf(result), "Raw") << script;
    EXPECT_EQ(result.navigation, std::nullopt) << script;
    EXPECT_FALSE(result.facts.navigated_away()) << script;
  }
}

TEST_F(Rendering, TheBlankPageBetweenTwoRendersIsNoNavigation) {
  for (int round = 0; round < 40; ++round) {
    ASSERT_FALSE(Render(PageWith("1")).facts.navigated_away()) << "round " << round;
  }
}

TEST_F(Rendering, ARouterThatEndsOnAnotherPathHasRedirected) {
  const RenderResult result = Render(
      PageWith("history.pushState(0, '', '/wait'); history.replaceState(0, '', '/login?a#b')"));
  EXPECT_TRUE(result.facts.navigated_away());
  EXPECT_EQ(result.navigation, absl::StrCat(kTestOrigin, "/login?a"));
}

TEST_F(Rendering, ImagesFireLoadHoweverTheyAreMade) {
  for (const char* script : {
           "const i = new Image; i.src = '/a.png'; i.onload = () => i.complete && i.naturalWidth "
           "&& done()",
           "const i = new Image; i.addEventListener('load', done); i.setAttribute('srcset', "
           "'a.png')",
           "const i = new Image; i.src = '/a.png'; i.decode().then(done)",
           "let n = 20; const i = new Image; (i.onload = () => n-- ? i.src = '/a.png' : done())()",
           "setTimeout(() => app.innerHTML = '<img loading=lazy src=a.png onload=done()>', 4000)",
           "app.attachShadow({mode: 'closed'}).innerHTML = '<img src=a.png onload=done()>'",
           "document.addEventListener('load', e => e.target === written && done(), true)",
           "onload = () => written.complete && done()",
           "const i = new Image; i.onload = () => document.title = 'No'; i.onerror = done; i.src = "
           "''",
       }) {
    EXPECT_EQ(Title(absl::StrCat("done = () => { document.title = 'Done' };", script),
                    "<img id=written src=b.png>"),
              "Done")
        << script;
  }
  EXPECT_EQ(Title("", "<img src=a.png onload=\"document.title += '!'\">"), "Raw!");
}

TEST_F(Rendering, RandomNumbersDependOnTheUrlAlone) {
  RenderRequest page = PageWith(R"js(
      const draw = () => [Math.random(), Math.random(), crypto.randomUUID(),
                          ...crypto.getRandomValues(new Uint32Array(2))];
      new Worker(URL.createObjectURL(new Blob([`postMessage((${draw})())`]))).onmessage =
          e => document.title = [...draw(), ...e.data])js");
  const std::string first = TitleOf(Render(page));
  const std::set<std::string> values = absl::StrSplit(first, ',');
  EXPECT_THAT(values, SizeIs(10)) << first;
  EXPECT_EQ(TitleOf(Render(page)), first);
  page.url += "2";
  EXPECT_NE(TitleOf(Render(page)), first);
}

TEST_F(Rendering, AWebSocketOfThePageOrItsWorkerIsNoted) {
  site->Serve("/socket.js", Answer("new WebSocket('ws://127.0.0.1:8080/'); postMessage(0)"));
  EXPECT_TRUE(Render(PageWith("", "<script src=/socket.js></script>")).facts.tried_websocket());
  EXPECT_FALSE(Render(PageWith("")).facts.tried_websocket());
  EXPECT_TRUE(Render(PageWith("new Worker('/socket.js')")).facts.tried_websocket());
}

TEST_F(Rendering, UncaughtExceptionsNameTheirScript) {
  site->Serve("/throws.js", Answer("missing()"));
  const RenderResult result = Render(PageWith(R"(
      Promise.reject(new Error('refused'));
      const handled = Promise.reject(1);
      setTimeout(() => handled.catch(() => {}), 500);
      navigator.serviceWorker.register('/sw.js'))",
                                              "<script src=/throws.js></script>"));
  std::vector<std::string> thrown;
  for (const v1::ScriptException& exception : result.facts.exceptions()) {
    thrown.push_back(absl::StrCat(exception.script_url(), " ", exception.message()));
  }
  EXPECT_THAT(thrown, UnorderedElementsAre(
                          HasSubstr("/throws.js Uncaught ReferenceError: missing is not defined"),
                          HasSubstr("/page Uncaught (in promise) Error: refused")));

  const RenderResult flood = Render(
      PageWith("for (let i = 0; i < 99; i++) setTimeout(() => { throw i + 'é'.repeat(999) })"));
  ASSERT_THAT(flood.facts.exceptions(), SizeIs(20));
  EXPECT_LE(flood.facts.exceptions(0).message().size(), 1000);
}

TEST_F(Rendering, ASpinningScriptCostsOnlyItsPage) {
  EXPECT_THAT(TitleOf(Render(Within(1, PageWith("for (;;);")))), HasSubstr("failed: timeout"));
  EXPECT_EQ(Title("document.title = 'Next'"), "Next");
}

TEST_F(Rendering, AHugeDomFails) {
  EXPECT_THAT(Title("app.append(document.createComment('x'.repeat(34e6)))"),
              HasSubstr("larger than"));
}

// Binds a socket of `type` to 127.0.0.2, and returns it with its "address:port".
std::pair<int, std::string> Listen(int type) {
  const int listener = socket(AF_INET, type | SOCK_CLOEXEC, 0);
  sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {inet_addr("127.0.0.2")}};
  socklen_t size = sizeof address;
  EXPECT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), size), 0);
  if (type == SOCK_STREAM) listen(listener, 16);
  getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size);
  return {listener, absl::StrCat("127.0.0.2:", ntohs(address.sin_port))};
}

TEST_F(Rendering, TheBrowserHasNoNetworkOfItsOwn) {
  const auto [tcp, tcp_address] = Listen(SOCK_STREAM);
  const auto [udp, udp_address] = Listen(SOCK_DGRAM);
  // A slow request keeps the page open in real time, which its connections would need.
  std::future<void> answering;
  site->Handle("/slow.js", [&](const runtime::ResourceLoader::Callbacks& callbacks) {
    answering = std::async(std::launch::async, [callbacks] {
      absl::SleepFor(absl::Milliseconds(700));
      callbacks.finished(Answer(""));
    });
  });
  const std::string script = R"js(
      const source = code => URL.createObjectURL(new Blob([code], {type: 'text/javascript'}));
      new WebSocket('ws://$tcp/');
      new WebTransport('https://$udp/');
      open('http://$tcp/');
      new Worker(source("new WebSocket('ws://$tcp/'); postMessage(0)"));
      if (window.SharedWorker) new SharedWorker(source("fetch('http://$tcp/')"));
      const peer = new RTCPeerConnection({iceServers: [
          {urls: 'stun:$udp'},
          {urls: ['turn:$udp', 'turn:$tcp?transport=tcp'], username: 'u', credential: 'c'}]});
      peer.createDataChannel('c');
      peer.setLocalDescription();
      fetch('/slow.js').then(() => fetch('/slow.js')).then(() => document.title = 'Ran'))js";
  const std::string body = R"(
      <link rel=preconnect href=http://$tcp><link rel=prefetch href=http://$tcp/>
      <iframe sandbox=allow-scripts srcdoc="<script>new WebSocket('ws://$tcp/')</script>"></iframe>
      <script type=speculationrules>{"prefetch": [{"urls": ["http://$tcp/"]}]}</script>)";
  RenderRequest page = PageWith(script, body);
  absl::StrReplaceAll({{"$tcp", tcp_address}, {"$udp", udp_address}}, &page.body);
  EXPECT_EQ(TitleOf(Render(page)), "Ran");
  pollfd listeners[] = {{.fd = tcp, .events = POLLIN}, {.fd = udp, .events = POLLIN}};
  EXPECT_EQ(poll(listeners, 2, 0), 0);
  close(tcp);
  close(udp);
}

}  // namespace
}  // namespace parallax::extractor
