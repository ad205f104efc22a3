"""The errors that users see: each carries one sentence that says what to do."""


class KnockonError(Exception):
    """The work failed. The command line exits with 1."""


class UsageError(KnockonError):
    """The call itself was wrong. The command line exits with 2."""


class Unreadable(KnockonError):
    """One input cannot be used. A build skips it and names the reason."""


class Unavailable(KnockonError):
    """The graph's server is down, or holds half a graph. HTTP answers 503."""
