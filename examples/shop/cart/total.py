def total(prices):
    """The price of a cart, in cents."""

    subtotal = sum(prices)
    return subtotal
