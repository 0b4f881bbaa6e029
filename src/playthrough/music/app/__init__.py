"""The app: a server on this machine, and its page. It uses only the public interface of `playthrough.music`."""
