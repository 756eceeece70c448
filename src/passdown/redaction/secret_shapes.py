"""Finding secrets by a provider's prefix, or by their place in a URL, a command or a file.

Rule sets such as gitleaks report likely leaks in source files. We must cut the exact value out of
prose, in code light enough for a hook. So a provider's new prefix has to be added here.
"""

import re
from collections.abc import Iterator

from passdown.redaction import secret_values as values
from passdown.redaction.secret_values import QUOTED

# A word that starts with one of these, and goes on at random, is a provider's token.
_PREFIXES = """
    npm_ hf_ api_org_ gsk_ xai- pplx- r8_ fw_ nvapi- csk- tvly- pcsk_ lsv2_ jina_ fc- sk_ rk_ ak_
    dckr_pat_ dckr_oat_ do[opr]_v1_ shp(?:at|ca|pa|ss)_ sbp_ sb_secret_ lin_(?:api|oauth)_ ntn_
    secret_ hv[sbr]\\. dapi dp\\.(?:pt|st|ct|sa)\\. glc_ glsa_ sntry[su]_ NR(?:AK|II|AA)- PMAK- pul-
    rubygems_ pscale_ sq0(?:atp|csp)- EAA[A-Z] xkeysib- xsmtpsib- key- re_ ATATT ATBB ATCTT AKCp
    cmVmdGtu figd_ tskey- fo1_ fm[12][ar]?_ nfp_ rnd_ vc[pkiar]_ HRKU- ops_ sq[uap]_ bkua_ CCIPAT_
    CFPAT- dt0c01\\. ph[xs]_ pat-(?:na|eu)\\d- sl\\. sgp_ tfp_ pnu_ ico- duffel_ shippo_ EZ[AT]K
    LTAI AKID ABSK AVNS_ npg_ napi_ cio oy2 cf(?:ut|at|k)_ wandb_v1_ sha256~ 1//0 p8e- rdme_
"""
_ARGUMENT = rf"(?P<s>{QUOTED}|[^\s`\"'|;&-][^\s`\"']*)"
_PARAMETER = r"(?:[\"'][^\"'\n]{0,200}[\"']|[\w$]{1,80}), ?"
_DIGEST = r"(?:sha\d{1,3}|blake3):"  # after the @ of image:tag, which looks like user:password
_SAME_COMMAND = r"(?:[^\n|&;`]|;(?! )|(?<=\\)\n){0,300}?(?<= )"


def _flag(programs: str, flag: str) -> str:
    return rf"\b(?:{programs})(?:\.exe)? {_SAME_COMMAND}(?:{flag}){_ARGUMENT}"


# Name, words in lower case of which a text must hold one, pattern, made-up example.
# Where a pattern has a group `s`, only that part is masked, and only if it is no stand-in.
# A group `random` must look random, and a group `password` must look like one.
PATTERNS = [
    (
        "AWS key id",
        "akia asia abia acca",
        r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}",
        "AKIA" + "Q7" * 8,
    ),
    (
        "Google key",
        "aiza ya29 gocspx",
        r"AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}",
        "AIza" + "x7" * 18,
    ),
    (
        "model API key",
        "sk-",
        r"(?<![^\W_])sk-(?:ant-[\w-]{8,}|(?=[\w-]{0,60}[\dA-Z])[\w-]{20,})",
        "sk-ant-" + "a1" * 12,
    ),
    ("Stripe key", "k_ whsec", r"(?:[sr]k_(?:live|test)|whsec)_\w{12,}", "sk_live_" + "a1" * 12),
    ("GitHub token", "gh github_pat", r"gh[pousr]_\w{20,}|github_pat_\w{20,}", "ghp_" + "a1" * 18),
    (
        "GitLab token",
        "gl gr13",
        r"gl(?:pat|rt|dt|ptt|cbt|ft|imt|oas|soat|agent)-[\w.-]{18,}|GR1348941[\w-]{20,}",
        "glpat-" + "a1" * 10,
    ),
    ("Slack token", "xox xapp", r"x(?:ox[a-z]|app)-[\w-]{10,}", "xoxb-" + "12-ab" * 5),
    (
        "token with a provider's prefix",
        "",
        r"(?<![A-Za-z\d])(?=[\w./~-]{20})"
        rf"(?:{'|'.join(_PREFIXES.split())}|[a-z]{{2,12}}_(?:live|test|prod|pat|sk|key|token)_)"
        r"(?P<random>(?=[\w.-]{0,40}?[A-Za-z\d]{10})[\w+=-]{16,}(?:[./][\w+=-]{12,})*)",
        "dckr_pat_" + "a1" * 14,
    ),
    (
        "token with a provider's shape",
        "",
        r"(?<![A-Za-z\d])(?=[\w.:~-]{20})(?:pypi-[\w-]{40,}|SG\.[\w-]{16,}\.[\w-]{16,}"
        r"|AGE-SECRET-KEY-\w+|(?:bot)?\d{8,10}:AA[\w-]{30,}|SK[\da-f]{32}\b|[\da-f]{32}-us\d\d?\b"
        r"|[MNO][A-Za-z\d]{23,27}\.[\w-]{6}\.[\w-]{27,}|\w{14}\.atlasv1\.[\w=-]{40,}"
        r"|pat\w{14}\.[\da-f]{64}|[\w~.]{3}\dQ~[\w~.-]{31,}|AAAA[\w-]{7}:APA91[\w-]+"
        r"|A{20}[\w%]{0,9}%[\w%]{40,}|LS0tLS1CRUdJTiB(?:SU0Eg|QUklW|PUEVO|FQyBQ)[\w+/=]+)",
        "SG." + "a1" * 11 + "." + "b2" * 20,
    ),
    (
        "JWT",
        "eyj",
        r"(?<![\w-])eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*|\bsk\.eyJ[\w.-]{20,}",
        "eyJ" + "hbGciOiJ9.eyJzdWIiOjF9.c2ln",
    ),
    (
        "password hash",
        "$2 $apr1 $1$ $5$ $6$ $y$ $argon",
        r"\$(?:2[abxy]|apr1|[156y]|argon2\w{1,2})\$[\w./$=,+]{20,}",
        "$2b$12$" + "a1" * 26,
    ),
    (
        "webhook",
        "hook",
        r"(?:hooks\.slack\.com/[a-z]+|discord(?:app)?\.com/api/webhooks|office\.com/webhookb?2?"
        r"|hooks\.zapier\.com/hooks/catch)/(?P<s>[\w/@-]{12,})",
        "hooks.slack.com/services/" + "T0/B0/" + "a1" * 12,
    ),
    (
        "URL password",
        "://",
        r"://[^\s:/]{0,200}:(?!\d+(?:/|[\"',]))(?P<s>[^\s\"]{1,300})"
        rf"@(?=[\w\[$<{{/])(?!{_DIGEST})",
        "postgres://app:pa55@db/x",
    ),
    (
        "URL token",
        "://",
        rf"://(?P<s>[\w-]{{20,200}})(?::[\w-]{{0,20}})?@(?!{_DIGEST})",
        "https://" + "a1" * 16 + "@x",
    ),
    (
        "code in a URL",
        "code=",
        r"[?&]code=(?P<s>(?P<random>[\w%/=.-]{20,}))",
        "https://example.com/run?code=" + "a1" * 16,
    ),
    (
        "Go data source",
        "@tcp( @unix(",
        r"(?<![\w-])[\w-]{1,80}:(?!//)(?P<s>[^\s\"]{1,200})@(?:tcp|unix)\(",
        "app:pa55@tcp(db:3306)/app",
    ),
    (
        "user, password and host",
        "@",
        r"(?<![^\s\"'`=])(?!mailto|npm)[\w.-]{2,40}:(?P<s>(?P<password>[^\s:/@\"']{6,80}))"
        rf"@(?!{_DIGEST})[a-z][\w.-]",
        "app:hunter22@db:5432",
    ),
    (
        "Oracle login",
        "sqlplus oracle: expdp impdp rman",
        r"(?:\b(?:sqlplus|expdp|impdp|rman target) (?:-\w+ )?|oracle:\w+:)\w+/(?P<s>[^\s@]+)",
        "sqlplus scott/hunter22@db",
    ),
    (
        "bearer token",
        "bearer",
        r"(?i:bearer) (?=[\w.~+/=-]{0,40}\d)(?P<s>[\w.~+/=|-]{8,})",
        "Bearer " + "a1" * 8,
    ),
    (
        "authorization header",
        "authorization",
        r"(?i:authorization[\"']?\s?[:=]\s?[\"']?(?:bearer|basic|token)) (?P<s>[\w.~+/=|-]{8,})",
        "Authorization: Basic dXNlcjpwYXNz",
    ),
    (
        "cookie header",
        "cookie",
        r"(?i:cookie[\"']?:| --cookie) ?[\"']?"
        r"(?P<s>[\w.-]{1,60}=[^\s\"']{4,}(?: [\w.-]{1,60}=[^\s\"']*)*)",
        "Cookie: sid=" + "a1" * 8,
    ),
    (
        "user and password in a flag",
        "curl http xh smb rpcclient lftp",
        rf"\b(?:curl|https?|xh|smb\w+|rpcclient|lftp)(?:\.exe)? {_SAME_COMMAND}"
        r"(?:-[a-zA-Z]{0,4}[uU]|-a|--(?:proxy-)?user|--auth)[ =]?"
        r"[\"']?[^\s:%,/\"']{0,80}[:%,](?!//)(?P<s>[^\s\"'`]+)",
        "curl -u me:hunter22",
    ),
    (
        "user without a password in a flag",
        "curl",
        rf"\bcurl {_SAME_COMMAND}(?:-u|--user) [\"']?(?P<s>(?P<random>[\w-]{{16,}})):",
        "curl -u " + "a1" * 12 + ":",
    ),
    (
        "password that touches -p",
        "mysql mariadb 7z rar",
        _flag(
            r"mysql\w*|mariadb[\w-]*|7z[az]?|(?:un)?rar", r"-p(?!\d+:\d|(?:rint0?|erm|ath|rune)\b)"
        ),
        "mysql -u root -phunter22",
    ),
    (
        "password after -p",
        "mongo login twine cqlsh cypher-shell winrm nuget rabbitmq",
        _flag(
            r"mongo(?:sh|dump|restore|export|import|stat)?|cqlsh|cypher-shell|evil-winrm|nuget"
            r"|rabbitmqadmin|(?:docker|podman|buildah|skopeo|nerdctl|oras|crane auth|az|acr|cf|oc"
            r"|argocd|registry) login|twine upload",
            r"-p (?![\"']?[\d.]+:[\d$]|\d{2,5}(?!\S))",
        ),
        "docker login -u me -p hunter22",
    ),
    (
        "password after -P",
        "sql bcp ipmitool mosquitto zip",
        _flag(r"sqlcmd|[iot]sql|bcp|mssql-cli|ipmitool|mosquitto_[ps]ub|(?:un)?zip", "-P ?"),
        "sqlcmd -U sa -P hunter22",
    ),
    ("Redis password", "-cli", _flag("(?:redis|valkey|keydb)-cli", "-a "), "redis-cli -a hunter22"),
    (
        "password after -w",
        "ldap security",
        _flag(r"ldap[a-z]+|security add-\w+-password", "-w "),
        "ldapsearch -x -w hunter22",
    ),
    (
        "key after -k",
        "openssl nuget",
        _flag("openssl|nuget push", "-[kK] "),
        "openssl enc -k hunter22",
    ),
    ("SNMP community", "snmp", _flag("snmp[a-z]+", "-c (?!public)"), "snmpwalk -v2c -c hunter22"),
    ("SSH passphrase", "ssh-keygen", _flag("ssh-keygen", "-[NP] "), "ssh-keygen -N hunter22"),
    (
        "password as an argument",
        "pass: sshpass htpasswd rabbitmqctl securestring vault mosquitto_passwd",
        r"(?:-pass(?:in|out|word)? pass:|\b(?:ht|mosquitto_)passwd -\w{0,4}b\w{0,4} (?:\S+ )??\w+ "
        r"(?=\S+ *(?:$|[|>&;`]))|\brabbitmqctl (?:add_user|change_password) \S+ "
        r"|\bsshpass -p ?|ConvertTo-SecureString (?:-String )?"
        rf"|\bvault (?:login|operator unseal) (?=\S{{20}})){_ARGUMENT}",
        "rabbitmqctl add_user me hunter22",
    ),
    (
        "likely password as an argument",
        "auth net login",
        r"(?:\bAUTH (?:[a-z]+ )?|\bnet use(?:r \S+| .{1,100}?/user:\S+) "
        r"|\b(?i:login|credentials?|creds)(?: is| are|:) `?[\w.@-]{2,60}`? ?[/:] ?`?)"
        r"(?P<s>(?P<password>[^\s`\"',]+))",
        "net user me hunter22",
    ),
    (
        "user and password as one value",
        "auth cred",
        r"(?i:auth|credentials?|creds)(?:[\"']? ?[=:] ?| are )[\"'`]?[\w.@-]{2,60}[:/]"
        r"(?P<s>(?P<password>[^\s`\"',/]+))(?!/)",
        "BASIC_AUTH=me:hunter22",
    ),
    (
        "token as an argument",
        "login jwt. hmac",
        r"(?:\blogin[ =]|\bjwt\.(?:sign|verify|encode|decode)\([^\n]{1,200}?, ?[\"']"
        r"|\bhmac\.new\(b?[\"']|createHmac\([\"']\w+[\"'], ?[\"'])(?P<s>(?P<random>[\w+/=-]{16,}))",
        "cargo login " + "a1" * 16,
    ),
    (
        "password on standard input",
        "stdin chpasswd sudo token secret",
        rf"\b(?:echo|printf)(?: -n| [\"']%s[\"'])? {_ARGUMENT} ?\| ?"
        r"(?:sudo -S|(?:sudo )?chpasswd"
        r"|[^\n|]{0,200}?(?:-stdin|--with-token|secret (?:put|set|create)))",
        "echo hunter22 | sudo -S",
    ),
    (
        "user and password in a call",
        "auth login credential getconnection mysqli pdo",
        r"(?:(?i:auth\w{0,12}|login|credentials?)(?: ?= ?)?[(\[] ?"
        rf"|(?:getConnection|mysqli(?:_connect)?|PDO)\({_PARAMETER}){_PARAMETER}"
        r"[\"'](?P<s>(?P<password>[^\"'\n]+))[\"']",
        'auth=("me", "hunter22")',
    ),
    (
        "value before its name",
        "password key token secret",
        r"(?<![^\s`\"'])(?P<s>(?P<password>[^\s`\"']{8,200}))[`\"']? (?:as|is) (?:the|my|our|your) "
        r"(?:\w+ )?(?:password|API key|token|secret)(?![\w-]| (?!for|and|to|in|when)\w)",
        "hunter22 is the password for",
    ),
    (
        "line of .pgpass",
        ":543 :643 :*:",
        r"(?<![^\s\"'])[\w.*-]{1,200}:(?:[56]43\d|\*):[\w*-]+:[\w.*@-]+:(?P<s>[^\s\"']+)",
        "db:5432:app:me:hunter22",
    ),
    (
        "line of .netrc",
        "machine default",
        r"\b(?:machine \S{1,200}|default)\s+login \S{1,200}\s+password (?P<s>\S+)",
        "machine example.com login me password hunter",
    ),
    (
        "PuTTY key",
        "private-lines",
        r"Private-Lines: \d+\s(?P<s>[\w+/=]{20,}(?:\n[\w+/=]+$)*)",
        "Private-Lines: 1\n" + "a1" * 16,
    ),
]

_COMPILED = [(cues.split(), re.compile(pattern, re.MULTILINE)) for _, cues, pattern, _ in PATTERNS]


def find(text: str, lower: str) -> Iterator[tuple[int, int]]:
    """`lower` is the text in lower case."""
    for cues, pattern in _COMPILED:
        if not cues or any(map(lower.__contains__, cues)):
            yield from filter(None, map(_secret, pattern.finditer(text)))


def _secret(match: re.Match[str]) -> tuple[int, int] | None:
    parts = match.groupdict()
    if "random" in parts and not values.is_random(parts["random"]):
        return None
    if "password" in parts and not values.is_password(parts["password"]):
        return None
    if "s" not in parts:
        return match.span()
    start, end = values.unquoted(match.string, *match.span("s"))
    return None if values.is_stand_in(match.string[start:end]) else (start, end)
