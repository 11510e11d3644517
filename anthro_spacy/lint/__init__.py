"""`anthro lint`: from scored mentions to findings that an editor can act on."""
