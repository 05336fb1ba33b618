"""In a package, since each hint process would import any other main module again."""

import sys

from cli.runtime.api import serve_api
from service.app import create_app
from service.settings import load_settings

serve_api(create_app(load_settings()), int(sys.argv[1]))
