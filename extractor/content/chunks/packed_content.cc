#include "extractor/content/chunks/packed_content.h"

#include <string>

#include "base/wire.h"
#include "extractor/content/chunks/chunks.h"
#include "parallax/internal/content.pb.h"

namespace parallax::extractor {

internal::ParsedContent PackContent(absl::string_view text, const Markdown& markdown,
                                    size_t chunk_size) {
  internal::ParsedContent packed;
  if (text.empty() && markdown.text.empty()) return packed;
  internal::Content chunks;
  packed.set_chunks_cut(!AddChunks(markdown, chunk_size, chunks));
  for (const internal::Content::Chunk& chunk : chunks.chunks()) packed.add_digests(chunk.digest());

  constexpr size_t kTagsAndLengths = 16;
  std::string& blob = *packed.mutable_blob();
  blob.reserve(text.size() + markdown.text.size() + kTagsAndLengths + chunks.ByteSizeLong());
  base::AppendField(internal::Content::kTextFieldNumber, text, blob);
  base::AppendField(internal::Content::kMarkdownFieldNumber, markdown.text, blob);
  chunks.AppendToString(&blob);
  return packed;
}

}  // namespace parallax::extractor
