// The checks of structured data, from the HTML to the finding.

#include <string>

#include "absl/strings/str_replace.h"
#include "auditor/testing/check_cases.h"
#include "gtest/gtest.h"
#include "tests/markup/html_page.h"

namespace parallax {
namespace {

using auditor::ExpectOutcomes;
using auditor::kNotEvaluated;
using auditor::kPasses;
using auditor::Verdicts;

// In all of these, ' stands for a double quote and $ for schema.org's address.
std::string Filled(const std::string& text) {
  return absl::StrReplaceAll(text, {{"'", "\""}, {"$", "https://schema.org/"}});
}

Verdicts Html(const std::string& body) { return AuditHtml({.body = Filled(body)}); }
std::string Script(const std::string& json) {
  return Filled("<script type=application/ld+json>" + json + "</script>");
}
Verdicts Json(const std::string& json) { return Html(Script(json)); }
Verdicts Graph(const std::string& nodes) {
  return Json("{'@context':'$','@graph':[" + nodes + "]}");
}

std::string Node(const std::string& type, const std::string& members = "") {
  return "{'@type':'" + type + "'" + (members.empty() ? "" : ",") + members + "}";
}
Verdicts Item(const std::string& type, const std::string& members = "") {
  return Graph(Node(type, members));
}
Verdicts Microdata(const std::string& type, const std::string& inner) {
  return Html("<div itemscope itemtype=$" + type + ">" + inner + "</div>");
}
Verdicts Rdfa(const std::string& type, const std::string& inner) {
  return Html("<div vocab=$ typeof=" + type + ">" + inner + "</div>");
}

TEST(SchemaNames, TypesMustBeInTheVocabulary) {
  const std::string typo = Script("{'@context':'$','@type':'Prodcut'}");
  ExpectOutcomes(
      "schema-unknown-type",
      {{"misspelt", Item("Prodcut"), "warning"},
       {"nested", Item("Article", "'author':" + Node("Human")), "warning"},
       {"full name", Json("{'@type':'http://schema.org/Prodcut'}"), "warning"},
       {"Microdata", Microdata("Prodcut", ""), "warning"},
       {"RDFa", Rdfa("Prodcut", ""), "warning"},
       {"added by a script", AuditHtml({.rendered_body = typo}), "warning"},
       {"letter case", Item("product"), "notice"},
       {"other vocabulary", Json("{'@context':'https://v.example/','@type':'Card'}"), kPasses},
       {"other prefix", Item("foaf:Image"), kPasses},
       {"own term", Json("{'@context':['$',{'Card':'https://v.example/C'}],'@type':'Card'}"),
        kPasses},
       {"other Microdata", Html("<p itemscope itemtype=http://data-vocabulary.org/Crumb>"),
        kPasses},
       {"pending and retired", Graph(Node("Quiz") + "," + Node("UserLikes")), kPasses},
       {"full and prefixed", Graph(Node("$Person") + "," + Node("schema:Person")), kPasses},
       {"noindex", AuditHtml({.head = "<meta name=robots content=noindex>", .body = typo}),
        kPasses},
       {"second context", Json("{'@context':['$','https://v.example/'],'@type':'Card'}"),
        kNotEvaluated},
       {"failed render", AuditHtml({.body = typo + "<script>x</script>", .render_fails = true}),
        kNotEvaluated}});
}

TEST(SchemaNames, PropertiesMustBeInTheVocabulary) {
  ExpectOutcomes(
      "schema-unknown-property",
      {{"misspelt", Item("Person", "'jobTitel':'Cook','nmae':''"), "notice notice"},
       {"Microdata", Microdata("Person", "<b itemprop=jobTitel>C</b>"), "notice"},
       {"RDFa", Rdfa("Person", "<b property=jobTitel>C</b>"), "notice"},
       {"unknown type", Item("Human", "'jobTitel':'Cook'"), kPasses},
       {"keywords", Item("Person", "'@id':'#a','@index':'a','id':'#a'"), kPasses},
       {"actions", Item("SearchAction", "'query-input':'q','result-output':'r'"), kPasses},
       {"other vocabulary", Item("Person", "'foaf:nick':'a','https://v.example/b':1"), kPasses},
       {"Open Graph in RDFa", Rdfa("WebPage", "<meta property=og:title content=T>"), kPasses},
       {"unexpected type", Item("Person", "'price':1"), kPasses}});
}

TEST(RichResults, EachListedTypeHasItsRequirements) {
  const std::string rating = "'reviewRating':{'ratingValue':4}";
  const std::string job =
      "'title':'t','description':'d','datePosted':'2024','hiringOrganization':'h',";
  const std::string video = "'name':'n','thumbnailUrl':'/t','uploadDate':'2024'";
  const std::string post = "'author':{'name':'a'},'datePublished':'2024'";
  const std::string event = "'name':'n','startDate':'2099','location':";
  const auto offers = [](const std::string& offer) { return "'name':'n','offers':" + offer; };
  const auto variant = [&](const std::string& offer) {
    return "'name':'n','hasVariant':[" + Node("Product") + "," + Node("Product", offers(offer)) +
           "]";
  };
  const auto question = [](const std::string& members) {
    return "'mainEntity':" + Node("Question", "'name':'n'," + members);
  };
  const auto steps = [](const std::string& members) {
    return "'name':'n','image':'/i','recipeInstructions':" +
           Node("HowToSection", "'itemListElement':" + Node("HowToStep", members));
  };
  const struct {
    std::string type;
    std::string complete;
    std::string incomplete;
  } cases[] = {
      {"Car", "'name':'n','review':'r'", "'name':'n'"},
      {"Product", offers(Node("Offer", "'price':0")), offers(Node("Offer", "'price':' '"))},
      {"Product", offers(Node("Offer", "'priceSpecification':[{'price':1}]")),
       offers(Node("Offer"))},
      {"Product", offers(Node("AggregateOffer", "'lowPrice':1,'priceCurrency':'EUR'")),
       offers(Node("AggregateOffer", "'lowPrice':1"))},
      {"ProductGroup", variant(Node("Offer", "'price':1")), variant(Node("Offer"))},
      {"Review", "'author':'a','itemReviewed':{'name':'n'}," + rating, "'author':'a'," + rating},
      {"Movie", "'name':'n','image':'/i','review':" + Node("Review", "'author':'a'," + rating),
       "'name':'n','image':'/i','review':" + Node("Review", rating)},
      {"AggregateRating", "'ratingValue':4,'reviewCount':2,'itemReviewed':'n'",
       "'ratingValue':4,'itemReviewed':'n'"},
      {"Bakery", "'name':'n','address':'a'", "'name':'n','address':" + Node("PostalAddress")},
      {"MusicEvent", event + Node("VirtualLocation", "'url':'/u'"),
       event + Node("Place", "'name':'n'")},
      {"JobPosting", job + "'applicantLocationRequirements':'DE'", job + "'jobLocation':[]"},
      {"JobPosting",
       job + "'jobLocation':{'address':" + Node("PostalAddress", "'addressCountry':'DE'") + "}",
       job + "'jobLocation':{'address':" + Node("PostalAddress", "'postalCode':'1'") + "}"},
      {"Recipe", steps("'text':'t'"), steps("'name':'n'")},
      {"VideoObject", video, video + ",'hasPart':" + Node("Clip", "'name':'n','url':'/u'")},
      {"Course", "'name':'n','description':'d'", "'name':'n','description':null"},
      {"Dataset", "'name':'n','description':'d'",
       "'name':'n','description':'d','distribution':" + Node("DataDownload")},
      {"QAPage", question("'answerCount':0"),
       question("'answerCount':1,'acceptedAnswer':" + Node("Answer"))},
      {"DiscussionForumPosting", post, post + ",'comment':" + Node("Comment", "'author':'a'")},
  };
  for (const auto& [type, complete, incomplete] : cases) {
    ExpectOutcomes("schema-required-property-missing",
                   {{type + complete, Item(type, complete), kPasses},
                    {type + incomplete, Item(type, incomplete), "warning"}});
  }
}

TEST(RichResults, OnlyWhatGoogleRequiresIsMissed) {
  const auto crumb = [](int position, const std::string& members) {
    return Node("ListItem", "'position':" + std::to_string(position) + "," + members);
  };
  const auto trail = [](const std::string& first, const std::string& second) {
    return Item("BreadcrumbList", "'itemListElement':[" + first + "," + second + "]");
  };
  const std::string home = crumb(1, "'item':{'@id':'/','name':'Home'}");
  const std::string here = crumb(2, "'name':'Here'");
  const std::string gig = Node("Event", "'name':'n','startDate':'2099','location':{'@id':'#hall'}");
  const std::string hall = "'@id':'https://shop.example/page#hall','name':'Hall'";
  ExpectOutcomes(
      "schema-required-property-missing",
      {{"Microdata", Microdata("Product", "<b itemprop=name>N</b>"), "warning"},
       {"RDFa", Rdfa("Recipe", "<b property=name>Soup</b>"), "warning"},
       {"app", Item("WebApplication", "'name':'n'"), "notice"},
       {"two of a type", Graph(Node("Movie") + "," + Node("Movie", "'name':'n'")), "warning"},
       {"crumb without a link", trail(crumb(1, "'name':'Home'"), here), "warning"},
       {"crumb without a name", trail(crumb(1, "'item':'/'"), here), "warning"},
       {"last crumb", trail(home, here), kPasses},
       {"last crumb first", trail(here, home), kPasses},
       {"incomplete by id", Graph(gig + "," + Node("Place", hall)), "warning"},
       {"complete by id", Graph(gig + "," + Node("Place", hall + ",'address':'a'")), kPasses},
       {"review by id",
        Graph(Node("Product", "'name':'n','review':{'@id':'#r'}") + "," +
              Node("Review", "'@id':'#r','author':'a','reviewRating':{'ratingValue':4}")),
        kPasses},
       {"bare reference", Item("Event", "'@id':'/elsewhere#e'"), kPasses},
       {"the JSON-LD check's", Graph(Node("Product") + "," + Node("BreadcrumbList")), kPasses},
       {"not listed", Item("Article"), kPasses},
       {"an event in name only", Item("UserComments"), kPasses},
       {"nested and not named", Item("Article", "'video':" + Node("VideoObject")), kPasses}});
}

TEST(SchemaValues, DatesMustBeIso8601) {
  const auto published = [](const std::string& json) {
    return Item("NewsArticle", "'datePublished':" + json);
  };
  ExpectOutcomes(
      "schema-invalid-date",
      {{"local form", published("'05/01/2099'"), "warning"},
       {"no such day", published("'2023-02-29'"), "warning"},
       {"duration", Item("Recipe", "'cookTime':'30 minutes','prepTime':'PT5M'"), "warning"},
       {"nested time",
        Item("Store", "'openingHoursSpecification':{'opens':'9am','closes':'17:00'}"), "warning"},
       {"text", Microdata("Article", "<time itemprop=datePublished>5 March</time>"), "warning"},
       {"lenient forms", published("[2024,'2024-03','2024-03-05','2024-03-05 10:00','']"), kPasses},
       {"datetime", Microdata("Article", "<time itemprop=datePublished datetime=2024>then</time>"),
        kPasses},
       {"content", Rdfa("Article", "<i property=datePublished content=2024>then</i>"), kPasses},
       {"type not listed", Item("Person", "'birthDate':'long ago'"), kPasses}});
}

TEST(SchemaValues, OffersMustBeReadable) {
  const auto offer = [](const std::string& members) { return Item("Offer", members); };
  ExpectOutcomes(
      "schema-invalid-price",
      {{"comma", offer("'price':'1,299'"), "warning"},
       {"both ends", Item("AggregateOffer", "'lowPrice':'from 5','highPrice':-1"),
        "warning warning"},
       {"text", Microdata("Offer", "<i itemprop=price>10 €</i>"), "warning"},
       {"content", Microdata("Offer", "<i itemprop=price content=10.00>10 €</i>"), kPasses},
       {"plain", offer("'price':[10,1e21,'49.90',0,'0','',{'@value':'5'}]"), kPasses},
       {"range", Item("Store", "'priceRange':'10-20 €'"), kPasses}});
  ExpectOutcomes("schema-invalid-currency",
                 {{"name", offer("'priceCurrency':'EURO'"), "warning"},
                  {"codes", offer("'priceCurrency':['usd','BTC','ETH','']"), kPasses}});
  ExpectOutcomes(
      "schema-invalid-enumeration",
      {{"availability", offer("'availability':'Available'"), "warning"},
       {"another's member", offer("'itemCondition':{'@id':'$InStock'}"), "warning"},
       {"event", Item("Event", "'eventStatus':'$Cancelled'"), "warning"},
       {"link", Microdata("Offer", "<link itemprop=availability href=$InStock>"), kPasses},
       {"all spellings",
        offer("'availability':['InStock','http://schema.org/SoldOut',{'@id':'schema:PreOrder'}]"),
        kPasses}});
  ExpectOutcomes(
      "schema-expired",
      {{"price", offer("'priceValidUntil':'1969-12-31'"), "notice"},
       {"job", Item("JobPosting", "'validThrough':'1960-01-01T00:00'"), "notice"},
       {"future", offer("'priceValidUntil':'2999-01-01','validThrough':'1960'"), kPasses},
       {"past event", Item("Event", "'startDate':'1960','datePublished':'1960'"), kPasses}});
}

TEST(SchemaValues, RatingsMustBeOnTheirScale) {
  const auto rating = [](const std::string& members) { return Item("AggregateRating", members); };
  ExpectOutcomes("schema-invalid-rating",
                 {{"above", rating("'ratingValue':9"), "warning"},
                  {"below", rating("'ratingValue':0"), "warning"},
                  {"words", rating("'ratingValue':'great'"), "warning"},
                  {"counts", rating("'ratingCount':'1,200','reviewCount':2.5"), "warning warning"},
                  {"declared scale",
                   rating("'ratingValue':[0,'9'],'bestRating':'10','worstRating':0"), kPasses},
                  {"fractions", rating("'ratingValue':[4.5,'4.5','6/10','80%']"), kPasses},
                  {"counts as strings", rating("'ratingCount':'12','reviewCount':0"), kPasses}});
}

}  // namespace
}  // namespace parallax
