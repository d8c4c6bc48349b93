from pages import billing

ROUTES = {"/billing": billing.page}
MENU = [{"label": "Billing", "href": "/help"}]
