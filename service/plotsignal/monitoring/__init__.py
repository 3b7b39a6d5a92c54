"""Holds a batch of predictions against a reference: the periods, the tests, the loss and the onset."""
