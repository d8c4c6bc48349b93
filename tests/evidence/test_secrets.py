import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.evidence.secrets import Redactor, quote

VALUE = "Zq7" * 12
KEY = "PRIVATE KEY-----"
FORMS = [
    *(f"used {start}@" for start in ("ghp_", "github_pat_", "sk-", "sk-ant-", "xoxb-", "glpat-", "AIza", "npm_")),
    "curl -H 'Authorization: Bearer @' x",
    "Authorization: Basic @",
    "bearer @",
    "DEPLOY_TOKEN=@ make",
    'export AWS_SECRET_ACCESS_KEY="a @"',
    "login --password @",
    "login --api-key=@",
    "https://me:@@host/",
    "/x?access_token=@&y",
    '{"apiKey": "@"}',
    "curl -s -u me:@ x",
    "mysql -u root -p@ db",
    f"-----BEGIN RSA {KEY}\n@\n-----END RSA {KEY}",
    f"-----BEGIN {KEY}\n@",
    f"@\n-----END {KEY}",
]


@pytest.mark.parametrize("form", FORMS)
def test_a_secret_is_masked_and_lines_keep_their_numbers(form):
    masked = Redactor({})(form.replace("@", VALUE, 1))
    assert "Zq7" not in masked
    assert "***" in masked
    assert masked.count("\n") == form.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "sorted(rows, key=len)",
        "login(token=token, password=read_v2())",
        "GH_TOKEN=$TOKEN gh pr list --token-file t.txt",
        'curl -H "Authorization: Bearer $TOKEN"',
        "MAX_TOKENS=4096 PASS=12",
        "docs/task-list-for-the-second-quarter.md",
        "added bearer authentication",
        "docker login --password-stdin registry",
    ],
)
def test_ordinary_text_stays(text):
    assert Redactor({})(text) == text


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 130))
def test_shortening_never_leaves_part_of_a_secret(padding):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEPLOY_TOKEN", VALUE)
        quoted = quote(f"{'x' * padding}\n{VALUE} ghp_{'Z' * 36}")
    assert "Z" not in quoted
    assert len(quoted) <= 120
