"""A tune as MEI, for an engraver whose own reader of ABC knows one voice, and no endings or changes of key."""
