"""Lines, tables and workbooks, in and out."""
