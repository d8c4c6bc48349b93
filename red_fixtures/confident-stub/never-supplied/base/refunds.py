def refund(order):
    order.repay()
