"""What an input may cost. Each limit lies well above real use, and docs/inputs.md states them all."""

# A file that is parsed whole. JSON Lines, JSON arrays, CSV, TSV, WARC, mbox and archives stream, at any size.
MAX_FILE_BYTES = 250_000_000
# A web page, a feed, a mail or a Word file's text: its parsed tree takes many times its size.
MAX_MARKUP_BYTES = 50_000_000
# Finding the article takes more than linear time. Filings, which are kept whole, may have more.
MAX_PAGE_ELEMENTS = 100_000
MAX_MAIL_HEADER_CHARACTERS = 20_000
# A file may unpack to this much, and to MAX_UNPACKED_RATIO times its own size on top.
MAX_UNPACKED_BYTES = 200_000_000
MAX_UNPACKED_RATIO = 50
# What each member counts for beside its bytes, so that a million empty ones are past the limit too.
MEMBER_BYTES = 5_000
# Archives and mail attachments inside each other.
MAX_NESTING = 5

MAX_DOCUMENT_CHARACTERS = 10_000_000
MAX_SENTENCE_CHARACTERS = 100_000
# One line, table row or JSON value, with all that it holds beside the text.
MAX_RECORD_CHARACTERS = 50_000_000

# Above the height of an Excel sheet, which a careless export writes out whole.
MAX_EMPTY_LINES_IN_A_ROW = 2_000_000
MAX_BAD_RECORDS_IN_A_ROW = 10_000
# Text that waits in memory for a date that shows whether the day or the month comes first.
MAX_UNDATED_CHARACTERS = 100_000_000

MAX_PDF_PAGES = 5_000
# For the process that parses one PDF or workbook.
MAX_PARSER_BYTES = 2_000_000_000
MAX_PARSER_SECONDS = 120
