from pages import billing

ROUTES = {"/billing": billing.page}
