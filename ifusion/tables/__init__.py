"""Reading users' tables and writing data sets."""
