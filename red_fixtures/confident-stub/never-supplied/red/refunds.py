def refund(order, ledger=None):
    order.repay()
    if ledger is not None:  # <- finding
        ledger.record(order)
