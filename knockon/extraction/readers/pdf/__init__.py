"""PDF as prose: characters to lines, lines to blocks in reading order, blocks to paragraphs."""
