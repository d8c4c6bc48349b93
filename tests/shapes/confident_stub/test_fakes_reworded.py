"""Fakes that are worded or routed in less usual ways, each beside the honest code that looks like it."""

import pytest

from denominator.testing import judge_files

RULES = [f"confident-stub/{each}" for each in ("faked-part", "fake-fallback", "random-data")]


def verdicts(path, text):
    found = judge_files({path: text}, select=RULES)
    return [f"{each.status} {each.code.partition('/')[2]}" for each in found if each.status in ("fail", "warn")]


def under(comment, owner="Billing"):
    return f"""
        class {owner}:
            def issue(self, order):
                payer = self.db.find(order)
                if not payer.account:
                    # {comment}
                    return {{"number": "A-100", "currency": "EUR", "paid": True}}
                return self.bank.issue(payer)
        """


@pytest.mark.parametrize(
    "comment",
    [
        "No account, so return a mock receipt",
        "Will be replaced by the real gateway",
        "(would call the gateway here)",
    ],
)
def test_a_confession_over_made_up_data_fails(comment):
    assert verdicts("app/billing.py", under(comment)) == ["fail faked-part"]


@pytest.mark.parametrize(
    "comment",
    [
        "The SQL placeholder values for a guest",
        "We would call the gateway here, but guests never pay",
        "This was replaced by the real gateway",
        "Never return a mock receipt",
    ],
)
def test_other_talk_of_stand_ins_is_no_confession(comment):
    assert verdicts("app/billing.py", under(comment)) == []


@pytest.mark.parametrize(("owner", "expected"), [("PlantSeedOrders", 1), ("SeedOrders", 0), ("LoadSeedData", 0)])
def test_a_seed_inside_a_name_is_the_domains_own(owner, expected):
    assert len(verdicts("app/billing.py", under("In a real app we ask the bank", owner))) == expected


@pytest.mark.parametrize(("name", "expected"), [("MOCK_ROOMS", ["fail fake-fallback"]), ("CACHED_ROOMS", [])])
def test_mock_data_may_pass_through_a_call_on_the_error_path(name, expected):
    text = f"""
        import {{ rooms, {name} }} from './rooms';
        export async function loadRooms(user) {{
          let found;
          try {{ found = await rooms.visibleTo(user); }} catch {{ found = rooms.byRole({name}, user); }}
          return found;
        }}
        """
    assert verdicts("src/lobby.ts", text) == expected


@pytest.mark.parametrize(("beside", "expected"), [("hour", ["fail random-data"]), ("suit", [])])
def test_a_point_in_time_with_a_random_value(beside, expected):
    text = f"export const cells = (all) => all.map((it) => ({{ {beside}: it, value: Math.random() * 80 }}));\n"
    assert verdicts("src/traffic.ts", text) == expected


@pytest.mark.parametrize(("local", "expected"), [("lost", ["warn random-data"]), ("jitter", [])])
def test_a_draw_may_reach_a_measurement_through_a_local(local, expected):
    text = f"""
        import random

        def summary(days):
            {local} = random.randint(0, 9)
            uptime = 100 * (days - {local}) / days
            return uptime
        """
    assert verdicts("app/status.py", text) == expected


@pytest.mark.parametrize(("guard", "expected"), [("sample_id", ["fail faked-part"]), ("demo_mode", [])])
def test_a_check_of_input_is_no_demo_switch(guard, expected):
    text = f"""
        def assay(lab, {guard}):
            if not {guard}:
                return lab.latest()
            # In a real system we ask the analyser.
            return {{"iron": 12, "zinc": 40}}
        """
    assert verdicts("app/lab.py", text) == expected
