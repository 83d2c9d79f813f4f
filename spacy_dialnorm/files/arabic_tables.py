"""What the readers of tables know about Arabic ones."""

# MADAR CODA is quoted like a spreadsheet, but its published scores count the marks as text.
MADAR_HEADER = "sentID.BTEC\t"
# Usual names for a column of text, and for one in the conventional orthography.
TEXT_NAMES = ["النص", "نص", "التغريدة", "تغريدة"]
TARGET_NAMES = ["coda"]
