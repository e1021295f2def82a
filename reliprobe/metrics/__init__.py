"""The scores and their intervals. Pure: no files, network or clock."""
