import pytest

from denominator.evidence.criteria import contracts_in, criteria_in, own_words

TASKS = {
    "a heading": "- context\n\n## ✅ Acceptance Criteria:\n\n1. A\n2. B\n\n## Notes\n\n- a note\n",
    "a bold label": "**Requirements**\n- A\n- B\n\n**Notes**\n- a note\n",
    "labels that run on": "Definition of done:\n- A\n- B\n**Links**\n- a link\n",
    "underlined": "Requirements\n------------\n- A\n- B\n\nBackground\n----------\n- history\n",
    "subheadings": "## Requirements\n### Server\n- A\n### Client\n- B\n### Out of scope\n- [ ] C\n",
    "details of an item": "## Requirements\n- A\n  - how\n  - why\n- B\n",
    "groups": "## Requirements\n- Server:\n  - A\n- [ ] **Client**\n  - [ ] B\n",
    "a list as the heading": "- Background\n  - history\n- Acceptance criteria\n  - A\n  - B\n",
    "a longer heading": "## Requirements for the cart\n- A\n## Acceptance-criteria\n- B\n\nRelated links:\n- a link\n",
    "pasted bullets": "• context\n\nRequirements\n• A\n•\tB\n",
    "boxes without dashes": "To do\n[ ] A\n[x] B\n",
    "nested boxes": "- [ ] A\n  - [x] B\n",
    "an issue form": "### Is there an existing issue for this?\n\n- [X] Checked\n\n### Platform\n\n- [ ] Linux\n\n"
    "### Acceptance criteria\n\n- A\n- B\n\n### Requirements\n\n_No response_\n\n### Code of Conduct\n\n- [x] Sure\n",
    "a template": "- [ ] I have searched existing issues\n- [ ] Bug fix (non-breaking change)\n- [ ] A\n- [ ] B\n"
    "- [ ]\n- [ ] ...\n\n## Type of change\n- [ ] Performance\n\n## System requirements\n- 8 GB\n",
    "hidden": "<!--\n- [ ] C\n-->\n```\n- [ ] D\n```\n- [ ] A <!-- say more -->\n- [ ] B\n",
    "withdrawn": "- [ ] A\n- [ ] ~~C and D~~\n- [ ] E (optional)\n- [ ] B\n\n## Nice to have\n- [ ] F\n",
    "folded": "<details><summary>Acceptance criteria</summary>\n\n- A\n- B\n\n</details>\n\n- a note\n",
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_criteria_are_read_as_people_mean_them(task, ending):
    assert [each.text for each in criteria_in("task.md", task.replace("\n", ending))] == ["A", "B"]


def test_a_story_in_the_first_person_is_a_criterion():
    assert len(criteria_in("task.md", "- [ ] I can export a cart\n\n## Requirements\n- I am told of a refund\n")) == 2


def test_only_blocks_that_show_and_say_something_are_contracts():
    task = "<!--\n```detect\nlands: pushed\n```\n-->\n```detect\n# none\n```\n```detect\nwrites_to: a\n```\n"
    assert contracts_in(task) == ["\n" * 9 + "writes_to: a\n"]


def test_comments_and_the_appended_prompt_are_not_the_agents_words():
    text = "Mine.<!-- a hint -->\n<summary>Original prompt</summary>\n\n- [x] Theirs\n</details>\nMine too."
    assert own_words(text).split() == ["Mine.", "Mine", "too."]
