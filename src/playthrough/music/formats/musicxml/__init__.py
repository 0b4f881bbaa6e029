"""The MusicXML adapter."""
