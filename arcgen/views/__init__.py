"""Pictures, charts and the review page."""
