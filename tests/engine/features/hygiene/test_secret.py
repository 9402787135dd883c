"""Secrets as people jot them down. Every value here is made up."""

import pytest

from memtend_engine.text.secrets import find_secrets
from support import MEMORY

WORD = "Qn7" + "tLx2w"
LONG = "k3Jd8Lq0" + "Zx5Vb2Nm" + "7Rt4Wy6P" + "c9Hf1Gs"


@pytest.mark.parametrize(
    ("form", "value"),
    [
        *(
            (form, WORD)
            for form in (
                "user=picker pass={}",
                "DB_PASS={}",
                "user: picker, pass: {}",
                "The password is {}.",
                "The password for the cold store is `{}`",
                "Wi-Fi password {}",
                "| Password | {} |",
                "pw: {}",
                "Login: picker / {}",
                "senha: {}",
                "Пароль: {}",
                "press --password {} --dry",
                "mysql -u picker -p{} crates",
                "sshpass -p '{}' ssh barn",
                "redis-cli -h barn -a {}",
                "curl -u picker:{} https://barn.test",
                "echo {} | sudo -S reboot",
            )
        ),
        ("The sudo password is {}", "quince" + "42"),
        ("The bot is {}", "7012345678" + f":AA{LONG}ab"),
        ("https://api.telegram.org/bot{}/send", "7012345678" + f":AA{LONG}ab"),
        ("Discord: {}", f"M{LONG[:24]}.Gab3_x.{LONG}"),
        ("press --token {}", LONG),
        ("Use {}", f"gsk_{LONG}"),
    ],
)
def test_exactly_the_value_is_found(form, value):
    text = form.format(value)
    assert [text[start:end] for _, start, end in find_secrets(text)] == [value]


@pytest.mark.parametrize(
    "text",
    [
        "pass=1204 fail=3, pass=98.5% and pass=120/140",
        "The second pass: ES2015 output, with bypass=Stage2",
        "The password is argon2id-hashed, and the password is 12-character at least.",
        "The password is required. Password reset2FA.ts handles it.",
        "mysql -u root -p crates, mysql -P3306 or mysql -p$DB_PASSWORD",
        "press --password <password> --token $TOKEN",
        "Login: https://barn.test:8443/v2",
        "Login: OAuth2 / SAML2.0",
        'type NoPassword = Omit<Picker, "password">; password: Secret<String>, password: Uint8Array',
        "login(password: String!), password: string|null, pub password: std::string, password: SecretStr?",
        "docker login -p ${TOKEN}",
        "Each token: `--barn-shade-950`, and leaseToken: row0.revisionNumber",
    ],
)
def test_prose_placeholders_and_code_are_not(text):
    assert find_secrets(text) == []


def test_redacting_touches_only_the_secret(store):
    path = store.memory(
        "db", "Database", "Use pg://app:quince@db.barn.net/app\n\nThe quince rows are in `quince/a.sql`."
    )
    before = store.read(path)
    store.run("fix", "--select", "secret", "--unsafe")
    assert store.read(path) == before.replace(":quince@", ":REDACTED@")


def test_a_repeated_secret_is_in_no_finding_and_goes_everywhere(store):
    path = store.write(f"{MEMORY}/archive/db.md", f"pass={WORD}, so type {WORD} at the prompt.\n")
    [finding] = store.findings("secret")
    assert WORD not in str((finding.subject, finding.message, finding.quote, finding.proof))
    store.do(finding.fixes[0])
    assert store.read(path) == "pass=REDACTED, so type REDACTED at the prompt.\n"


def test_a_dry_purge_forgets_nothing(store):
    store.memory("db", "Database", f"pass={WORD}")
    store.run("fix", "--select", "secret", "--unsafe")
    assert "would forget 1 operation" in store.run("purge", "--dry-run").out
    assert "Forgot 1 operation" in store.run("purge").out


@pytest.mark.parametrize(("host", "level"), [("example.com", "note"), ("orchard.coop", "error")])
def test_a_sample_login_is_masked_but_not_redacted_unasked(store, host, level):
    store.memory("login", "Signing in", f"email: picker@{host}\npassword: {WORD}")
    [finding] = store.findings("secret")
    assert (finding.severity, finding.fixes[0].recommended) == (level, level == "error")
    assert WORD not in finding.quote
