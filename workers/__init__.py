"""The arq workers, which solve deals, keep the calendar full and send events. They hold no SQL."""
