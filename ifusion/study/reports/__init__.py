"""Ethics documents and the experiments' reports."""
