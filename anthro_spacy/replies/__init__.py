"""Both sides of a conversation: what a bot claims to be, and how far a user goes along."""
