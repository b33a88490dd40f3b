class HarnessError(Exception):
    """Something that the user must mend; the text says what."""
