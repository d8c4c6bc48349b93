from refunds import refund

refund(next_order())
