"""Only UTF-8 is read. Another encoding is named and converted, and its bytes are never lost. Secrets are made up."""

import pytest

from support import MEMORY

PAGE = f"{MEMORY}/pears.md"
TOKEN = "ghp_" + "k3Vd8Qn1Zr6Tb0Xw5Hy2Mc9Lf4Js7Pa1Ge8U"
PASSWORD = "vw8rk2" + "Mz5qt9xb"


def saved(store):
    return (store.root / PAGE).read_bytes()


@pytest.mark.parametrize(
    ("text", "encoding", "is_certain"),
    [
        ("Crème brûlée — 梨.\r\nServe cold.\r\n", "utf-16", True),
        ("Crème brûlée — 梨.\n", "utf-32", True),
        ("Serve the pears cold.\n", "utf-16-be", False),
        ("Café “crème”.\n", "cp1252", False),
        ("梨は寒さに強い。", "shift-jis", False),
        ("Груши растут в саду, и мы их собираем осенью.", "cp1251", False),
    ],
)
def test_another_encoding_is_converted_and_undone(store, text, encoding, is_certain):
    store.write(PAGE, text.encode(encoding))
    [finding] = store.findings("unreadable")
    assert (
        "UTF-8" in finding.message
        and [fix.recommended for fix in finding.fixes if fix.recommended] == [True] * is_certain
    )
    results = []
    for fix in finding.fixes:
        store.do(fix)
        results.append(saved(store))
        store.run("undo")
        assert saved(store) == text.encode(encoding)
    assert text.encode() in results


@pytest.mark.parametrize(("stray", "read"), [(b"\x93dry\x94\n", "“dry”\n"), (b"caf\xe9\n", "café\n"), (b"\0\0", "")])
def test_stray_bytes_are_mended_and_the_rest_stays(store, stray, read):
    store.write(PAGE, "Cold — always.\n".encode() + stray)
    store.do(store.findings("unreadable")[0].fixes[0])
    assert saved(store).decode() == f"Cold — always.\n{read}"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "cp1252"])
def test_a_preview_shows_the_text_and_no_secret(store, encoding):
    store.write(PAGE, f"The café gate.\r\ntoken {TOKEN}\r\npassword: {PASSWORD}\r\n".encode(encoding))
    [finding] = store.json("audit", "--select", "unreadable")["findings"]
    assert finding["fixes"]
    for choice, _ in enumerate(finding["fixes"], 1):
        shown = store.run("fix", "--id", finding["id"], "--choice", str(choice), "--dry-run").out
        assert "gate." in shown and TOKEN[4:] not in shown and PASSWORD not in shown


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_purge_finds_a_secret_in_any_encoding(store, encoding):
    store.write(PAGE, f"The café gate.\ntoken {TOKEN}\n".encode(encoding))
    store.run("changes", "--reviewed")
    store.run("delete", PAGE)
    assert store.json("log")["operations"]
    store.run("purge")
    assert store.json("log")["operations"] == []


@pytest.mark.parametrize("secret", ["", TOKEN])
def test_a_copy_in_utf16_is_restored_without_its_purged_secret(store, secret):
    store.write(PAGE, f"The café gate. {secret}\n".encode("utf-16"))
    store.run("changes", "--reviewed")
    store.write(PAGE, "Gone.\n")
    store.run("purge")
    store.run("restore", PAGE)
    assert saved(store).decode("utf-16") == f"The café gate. {'*' * len(secret)}\n"
