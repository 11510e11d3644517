"""What a user's turn says about how human they take the bot to be."""
