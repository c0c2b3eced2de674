"""The spelling analyser: which letters went wrong, and which teaching pattern explains them. No Django here."""
