"""What the two papers' writers share: words, a GRU decoder, beam search and image features."""
