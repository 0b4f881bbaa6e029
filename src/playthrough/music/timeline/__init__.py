"""A route in quarter notes and seconds."""
