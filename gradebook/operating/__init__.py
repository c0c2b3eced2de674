"""Keeping a school's Penmark running: health, status and backups."""
