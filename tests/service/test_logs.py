import json
import subprocess
import sys

LOGGING = """
import logging, structlog
from service.runtime.logs import configure_logging
configure_logging()
structlog.get_logger().info("request", path="/a\\nb\\x1b[2J")
try:
    raise ValueError("refused\\nDETAIL:  Failing row contains (" + "tomorrows" + "-seed)")
except ValueError as error:
    logging.getLogger("arq.worker").exception("job failed: %s", error)
"""


def test_each_event_is_one_json_line_and_no_row_of_postgres_is_quoted():
    text = subprocess.run([sys.executable, "-c", LOGGING], capture_output=True, text=True).stderr
    request, failure = map(json.loads, text.splitlines())
    assert (request["event"], request["path"]) == ("request", "/a\nb\x1b[2J")
    assert "refused" in failure["exception"]
    assert "tomorrows-seed" not in text
