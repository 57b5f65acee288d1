"""Writing marks: find the column and each student's row in a sheet, and fill them in."""
