"""The game in probe.py, built into a module and played by the real `reprise`."""

import itertools
import json
import random
import re
import sys
from pathlib import Path

import pytest
from blake3 import blake3
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

SEED = bytes(range(32))
SOURCE = Path(__file__).with_name("probe.py").read_text(encoding="utf-8").splitlines()


def log_text(case, result=None, commands=("wait", "go"), **setup):
    header = {"reprise": 1, "ruleset": "probe", "rules_version": 1, "seed": SEED.hex()}
    records = [
        header | {"players": ["ann"], "setup": {"case": case, **setup}},
        *({"by": 0, "command": command} for command in commands),
        {"claim": {"result": result, "moves": 2}},
    ]
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def log(tmp_path):
    def write(*texts):
        (tmp_path / "log.jsonl").write_text("".join(texts))
        return tmp_path / "log.jsonl"

    return write


@pytest.fixture
def verify(reprise, log):
    return lambda *arguments, **setup: reprise("verify", log(log_text(*arguments, **setup))).lines[
        0
    ]


def place(code):
    [number] = [number for number, line in enumerate(SOURCE, 1) if line.strip() == code]
    return f"at my probé.py:{number}"


@pytest.mark.parametrize(
    ("case", "words", "code"),
    [
        ("clock", "no clock", "return time()"),
        ("date", "no clock", "return datetime.datetime.now()"),
        ("file", "no files", 'return open("save.txt").read()'),
        ("file_test", "no files", 'return os.path.exists("save.txt")'),
        ("network", "no network", "return socket.socket()"),
        ("thread", "no threads", "threading.Thread(target=print).start()"),
        ("urandom", "no entropy", "return os.urandom(4)"),
        ("secret", "no entropy", "return secrets.randbelow(6)"),
        ("uuid4", "no entropy", "return uuid.uuid4()"),
        ("reseed", "use random.Random(seed)", "random.seed(1)"),
        ("computed_import", "put `import colorsys`", 'return __import__("colorsys")'),
        ("recursion", "RecursionError", "return recursion(game)"),
        ("leave", "SystemExit", "sys.exit(0)"),
        ("bad_refusal", "snake-case", 'refuse("Not A Code", "no")'),
    ],
)
def test_a_fault_gives_its_line_and_cannot_be_made_a_refusal(verify, case, words, code):
    verdict = verify(case, catch=True)
    assert (verdict["verdict"], verdict["at"]) == ("engine_fault", 2)
    assert words in verdict["message"]
    assert place(code) in verdict["message"]


def test_an_exception_is_a_fault_with_its_type_message_and_line(verify, reprise, log):
    expected = "KeyError: 'no such card' " + place('raise KeyError("no such card")')
    verdict = verify("throw")
    assert verdict["verdict"] == "engine_fault"
    assert expected in verdict["message"]
    assert expected in reprise("explain", log(log_text("throw"))).lines[0]["message"]
    assert place("return statistics.mean([])") in verify("throw_in_library")["message"]


def test_the_rules_may_still_catch_an_ordinary_exception(verify):
    verdict = verify("throw", catch=True)
    assert (verdict["verdict"], verdict["code"]) == ("illegal_command", "illegal_move")


def test_exhaustion_is_a_fault_and_the_batch_goes_on(reprise, log):
    cases = ["loop", "memory_bomb", "one_huge_allocation", "recursion_in_c", "huge_output"]
    path = log(*(log_text(case, catch=True) for case in cases), log_text("honest"))
    verdicts = reprise("verify", path).lines
    assert [verdict["verdict"] for verdict in verdicts] == ["engine_fault"] * 5 + ["verified"]
    assert [verdict["code"] for verdict in verdicts[:2]] == ["out_of_fuel", "out_of_memory"]


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("generator_in_state", "self.piles['draw'][1] has the type generator"),
        ("nan_in_outcome", "outcome()['result']['speed'][0] is nan"),
        ("returns_false", "apply must change self and return nothing"),
    ],
)
def test_a_wrong_value_is_a_fault(verify, case, words):
    verdict = verify(case)
    assert verdict["verdict"] == "engine_fault"
    assert words in verdict["message"]


def test_a_refusal_undoes_its_changes(reprise, log):
    explained = reprise("explain", log(log_text("dirty_refusal"))).lines[0]
    assert (explained["verdict"], explained["code"]) == ("illegal_command", "changed_my_mind")
    assert explained["before"]["state"]["moves"] == 1


def test_output_has_no_effect(reprise, log):
    result = reprise("verify", log(log_text("noise", "quiet")))
    assert [(line["verdict"], line["scores"]) for line in result.lines] == [("verified", [2])]
    assert "hello" not in result.stderr


def test_late_imports_and_the_standard_library_work(verify):
    expected = [42, "été", "one two.", [["b", 2]], "2024-02-29 00:00:00", "Thursday", "0.3", "1/2"]
    verdict = verify("library", [*expected, "e900", {"rank": 3}, {}])
    assert verdict["verdict"] == "verified", verdict


def test_strings_hash_alike_in_every_build(verify):
    # CPython's FNV hash of one byte, in 32 bits, with a secret of zero.
    byte = ord("a")
    expected = (((byte << 7) * 1000003 ^ byte ^ 1) + 2**31) % 2**32 - 2**31
    assert verify("string_hash")["outcome"]["result"] == expected


def stream(event):
    """`below` for an event, as docs/format.md and docs/wit.md define it."""
    material = SEED + event.to_bytes(4, "little") + b"module"
    key = blake3(material, derive_key_context="reprise 1 random stream").digest()
    cipher = Cipher(algorithms.ChaCha20(key, bytes(16)), None).encryptor()
    words = (int.from_bytes(cipher.update(bytes(4)), "little") for _ in itertools.count())
    return lambda n: next(word * n >> 32 for word in words if word * n % 2**32 >= 2**32 % n)


def test_the_random_module_draws_from_the_events_stream(verify):
    below = stream(event=2)
    cards = list(range(10))
    for index in range(9, 0, -1):
        other = below(index + 1)
        cards[index], cards[other] = cards[other], cards[index]
    expected = [cards, below(1000), below(1000), (below(2**27) * 2**26 + below(2**26)) / 2**53]
    assert verify("draws")["outcome"]["result"] == expected


def test_a_generator_with_its_own_seed_is_pythons(verify):
    native = random.Random(7)
    assert verify("own_seed")["outcome"]["result"] == [native.random(), native.randrange(1000)]


def test_effects_are_reported(reprise, log):
    result = reprise("log", log(log_text("effects")), "--effects")
    happened = [line["happened"] for line in result.lines if "happened" in line]
    assert happened == [{"kind": "dealt", "card": {"rank": 7}, "to": [0]}]


def test_the_optional_methods_are_used(reprise, tmp_path):
    reprise("simulate", "probe", "--runs", "1", "--out", tmp_path / "logs")
    [path] = (tmp_path / "logs").iterdir()
    [verdict] = reprise("verify", path).lines
    # A random legal command would be "go", which gives a result.
    assert (verdict["setup"], verdict["outcome"]) == (
        {"case": "draws"},
        {"result": None, "moves": 2},
    )
    assert "1 moves so far" in reprise("state", path, "--at", "1", as_json=False).stdout
    assert "after_2_moves" in reprise("stats", path).stdout


def test_check_passes_a_sound_game(reprise):
    result = reprise("check", "probe")
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("case", "claim", "failed_pass"),
    [("global_variable", 1, "twice"), ("changing_view", None, "views")],
)
def test_check_finds_hidden_changes(reprise, log, case, claim, failed_pass):
    path = log(log_text(case, claim))
    assert reprise("verify", path).lines[0]["verdict"] == "verified"
    result = reprise("check", "probe", path)
    assert result.returncode == 1
    assert f'"pass":"{failed_pass}"' in result.stdout


def test_a_view_cannot_refuse(reprise, log):
    result = reprise("check", "probe", log(log_text("refusing_view")))
    assert result.returncode != 0
    assert "only start and apply may refuse" in result.stdout


def test_the_module_holds_nothing_of_the_builder(module):
    content = module.read_bytes()
    assert b"no such card" in content
    for private in ["open-sesame", "private-f", sys.prefix]:
        assert private.encode() not in content
    assert not list(module.parents[1].rglob("__pycache__"))


def test_a_failed_build_gives_the_line_and_writes_nothing(build, tmp_path):
    package = tmp_path / "studio"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "rules.py").write_text("from . import deck\n")
    (package / "deck.py").write_text("import random\nrandom.shuffle([1, 2])\n")
    result = build("studio/rules.py", cwd=tmp_path)
    assert result.returncode == 1
    assert re.match(r"error: random numbers .* at studio/deck.py:2\n", result.stderr)
    assert not (tmp_path / "game.wasm").exists()


def test_rules_in_utf_16_are_refused_with_the_remedy(build, tmp_path):
    (tmp_path / "rules.py").write_text("import random\n", encoding="utf-16")
    assert "save it as UTF-8" in build("rules.py", cwd=tmp_path).stderr


def test_bad_paths_are_named(build, tmp_path):
    (tmp_path / "rules.py").touch()
    assert "missing.py is not a file" in build("missing.py", cwd=tmp_path).stderr
    assert "cannot write" in build("rules.py", "--out", "rules.py", cwd=tmp_path).stderr
