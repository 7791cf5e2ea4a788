"""Step 5: results as paragraphs, tables and plots."""
