"""Failed requests that pass for empty answers."""

import pytest

from support.source import verdicts

RULE = "confident-stub/failure-as-success"
LISTING = "def open_orders(client):\n  try:\n    return %s\n  except %s:\n    %s\n"
GO = "package app\nfunc (s *Shop) Count(id string) (int, error) {\n\t%s\n\treturn n, nil\n}\n"
SPEND = "async function spent(id) {\n  const { %s } = await supabaseAdmin.from('costs').select('sum');\n  %s\n}\n"
RUST = "async fn owners(pool: &Pool) -> Result<Vec<Row>> {\n    let rows = %s;\n    Ok(rows)\n}\n"
TWINS = [
    ("py", LISTING, ("client.list_orders()", "Exception", "return []"), ("client.list_orders()", "Exception", "raise")),
    ("py", LISTING, ("db.query(Order).count()", "Exception", "return 0"), ("db.count()", "NotFound", "return 0")),
    (
        "py",
        LISTING,
        ("api.orders()", "Exception", "return {}"),
        ("json.loads(path.read_text())", "Exception", "return {}"),
    ),
    ("py", LISTING, ("api.orders()", "Exception", "return []"), ("api.orders()", "Exception", "return []  # optional")),
    (
        "py",
        LISTING.replace("client", "shop"),
        ("shop.get_orders()", "Exception", "return []"),
        ("shop.read_text()", "Exception", "return []"),
    ),
    ("js", "async function due() {\n  return await api.bills().catch(%s);\n}\n", "() => []", "() => null"),
    (
        "go",
        GO,
        "n, err := s.db.CountOrders(id)\n\tif err != nil { return 0, nil }",
        "n, err := s.db.CountOrders(id)\n\tif err != nil { return 0, err }",
    ),
    ("go", GO, "n, _ := s.store.CountOrders(id)", "n, _ := strconv.Atoi(id)"),
    (
        "go",
        GO,
        "s.db.QueryRow(total, id).Scan(&n)",
        "if err := s.db.QueryRow(total).Scan(&n); err != nil { return 0, err }",
    ),
    (
        "ts",
        SPEND,
        ("data", "return sum(data ?? []);"),
        ("data, error", "if (error) throw error; return sum(data ?? []);"),
    ),
    ("ts", SPEND, ("data: rows", "return sum(rows || []);"), ("data", "if (!data) throw new Error('no rows');")),
    ("rs", RUST, "query(SQL).fetch_all(pool).await.unwrap_or_default()", "response.text().await.unwrap_or_default()"),
]


@pytest.mark.parametrize(("suffix", "template", "faulty", "honest"), TWINS)
def test_the_faulty_twin_alone_is_reported(suffix, template, faulty, honest):
    found = [verdicts(RULE, {f"src/orders.{suffix}": template % each}) for each in (faulty, honest)]
    assert found == [["warn failure-as-success"], []]
