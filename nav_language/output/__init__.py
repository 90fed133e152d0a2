"""Routes and answers as JSON, text and pictures."""
