"""Reading robots.txt as RFC 9309 says."""

import re

from protego import Protego

from termloom.sources.http import AGENT

_AGENT_LINE = re.compile(r"\s*user[ -]?agent[\s:]+([^\s#]+)", re.IGNORECASE)
_OUR_NAMES = re.compile(rf"\*$|\*?{AGENT}(?![\w-])", re.IGNORECASE)


def parse_rules(body: bytes) -> Protego:
    return Protego.parse("\n".join(map(_exact, body.decode("utf-8-sig", "replace").splitlines())))


def _exact(line: str) -> str:
    """Protego matches agents by prefix, so each is renamed to "*", our own name or "other"."""
    agent = _AGENT_LINE.match(line)
    if not agent:
        return line
    ours = _OUR_NAMES.match(agent[1])
    return f"User-agent: {ours[0] if ours else 'other'}"
