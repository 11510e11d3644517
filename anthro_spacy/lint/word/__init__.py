"""A copy of a Word document with the findings as comments, and the rewrites as tracked changes."""
