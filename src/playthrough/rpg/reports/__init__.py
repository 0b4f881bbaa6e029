"""What `duel`, `balance` and `tune` give: as values, as rows and sentences, and as pages."""
