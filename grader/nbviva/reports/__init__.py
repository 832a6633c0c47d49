"""Shows marks: terminal, HTML, CSV, LMS and CI."""
