"""A typed client for Reprise's HTTP service, and checks of its receipts and webhooks.

The types of requests and answers are in `reprise_client.schema`.
"""

from ._async_client import AsyncClient
from ._client import Client
from ._errors import (
    InvalidReceipt,
    InvalidWebhook,
    LogNotJudged,
    LogRejected,
    RepriseError,
    RequestRefused,
    Unavailable,
)
from ._receipts import Claims, verify_receipt
from ._webhooks import WebhookEvent, verify_webhook

__all__ = [
    "AsyncClient",
    "Claims",
    "Client",
    "InvalidReceipt",
    "InvalidWebhook",
    "LogNotJudged",
    "LogRejected",
    "RepriseError",
    "RequestRefused",
    "Unavailable",
    "WebhookEvent",
    "verify_receipt",
    "verify_webhook",
]
