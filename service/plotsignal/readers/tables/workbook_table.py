"""Tables in Excel and OpenDocument workbooks. A sheet is read as the CSV file that it would be saved as."""

import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from plotsignal import cost
from plotsignal.errors import TooLarge, Unreadable, Unusable
from plotsignal.plot import Notice
from plotsignal.readers.tables.csv_table import CsvTable
from plotsignal.readers.tables.table import Hints, Table
from plotsignal.settings import Limits
from plotsignal.wording import listed, quoted

#: The reader's memory, as a multiple of the workbook's inflated size, and at least.
MEMORY_GROWTH, MIN_MEMORY_BYTES = 4, 2**27
#: The reader's time for each byte of its memory: 5 s at least, and 20 s for the largest workbook by default.
SECONDS_A_BYTE = 4e-8


def workbook_table(data: bytes, limits: Limits, hints: Hints) -> Table:
    about, _, rows = convert(data, limits, hints).partition(b"\n")
    chosen, sheets = json.loads(about)
    if chosen is None:
        raise Unusable("unknown_sheet", f"There is no sheet {quoted(hints.sheet or '')}, but {listed(sheets)}.")
    table = CsvTable(rows, limits, hints, separator=",")
    if hints.sheet is None and (others := [name for name in sheets if name != chosen]):
        detail = f"The sheet {quoted(chosen)} was read, and not {listed(others)}. Choose with sheet=NAME."
        table.warnings += (Notice("sheets_skipped", detail),)
    return table


def convert(data: bytes, limits: Limits, hints: Hints) -> bytes:
    """calamine holds a sheet as a dense grid, and aborts if memory runs out, so one far cell could end this process."""
    size_bytes = inflated_size(data)
    if size_bytes > limits.max_body_bytes:
        raise too_large(f"inflates to {size_bytes:,} bytes, over {limits.max_body_bytes:,}")
    memory_bytes = max(MIN_MEMORY_BYTES, MEMORY_GROWTH * size_bytes)
    cost.expect(size_bytes=memory_bytes)
    settings = {
        "sheet": hints.sheet and hints.sheet[:100],
        "known_names": [name[:100] for name in hints.known_names],
        "min_rows": limits.min_points,
        "max_bytes": limits.max_body_bytes,
        "memory_bytes": memory_bytes,
    }
    command = [sys.executable, "-P", str(Path(__file__).with_name("workbook_sheet.py")), json.dumps(settings)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS_A_BYTE * memory_bytes)
    except subprocess.TimeoutExpired as error:
        raise too_large(f"takes over {error.timeout:.0f} s to read") from error
    if re.search(rb"(?i)memory|capacity overflow|limit exceeded", done.stderr):
        raise too_large(f"takes over {memory_bytes:,} bytes to read, perhaps for a cell far from the table")
    if done.returncode:
        raise unreadable(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return done.stdout


def inflated_size(data: bytes) -> int:
    """Of the parts that hold cells. The older format, which is no zip archive, is not compressed."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else ()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise unreadable(str(error)) from error
    return max(len(data), sum(part.file_size for part in parts if part.filename.endswith((".xml", ".bin"))))


def too_large(reason: str) -> TooLarge:
    return TooLarge("body_too_large", f"The workbook {reason}. Save the table alone as CSV or Parquet.")


def unreadable(reason: str) -> Unreadable:
    return Unreadable(
        "invalid_workbook",
        f"The body is a zip archive or an Office file, but no workbook that can be read ({reason[:200]}). "
        "Send an .xlsx, .xls or .ods file without a password, or the table as CSV.",
    )
