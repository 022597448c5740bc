"""Parsons' two experiments on a catalog."""
