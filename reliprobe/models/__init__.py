"""One file for each protocol or runtime: a request in, a reply out."""
