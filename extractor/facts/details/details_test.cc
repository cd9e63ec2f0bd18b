#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "extractor/facts/document.h"
#include "extractor/testing/parser_comparison.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "web/url/fragment.h"

namespace parallax::extractor {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

internal::ParsedDocument Parse(absl::string_view html, const char* encoding = "UTF-8") {
  EXPECT_THAT(CompareParsers(html).difference, IsEmpty()) << html;
  internal::ParseRequest request;
  request.set_url("https://shop.example/page");
  request.set_encoding(encoding);
  return ParseDocument(request, html);
}

struct Case {
  std::string html;
  std::string expected;
};

// `describe` puts a fact of a pass into words, in which the site's origin is left out.
void ExpectAll(std::string (*describe)(const v1::Pass&), const std::vector<Case>& cases) {
  for (const auto& [html, expected] : cases) {
    EXPECT_EQ(absl::StrReplaceAll(describe(Parse(html).pass()), {{"https://shop.example", ""}}),
              expected)
        << html;
  }
}

TEST(LinkDetails, FragmentsAreKeptIfTheyShouldNameAnAnchorElsewhere) {
  ExpectAll(
      [](const v1::Pass& pass) {
        std::string text;
        for (const v1::FragmentLinks& links : pass.link_details().fragment_links()) {
          absl::StrAppend(&text, links.url(), "#", links.fragments(), ";");
        }
        return text;
      },
      {{"<a href=/a#x></a><a href='/a#y '></a><a href=a#x></a><a href=/b#x>", "/a#x\ny;/b#x;"},
       {"<a href=#gone></a><a href=#here></a><a href=#caf%C3%A9></a><p id=here><a name=café>",
        "/page#gone;"},
       {"<a href=#x></a><template><p id=x></template><input name=x>", "/page#x;"},
       {"<a href=#x></a><body id=x>", ""},
       {"<a href=/a#></a><a href=/a#Top></a><a href=/a#/r></a><a href=/a#!r></a><a "
        "href=/a#:~:t></a>"
        "<a href='/a#tab=2'></a><a href=/a#x role=button></a><a href=//other.example/#x>",
        ""}});
}

TEST(LinkDetails, AnchorsAreHashedInAStableWay) {
  EXPECT_EQ(web::AnchorHash("a"), 0xe40c292c);
  EXPECT_EQ(Parse("<p id=a><a name=a>").pass().link_details().anchor_hashes(), "\x2c\x29\x0c\xe4");
}

TEST(LinkDetails, AUrlIsVagueIfNoLinkDescribesIt) {
  ExpectAll(
      [](const v1::Pass& pass) {
        std::string text;
        for (const v1::VagueLink& link : pass.link_details().vague_links()) {
          absl::StrAppend(&text, link.url(), " ", link.text(), ";");
        }
        return text;
      },
      {{"<a href=/a><i class=icon></i>&nbsp;</a>", "/a ;"},
       {"<a href=/a><img src=i alt=''><svg aria-hidden=true></svg></a><a href=/b></a>", "/a ;/b ;"},
       {"<a href=/a><img src=i alt=Boots></a>", ""},
       {"<a href=/a><svg><title>Cart</title></svg></a>", ""},
       {"<a href=/a title=Cart></a><a href=/b aria-label=Cart></a><a href=/c "
        "aria-labelledby=h></a>",
        ""},
       {"<a href=/a></a><a href=/a#x>Boots</a>", ""},
       {"<a href=/a aria-hidden=true></a><p aria-hidden=true><a href=/b></a></p><a href=/c></a>",
        "/c ;"},
       {"<a href=#x></a><a href=//other.example/></a>", ""},
       {"<a href=/a>Click HERE!</a><a href=/b title=B>Read more&nbsp;→</a>",
        "/a Click HERE!;/b Read more\u00a0→;"},
       {"<a href=/a></a><a href=/a>more…</a>", "/a more…;"},
       {"<a href=/a>Read more</a><a href=/a>Boots</a>", ""},
       {"<a href=/a aria-label='More on boots'>More</a>", ""},
       {"<a href=/a>Read more on boots</a><a href=/b>link()</a><a href=/c>→</a><a href=/d>más "
        "more</a>",
        ""}});
}

TEST(LinkDetails, SlipsInAnHrefAreToldFromUnusualUrls) {
  using Link = v1::MalformedLink;
  const auto expect = [](Link::Flaw flaw, const std::vector<std::string>& hrefs) {
    for (const std::string& href : hrefs) {
      const v1::LinkDetails details = Parse("<a href='" + href + "'>Go</a>").pass().link_details();
      EXPECT_EQ(details.malformed_links().empty() ? Link::FLAW_UNSPECIFIED
                                                  : details.malformed_links(0).flaw(),
                flaw)
          << href;
    }
  };
  expect(Link::FLAW_UNPARSABLE, {"http://", "https://a b.example/", "//[x"});
  expect(Link::FLAW_DOUBLED_SCHEME, {"https://https://a.example/", "http://http//a.example",
                                     "https://a.examplehttps://a.example/"});
  expect(Link::FLAW_MISSING_SCHEME, {"www.a.example", " WWW.a.example:81/b"});
  expect(Link::FLAW_BARE_EMAIL_ADDRESS, {"sales@shop.example", "a.b@shop.example?subject=Hi"});
  expect(Link::FLAW_UNFILLED_TEMPLATE,
         {"/i/{{slug}}", "${url}", "/[object Object]", "undefined", "/i/undefined/?a"});
  expect(
      Link::FLAW_UNSPECIFIED,
      {"//www.a.example/", "mailto:a@shop.example", "tel:+1", "javascript:go(`${a}`)", " /a ", "",
       "#{{x}}", "https://archive.example/2020/https://a.example/", "https://httpbin.example/",
       "logo@2x.png", "/@ann", "/undefined-behaviour", "/undefined/b"});
}

TEST(LinkDetails, AListThatReachesItsLimitIsNamed) {
  std::string html;
  for (int i = 0; i < 101; ++i) absl::StrAppend(&html, "<a href=/{{", i, "}}></a>");
  EXPECT_THAT(Parse(html).cut_lists(), ElementsAre("malformedLinks", "vagueLinks"));
}

TEST(DocumentForm, LangIsThatOfTheRoot) {
  ExpectAll([](const v1::Pass& pass) { return pass.form().lang(); },
            {{"<html lang=' de '>", "de"},
             {"<html lang='' xml:lang=fr>", "fr"},
             {"Oops<html lang=de>", "de"},
             {"<body lang=de>", ""}});
  EXPECT_TRUE(Parse("<html ⚡>").pass().form().is_amp());
}

TEST(DocumentForm, ADoctypeCountsWhereBrowsersHeedIt) {
  for (const char* html :
       {"<!DOCTYPE html>", "\uFEFF \n<!-- a > b --><!doctype html>",
        "<?xml version='1.0'?><!DOCTYPE HTML PUBLIC '-//W3C//DTD HTML 3.2//EN'>"}) {
    EXPECT_TRUE(Parse(html).pass().form().has_doctype()) << html;
  }
  for (const char* html : {"", "<html>", "<!-- <!doctype html>", "Oops<!doctype html>"}) {
    EXPECT_FALSE(Parse(html).pass().form().has_doctype()) << html;
  }
}

TEST(DocumentForm, MisdecodedTextIsQuoted) {
  const auto text = [](absl::string_view html, const char* encoding) {
    const v1::DocumentForm form = Parse(html, encoding).pass().form();
    return form.has_misdecoded_text() ? form.misdecoded_text() : "none";
  };
  EXPECT_EQ(text("<p>caf\xe9 noir", "UTF-8"), "caf\uFFFD noir");
  EXPECT_EQ(text("<title>caf\xe9</title>", "UTF-8"), "caf\uFFFD");
  EXPECT_EQ(text("<p>café", "windows-1252"), "cafÃ©");
  EXPECT_EQ(text("<!-- caf\xe9 --><p>café", "UTF-8"), "none");
  EXPECT_EQ(text("<p>\uFFFD is a character", "UTF-8"), "none");
  EXPECT_EQ(text("<p>é caf\xc3", "UTF-8"), "none");
  EXPECT_EQ(text("<p>caf&eacute;", "windows-1252"), "none");
  EXPECT_EQ(text("<p>caf\xe9 noir", "windows-1252"), "none");
}

TEST(Leftovers, PlaceholdersAreWholePartsThatThePageDoesNotShowAsCode) {
  ExpectAll(
      [](const v1::Pass& pass) {
        return pass.leftovers().title_placeholder() + pass.leftovers().description_placeholder();
      },
      {{"<title>Buy {{ name }} now</title>", "{{ name }}"},
       {"<title>%%title%% %%sep%%</title>", "%%title%%"},
       {"<meta name=description content='On [object Object]'>", "[object Object]"},
       {"<title>undefined|Shop</title>", "undefined"},
       {"<title>Boots – null - Shop</title>", "null"},
       {"<title>Why a value is undefined | null-safe code</title>", ""},
       {"<title>10%% off and 5%% back</title>", ""},
       {"<title>Using {{ name }}</title><pre>Hi {{ name }}</pre>", ""},
       {"<title>null - Manual</title><p>The value <code>null</code>", ""}});
}

TEST(Leftovers, FillerCountsInProseOnly) {
  ExpectAll(
      [](const v1::Pass& pass) { return pass.leftovers().filler_text(); },
      {{"<p>Soon. LOREM <b>iPsum</b>\n dolor sit", "LOREM iPsum dolor sit"},
       {"<pre>lorem ipsum dolor</pre><p>Lorem ipsum dolor!", "Lorem ipsum dolor!"},
       {"<p>Type <code>lorem ipsum dolor</code>", ""},
       {"<p>Say<textarea>lorem ipsum dolor</textarea><input value='lorem ipsum dolor'>", ""}});
}

TEST(Leftovers, APhpErrorCountsAsPhpPrintsIt) {
  const std::string error = "Warning: Undefined variable $a in /srv/a.php on line 3";
  ExpectAll([](const v1::Pass& pass) { return pass.leftovers().php_error(); },
            {{"<p>Price <b>Warning</b>:  Undefined variable $a in <b>/srv/a.php</b> on line "
              "<b>3</b> euros",
              error},
             {error + "\n<!doctype html><p>Boots", error},
             {"<footer>Shop<br>" + error + "</footer>", error},
             {"<pre>" + error + "</pre><p><code>" + error + "</code>", ""},
             {"<blockquote><p>" + error + "</blockquote><div hidden>" + error + "</div>", ""},
             {"<p>You may see " + error + "<p>" + error + " means that it is unset", ""},
             {"<h1>" + error + "</h1><a href=/a>" + error + "</a>", ""},
             {"<p>Warning: there are delays in town on line 3", ""}});
}

TEST(Leftovers, AFailureCountsOnAShortPage) {
  const std::string crash = "Application error: a client-side exception has occurred";
  ExpectAll([](const v1::Pass& pass) { return pass.leftovers().failure_notice(); },
            {{"<h1>Error establishing a database connection</h1>",
              "Error establishing a database connection"},
             {"<h2>" + crash, crash},
             {"<pre>" + crash + "</pre><blockquote>" + crash + "</blockquote>", ""},
             {"<h2>" + crash + "</h2>" + std::string(3000, 'a'), ""}});
}

TEST(Details, AnyMarkupGivesValidTextAndTheSameFactsInBothParsers) {
  const std::vector<std::string> pieces = {"<a href='",
                                           "'>",
                                           "</a>",
                                           "#",
                                           "{{",
                                           "}}",
                                           "é",
                                           "\xe2",
                                           "→",
                                           " on line 3",
                                           "Warning: a in b.php",
                                           "<b>",
                                           "</b>",
                                           "<br>",
                                           "<p id=x>",
                                           "<pre>",
                                           "<img src=i>",
                                           "lorem ipsum dolor",
                                           "<title>",
                                           "</title>",
                                           "more",
                                           "<html lang=é>"};
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) {
    std::string html;
    for (int j = 0; j < 20; ++j) html += pieces[random() % pieces.size()];
    EXPECT_TRUE(v1::Pass().ParseFromString(Parse(html).pass().SerializeAsString())) << html;
  }
}

}  // namespace
}  // namespace parallax::extractor
