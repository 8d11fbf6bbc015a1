from humanness.scoring.questionnaires.instruments import load_instrument
from humanness.scoring.report.page import report_html
from humanness.scoring.report.participant_tables import participants_file_section

TABLE = """judge,condition,finished,excluded,age,plays,experience,remark,email,consented_at
a,told,yes,,20,Often,1,I live at 4 Elm Road,a@example.org,2026-01-01
b,told,no,no,30,Often,2,Fun,b@example.org,2026-01-01
c,blind,yes,,40,None,2,,c@example.org,2026-01-01
d,blind,yes,NA,-99,Often,,Dull,d@example.org,2026-01-01
d,blind,yes,NA,-99,Often,,Dull,d@example.org,2026-01-01
e,blind,yes,Too fast,99,None,3,,e@example.org,2026-01-01
"""


class Tables(list):
    def add(self, tag, text):
        pass

    def table(self, table):
        self.append([table.header, *table.rows])


def test_a_participant_table_is_counted_and_summarised_by_condition(tmp_path):
    (path := tmp_path / "people.csv").write_text(TABLE)
    section = participants_file_section(path, ["-99"])
    assert section(tables := Tables()) == ["5 people took part, of whom 4 finished."]
    assert tables[0] == [
        ["People", "All", "blind", "told"],
        ["Took part", "5", "3", "2"],
        ["Finished", "4", "3", "1"],
        ["Did not finish", "1", "0", "1"],
        ["Excluded, in all", "1", "1", "0"],
        ["Excluded: Too fast", "1", "1", "0"],
        ["Remaining", "4", "2", "2"],
    ]
    assert tables[1][1:] == [
        ["age", "Mean (SD)", "30.00 (10.00)", "40.00 (–)", "25.00 (7.07)"],
        ["", "No answer", "1", "1", "0"],
        ["plays", "None", "1 (25%)", "1 (50%)", "0 (0%)"],
        ["", "Often", "3 (75%)", "1 (50%)", "2 (100%)"],
        ["experience", "1", "1 (33%)", "0 (0%)", "1 (50%)"],
        ["", "2", "2 (67%)", "1 (100%)", "1 (50%)"],
        ["", "3", "0 (0%)", "0 (0%)", "0 (0%)"],
        ["", "Mean (SD)", "1.67 (0.58)", "2.00 (–)", "1.50 (0.71)"],
        ["", "No answer", "1", "1", "0"],
        ["remark", "Answered in words", "3", "1", "2"],
        ["", "No answer", "1", "1", "0"],
    ]
    assert "Elm Road" not in report_html(sections=[section])


def test_an_instrument_gives_the_wording_and_the_scale(tmp_path):
    (path := tmp_path / "people.csv").write_text("judge,experience\na,1\nb,A great deal\n")
    participants_file_section(path, instrument=load_instrument("van-ham"))(tables := Tables())
    assert [row[0] for row in tables[0][1:]] == ["Took part", "Excluded, in all", "Remaining"]
    assert tables[1][1] == ["How much have you played video games?", "1: Hardly at all", "1 (50%)"]
    assert tables[1][-2:] == [["", "7: A great deal", "1 (50%)"], ["", "Mean (SD)", "4.00 (4.24)"]]
