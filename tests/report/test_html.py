import base64
import hashlib
import json
import re
from html.parser import HTMLParser

import pytest
import vl_convert

import oddsaudit as oa
from oddsaudit.report import html, vega
from tests.report.studies import HOSTILE, MARKETS, crowded, study


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.blocks, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem in ("script", "style"):
            self.blocks.append((self.tags[-1][1].get("type", self.cdata_elem), data))
        else:
            self.text += data


@pytest.mark.parametrize("name", MARKETS)
def test_the_only_code_is_the_code_with_the_published_hashes(name):
    page, found = Page(html.render(study(name).page(), script="let vega;")), {}
    for kind, block in page.blocks:
        if kind == "application/json":
            json.loads(block, parse_constant=pytest.fail)
        else:
            digest = base64.b64encode(hashlib.sha256(block.encode()).digest()).decode()
            found.setdefault(f"{kind}-src", []).append(f"'sha256-{digest}'")
    assert found == html.hashes("let vega;")
    policy = next(tag["content"] for _, tag in page.tags if "http-equiv" in tag)
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    assert not [key for _, tag in page.tags for key in tag if key in ("src", "style") or key.startswith("on")]
    ids = [tag["id"] for _, tag in page.tags if "id" in tag]
    assert len(ids) == len(set(ids))


def test_users_text_stays_text():
    page = Page(html.render(study("hostile").page(), script="").encode().decode())
    assert all(name in page.text for name in HOSTILE if name.isprintable())
    assert "\x1b" not in page.text


@pytest.mark.parametrize("name_length", [8, 400])
def test_fifty_sources_and_a_thousand_groups_fit_in_3_mb_and_the_page_says_what_it_omits(name_length):
    page = html.render(
        oa.audit(crowded(50 if name_length < 10 else 14, 1000, 3000, name_length), n_resamples=100).page()
    )
    assert len(page.encode()) < 3_000_000
    assert re.search(r"Only \d+ of \d+ are shown", page)
    assert re.search(r"Only the first \d+ of 9\d\d rows", page)


@pytest.fixture
def builds(monkeypatch, tmp_path):
    """Counts the builds of the script, with an empty cache."""
    made = []
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(vl_convert, "javascript_bundle", lambda: made.append(1) or "let bundle = 'é';\n")
    return made


fresh_script = vega.script.__wrapped__


def test_the_script_is_built_once_for_each_version(builds, monkeypatch):
    assert fresh_script() == fresh_script() == "let bundle = 'é';\n"
    assert len(builds) == 1
    assert vega.cache_folder().stat().st_mode & 0o077 == 0
    monkeypatch.setattr(vl_convert, "__version__", "99.0")
    fresh_script()
    assert len(builds) == 2


def test_a_damaged_copy_is_built_again(builds):
    whole = fresh_script()
    (kept,) = vega.cache_folder().iterdir()
    kept.write_bytes(kept.read_bytes()[:-3])
    assert fresh_script() == fresh_script() == whole
    assert len(builds) == 2


def test_a_cache_that_cannot_be_written_is_no_error(builds):
    vega.cache_folder().write_text("a file where the folder should be")
    assert fresh_script().startswith("let bundle")
