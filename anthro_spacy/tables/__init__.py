"""Result tables: rows to file, and back."""
