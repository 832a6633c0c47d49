"""Finds each student's files, in folders, zips and LMS downloads, and reads them."""
