"""Reorderings, null copies and the rules on which questions get them. Pure: no files, network or clock."""
