"""Term pairs from aligned segments.

occurrences on both sides → how often they meet in a unit → the likeliest few, scored word by word
"""
