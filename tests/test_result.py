from dataclasses import dataclass

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.records import Answer
from oddsaudit.report import html


@dataclass(frozen=True, repr=False)
class Answered(oa.Audit):
    def _answers(self):
        yield Answer("Is <b> safe?", "Yes & no.")


def test_the_text_the_page_and_the_json_open_with_the_summary():
    result = Answered(**vars(oa.audit(simulate.market_and_models(100), n_resamples=100)))
    assert str(result).startswith("SIMULATED DATA.\nIs <b> safe?\n  Yes & no.\n\n")
    assert result.to_dict()["summary"] == [{"question": "Is <b> safe?", "answer": "Yes & no."}]
    header = html.render(result.page(), script="").partition("</header>")[0]
    assert "<h2>Is &lt;b&gt; safe?</h2>\n<p>Yes &amp; no.</p>" in header
