"""Files as such: bytes to text, sheets to grids, the cache, and whether a file may be replaced."""
