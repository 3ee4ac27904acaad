"""The table and the teacher's page in a browser."""
