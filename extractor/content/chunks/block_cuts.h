#ifndef PARALLAX_EXTRACTOR_CONTENT_CHUNKS_BLOCK_CUTS_H_
#define PARALLAX_EXTRACTOR_CONTENT_CHUNKS_BLOCK_CUTS_H_

#include <string>
#include <vector>

#include "extractor/content/chunks/piece_packer.h"
#include "extractor/content/writers/markdown.h"

namespace parallax::extractor {

// Cuts a block into pieces that are each Markdown by themselves. Code is fenced anew, and a table
// repeats its header, unless that leaves next to no room: then both are cut as prose. The first
// piece is empty if its room is too small.
std::vector<std::string> CutBlock(const Markdown& markdown, const MarkdownBlock& block,
                                  PieceLimits limits);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_CHUNKS_BLOCK_CUTS_H_
