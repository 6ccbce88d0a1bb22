"""The application: its window, menus and start page."""
