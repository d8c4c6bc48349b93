def archive_invoice(store, number):
    try:
        store.archive(number)
    except Exception:
        log.exception("archiving failed")
        return {"success": False}
    return {"success": True}
