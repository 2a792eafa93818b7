"""What LSP asks of a server before `initialize` and after `shutdown`, and pygls leaves out."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest, JsonRpcServerNotInitialized
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.json_rpc import RPCMessage, RPCRequest

from kazoe_query.language import _


class Lifecycle(LanguageServerProtocol):
    """Out of turn, a request gets the specification's error and a notification is dropped."""

    was_initialized = was_shut_down = False

    def handle_message(self, message: RPCMessage) -> None:
        method = getattr(message, "method", None)  # a response has none
        if refusal := self._refusal(method):
            if isinstance(message, RPCRequest):
                self._send_response(message.id, error=refusal.to_response_error())
            return
        self.was_initialized |= method == types.INITIALIZE
        self.was_shut_down |= method == types.SHUTDOWN
        super().handle_message(message)

    def _refusal(self, method: str | None) -> JsonRpcException | None:
        if method in (None, types.EXIT):
            return None
        if self.was_shut_down:
            return JsonRpcInvalidRequest(_("The language server has been shut down."))
        if method == types.INITIALIZE and self.was_initialized:
            return JsonRpcInvalidRequest(_("The language server is initialized already."))
        if method != types.INITIALIZE and not self.was_initialized:
            return JsonRpcServerNotInitialized(_("The first request must be initialize."))
        return None
