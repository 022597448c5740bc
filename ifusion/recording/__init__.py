"""From what the browser reports to what is stored, through the privacy filter; rating and forgetting."""
