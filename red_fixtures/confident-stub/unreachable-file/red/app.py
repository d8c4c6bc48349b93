from pages import billing

ROUTES = {}
