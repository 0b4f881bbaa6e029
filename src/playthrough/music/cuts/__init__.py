"""What happens at a cut, where the next bar played is not the next bar written. Nothing here knows a format."""
