"""A teacher's week: classes, uploads, marks and what they show."""
