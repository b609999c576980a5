"""Numbers, lists and phrases as people read them."""
