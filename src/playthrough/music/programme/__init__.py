"""Several pieces as one job: a programme, a set of tunes, a set of parts."""
