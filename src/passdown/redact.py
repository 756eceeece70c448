"""Taking secrets and private text out of anything that is stored or sent."""

import re
from collections.abc import Iterable

from passdown.errors import PassdownError
from passdown.text import clean

MASK = "[redacted]"

_NAME = (
    r"(?:pass(?:word|wd|phrase)|[_.-]p(?:ass|wd)|secret|token|credentials?|"
    r"(?:api|access|account|private|secret|signing|encryption|master|auth)[_-]?key(?:[_-]base)?)"
)
_QUOTED = r"\\?\"[^\"\n]{3,500}\"|'[^'\n]{3,500}'"

# Name, pattern, made-up example. Where a pattern has a group `s`, only that part is masked.
PATTERNS = [
    (
        "private key",
        r"-----BEGIN[A-Z ]{0,30} PRIVATE KEY(?s:.*?)(?:-----END[A-Z ]{0,40}-----|\Z)",
        "-----BEGIN RSA PRIVATE" + " KEY-----\nMIIEmadeUp\n-----END RSA PRIVATE KEY-----",
    ),
    ("AWS key id", r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}", "AKIA" + "Q7" * 8),
    ("Google key", r"AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}", "AIza" + "x7" * 18),
    (
        "model API key",
        r"(?<![^\W_])sk-(?:ant-[\w-]{8,}|(?=[\w-]{0,60}[\dA-Z])[\w-]{20,})",
        "sk-ant-" + "a1" * 12,
    ),
    ("Stripe key", r"(?:[sr]k_(?:live|test)|whsec)_\w{12,}", "sk_live_" + "a1" * 12),
    ("GitHub token", r"gh[pousr]_\w{20,}|github_pat_\w{20,}", "ghp_" + "a1" * 18),
    ("GitLab token", r"gl(?:pat|rt|dt|ptt)-[\w.-]{18,}", "glpat-" + "a1" * 10),
    ("Slack token", r"x(?:ox[a-z]|app)-[\w-]{10,}", "xoxb-" + "12-ab" * 5),
    (
        "webhook",
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<s>[\w/-]{16,})",
        "hooks.slack.com/services/" + "T0/B0/" + "a1" * 12,
    ),
    (
        "service token",
        r"\b(?:(?:npm|hf|gsk|dop_v1|shpat|sbp|lin_api)_|xai-|hvs\.|dapi)[A-Za-z0-9]{28,}[\w-]*"
        r"|pypi-[\w-]{40,}|SG\.[\w-]{16,}\.[\w-]{16,}|AGE-SECRET-KEY-\w+|\b\d{8,10}:AA[\w-]{30,}",
        "npm_" + "a1" * 18,
    ),
    ("JWT", r"(?<![\w-])eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*", "eyJ" + "hbGciOiJ9.eyJzdWIiOjF9.c2ln"),
    ("URL password", r"://[^\s:/@]{0,200}:(?P<s>[^\s/]{1,300})@", "postgres://app:pa55@db/x"),
    (
        "authorization header",
        r"(?i:authorization[\"']?\s?[:=]\s?[\"']?(?:bearer|basic|token)"
        r"|bearer(?= [\w.~+/=-]{0,40}\d))"
        r" (?P<s>[\w.~+/=-]{8,})",
        "Authorization: Basic dXNlcjpwYXNz",
    ),
    (
        "cookie header",
        r"(?i:cookie): ?(?P<s>[\w.-]{1,60}=[^\s\"']{4,}(?: [\w.-]{1,60}=[^\s\"']*)*)",
        "Cookie: sid=" + "a1" * 8,
    ),
    (
        "password flag",
        r"(?:--(?:password|token|api-key|secret) (?=\S*[\d_])|\bcurl [^\n]{0,200}?(?:-u"
        r"|--user) [\"']?[^\s:]{1,80}:"
        rf"|\bmysql\w* [^\n]{{0,100}}?(?<= )-p|\bsshpass -p ?)(?P<s>{_QUOTED}"
        rf"|[^\s$<`\"'-][^\s`\"']*)",
        "mysql -u root -phunter22",
    ),
    (
        "assigned secret",
        rf"(?i:{_NAME})(?:_[A-Z]{{1,12}})?=(?![=$<{{]|(?i:true|false|none|null)\b)"
        rf"(?P<s>{_QUOTED}|[^\s\"'`]*[^\s\"'`,;.)])",
        "DB_PASSWORD=hunter22",
    ),
    (
        "key variable",
        r"(?:[A-Z]_KEY ?[=:] ?[\"']?|[?&](?:sig|key|X-Amz-Signature)=)(?P<s>[\w+/=%.-]{16,})",
        "MAILER_KEY=" + "a1" * 10,
    ),
    ("URL token", r"://(?P<s>[\w-]{24,200})@", "https://" + "a1" * 16 + "@example.com/x"),
    (
        "password of letters",
        r"(?:(?:PASSWORD|SECRET|_TOKEN|_KEY) ?(?:: | = )|(?i:password): (?=\w+$))(?P<s>\w{6,})",
        "DB_PASSWORD: correcthorse",
    ),
    (
        "secret field",
        rf"(?i:{_NAME})\\?[\"']?[ \t]{{0,20}}(?::=?|=>?| is )[ \t]{{0,20}}(?![=$<{{])"
        rf"(?P<s>{_QUOTED}|(?=[^\s(]{{0,80}}[\d!@#%])[^\s\"'`(]{{5,}}[^\s\"'`,;.()])",
        '"api_key": "plain words"',
    ),
]

_PRIVATE = re.compile(r"<private>(.*?)(?:</private>|\Z)", re.DOTALL | re.IGNORECASE)
_NESTING = re.compile(r"(</?private>)", re.IGNORECASE)
_COMPILED = [re.compile(pattern, re.MULTILINE) for _, pattern, _ in PATTERNS]


class Redactor:
    """Call it on a whole text, before any cut: half a secret no longer matches its pattern."""

    def __init__(self, extra: Iterable[str] = ()) -> None:
        self._extra = []
        self._private: set[str] = set()
        for pattern in extra:
            try:
                self._extra.append(re.compile(pattern))
            except re.error as error:
                raise PassdownError(
                    f"The `redact` pattern {pattern!r} is not valid: {error}. Correct the setting."
                ) from None

    def learn(self, text: str) -> None:
        """Remember what the user marked private, since the agent may repeat it without tags."""
        if "<" in text:
            spans = (span.strip() for span in _PRIVATE.findall(clean(text)))
            self._private.update(span for span in spans if len(span) >= 6)

    def __call__(self, text: str) -> str:
        text = _without_private(clean(text))
        for span in sorted(self._private, key=len, reverse=True):
            text = text.replace(span, MASK)
        for pattern in (*_COMPILED, *self._extra):  # ours first, so that no extra can blind them
            text = pattern.sub(_mask, text)
        return text


def _without_private(text: str) -> str:
    kept, depth = [], 0
    for part in _NESTING.split(text):
        if part.lower() == "<private>":
            depth += 1
        elif depth:
            depth -= part.lower() == "</private>"
        else:
            kept.append(part)
    return "".join(kept)


def _mask(match: re.Match[str]) -> str:
    if match.groupdict().get("s") is None:
        return MASK if match[0] else ""
    start, end = (at - match.start() for at in match.span("s"))
    return match[0][:start] + MASK + match[0][end:]
