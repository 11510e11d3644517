"""The two published masked-language-model methods."""
