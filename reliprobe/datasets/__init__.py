"""Reads users' files into tasks: bytes to records (files, tables), records to questions (layouts), to tasks."""
