#include "extractor/content/selection/text_cues.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace parallax::extractor {
namespace {

constexpr size_t kLongestPhrase = 24;

constexpr std::pair<Cue, absl::string_view> kPhrases[] = {
    {Cue::kRelated,
     "related,you may also,you might also,you may like,you might like,more from,"
     "more stories,more articles,more like this,more on,read next,read also,also "
     "read,up next,recommended,most read,most popular,popular posts,trending,recent "
     "posts,latest posts,latest articles,similar articles,similar products,keep "
     "reading,customers also,recently viewed,don't miss,next post,previous post"},
    {Cue::kComments,
     "comments,leave a comment,leave a reply,add a comment,post a comment,your "
     "email address,customer reviews,write a review"},
    {Cue::kShare, "share,tweet,follow us,follow me,like this,copy link,pin it,email this"},
    {Cue::kLegal,
     "copyright,all rights,privacy policy,terms of,we use cookies,this site uses,this "
     "website uses,powered by,disclaimer,disclosure,advertisement,sponsored,we may "
     "earn,this post contains,this post may,by clicking,by submitting,by signing"},
    {Cue::kSignup,
     "subscribe,sign up,sign in,log in,login,register,join,newsletter,get the latest,"
     "stay up,stay informed,create an account"},
    {Cue::kAction,
     "read more,learn more,view,see all,see more,show,load more,add to,shop,buy,click,"
     "skip to,back to,get started,contact,download,reply,quote,report,sort by,filter,"
     "was this,edit this,continue reading,loading,next,previous"},
    {Cue::kByline,
     "by,written by,posted,published,updated,last updated,about the author,author,"
     "reviewed by,tags,tagged,filed under,categories,joined,posts,messages"},
    {Cue::kCredit, "photo,image,credit,source,photograph,picture,illustration,figure"},
    {Cue::kContents, "table of contents,contents,on this page,in this article,jump to"},
    {Cue::kQuestions,
     "faq,faqs,frequently asked,conclusion,final thoughts,key takeaways,summary,"
     "description,specifications,features,references"},
};

}  // namespace

Cue CueOf(absl::string_view text) {
  static const auto& table = *[] {
    auto* made = new absl::flat_hash_map<absl::string_view, Cue>;
    for (const auto& [cue, phrases] : kPhrases) {
      for (const absl::string_view phrase : absl::StrSplit(phrases, ',')) (*made)[phrase] = cue;
    }
    return made;
  }();
  if (absl::StartsWith(text, "©")) return Cue::kLegal;
  std::array<char, kLongestPhrase> start;
  const size_t size = std::min(text.size(), kLongestPhrase);
  for (size_t i = 0; i < size; ++i) {
    start[i] = absl::ascii_tolower(text[i]);
    if (i + 1 < text.size() && absl::ascii_isalpha(text[i + 1])) continue;
    const auto found = table.find(absl::string_view(start.data(), i + 1));
    if (found != table.end()) return found->second;
  }
  return Cue::kNone;
}

}  // namespace parallax::extractor
