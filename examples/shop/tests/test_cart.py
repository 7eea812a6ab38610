import unittest

from cart.total import total


class CartTest(unittest.TestCase):
    def test_sum(self):
        self.assertEqual(total([300, 200]), 500)
