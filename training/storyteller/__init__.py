"""Training the storyteller's adapter, and its choice among drafts."""
