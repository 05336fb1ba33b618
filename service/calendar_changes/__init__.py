"""The calendar as staff see it, and their changes to it. No unopened seed leaves here."""
