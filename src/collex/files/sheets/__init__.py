"""CSV files and workbooks as grids of text, and where their header stands."""
