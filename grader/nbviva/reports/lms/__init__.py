"""Carries grades to Canvas and Moodle."""
