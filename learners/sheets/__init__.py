"""Reading files: text in any encoding, and tables as delimited text, workbooks or ARFF."""
