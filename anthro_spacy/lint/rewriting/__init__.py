"""The one rewriter: a plainer wording for a cue, after which its sentence is still grammatical."""

from .rewriter import Rewrite, rewrite_cue, rewrite_pronoun

__all__ = ["Rewrite", "rewrite_cue", "rewrite_pronoun"]
