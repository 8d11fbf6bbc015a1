from django.template import Context, Template


def test_the_only_button_that_sends_a_step_is_inside_its_question_and_names_stay_text():
    source = '{% confirm "remove" label %}{{ name }} leaves.{% endconfirm %}'
    html = Template(source).render(Context({"label": "Remove <b>", "name": "<i>ada"}))
    before, question = html.split("<details")
    assert before.strip() == "<button disabled hidden></button>"
    assert "&lt;i&gt;ada leaves. <b>This cannot be undone.</b>" in question
    assert 'name="do" value="remove">Yes, remove &lt;b&gt;</button>' in question
