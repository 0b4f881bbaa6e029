"""The MuseScore adapter."""
