"""Reading any rule: its page as rich text, and the window that searches them all."""
