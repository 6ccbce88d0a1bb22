"""Packs that are being written, which may be unfinished or unsound, and saving them."""
