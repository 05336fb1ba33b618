"""The OpenAPI document, and the page at `/docs` that is drawn from it."""
