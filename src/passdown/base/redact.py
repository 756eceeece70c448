"""Taking secrets and private text out of anything that is stored or sent."""

import re
from collections.abc import Iterable

from passdown.base.errors import PassdownError
from passdown.base.text import clean

MASK = "[redacted]"

_NAME = (
    r"(?i:pass(?:word|wd|phrase)|[_.-]p(?:ass|wd)|secret|token|credentials?|api key"
    r"|(?:api|access|account|private|secret|signing|encryption|master|auth|client)[_-]?key"
    r"(?:[_-](?:base|data))?)|\bPASS(?==)|\bPwd|\"auth\b|IDENTIFIED BY"
)
_QUOTED = r"\\?\"[^\"\n]{3,500}\"|'[^'\n]{3,500}'|`[^`\n]{3,500}`"
_NO_VALUE = (
    r"(?i)[$<{%]|(?:\.\.?|~|/[a-z]+)/|\[redacted|(?:true|false|none|null)$|[a-z_]+(?:\.[a-z_]+)+$"
)

# Name, pattern, made-up example. Where a pattern has a group `s`, only that part is masked.
# Where it has a group `name`, `_is_secret` has the last word.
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
    (
        "URL password",
        r"://[^\s:/@]{0,200}:(?!\d+/)(?P<s>[^\s]{1,300})@(?=[\w\[])",
        "postgres://app:pa55@db/x",
    ),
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
        r"(?:\bcurl [^\n]{0,200}?(?:-u|--user) [\"']?[^\s:]{1,80}:|\bmysql\w* [^\n]{0,100}?(?<= )-p"
        r"|\b(?:sshpass|mongo\w*|(?:docker|podman|az|helm \w+) login) [^\n]{0,100}?(?<= )-p ?"
        r"|\bredis-cli [^\n]{0,100}?(?<= )-a |-pass(?:in|out)? pass:)"
        rf"(?P<s>{_QUOTED}|[^\s$<`\"'-][^\s`\"']*)",
        "mysql -u root -phunter22",
    ),
    (
        "key variable",
        r"(?:[A-Z]_KEY ?[=:] ?[\"'`]?|[?&](?:sig|key|X-Amz-Signature)=)(?P<s>[\w+/=%.-]{16,})",
        "MAILER_KEY=" + "a1" * 10,
    ),
    ("URL token", r"://(?P<s>[\w-]{24,200})@", "https://" + "a1" * 16 + "@example.com/x"),
    ("XML secret", rf"(?:{_NAME})>(?P<s>[^<\s$]{{3,500}})</", "<password>hunter</password>"),
    (
        "labelled secret",
        rf"(?P<name>{_NAME})(?P<more>_[A-Z]{{1,12}})?[\\\"'`*\]]{{0,3}}"
        r"(?P<glue>[ \t]{0,20}(?::=?|=>|=(?!=)|,(?= ?[\"']))\*{0,2}[ \t]{0,20}| is | to | )"
        rf"(?!(?:is|to) |(?:{_NAME})\W)(?P<s>{_QUOTED}|[^\s\"'`]{{0,2000}}[^\s\"'`,;.)])",
        "DB_PASSWORD=hunter22",
    ),
]

_TAG = r"(?<!`)</?private>|</?private>(?!`)"  # alone in a code span, it is only being named
_PRIVATE = re.compile(rf"(?:{_TAG})(?<!/private>)(.*?)(?:</private>|\Z)", re.DOTALL | re.IGNORECASE)
_NESTING = re.compile(f"({_TAG})", re.IGNORECASE)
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
            for span in _PRIVATE.findall(clean(text)):
                numbered = [word for word in re.findall(r"[\w-]{6,}", span) if not word.isalpha()]
                parts = (part.strip() for part in [*span.split("\n"), *numbered])
                self._private.update(part for part in parts if len(part) >= 4)

    def __call__(self, text: str) -> str:
        text = _without_private(clean(text))
        for span in sorted(self._private, key=len, reverse=True):
            if span in text:
                whole = rf"(?<![A-Za-z\d]){re.escape(span)}(?![A-Za-z\d])"
                text = text.replace(span, MASK) if len(span) > 5 else re.sub(whole, MASK, text)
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
    if "glue" in match.re.groupindex and not _is_secret(match):
        inner = match.re.sub(_mask, match["s"]) if len(match["s"]) < 200 else match["s"]
        return match[0][:start] + inner  # the word after one label may hold another
    return match[0][:start] + MASK + match[0][end:]


def _is_secret(match: re.Match[str]) -> bool:
    """Fixes often name a token or a password, so the value must look like one, or be assigned."""
    name, glue, value = match["name"], match["glue"].strip(" \t*"), match["s"].strip("\\\"'`")
    quoted = value != match["s"]
    if re.match(_NO_VALUE, value) or re.match(r"[\w.]+\(\)$" if quoted else r"[\w.]+[(\[]", value):
        return False
    wordy = re.fullmatch(r"[A-Za-z]+\d{0,3}(?:[-_/ ][A-Za-z]+\d{0,3})+|[^\W\d]{0,23}", value)
    if (
        len(value) >= 6
        and not wordy
        and re.search(r"[\d!@#%]|[A-Za-z]{24}", value)
        and value.isascii()
    ):
        return glue != "," or name.isupper()
    if match["more"] or glue in ("to", ","):
        return False
    if name.lower() in ("token", "credential", "credentials") and not name.isupper():
        return glue == "=" and len(value) >= 8
    if glue in ("", "is"):
        return quoted and (name.isupper() or glue == "is")
    ends_line = match.string[match.end() :][:1] in ("", "\n")
    return quoted or "=" in glue or (len(value) >= 6 and (name.isupper() or ends_line))
