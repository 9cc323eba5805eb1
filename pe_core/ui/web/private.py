"""Every use of Streamlit's private parts, which only live rooms need. Check after an upgrade."""

from collections.abc import Callable

import streamlit
lazy from streamlit import runtime
lazy from streamlit.proto.ClientState_pb2 import ClientState
lazy from streamlit.runtime.scriptrunner_utils.script_run_context import (
    ThreadState,
    get_script_run_ctx,
)


class Changed(Exception):
    """Streamlit no longer has a part that we use."""


def waking(*, unless: Callable[[], bool]) -> tuple[str, Callable[[], object]]:
    """Return this session's id, and a function that any thread can call to rerun this fragment."""
    try:
        context, server = get_script_run_ctx(), runtime.get_instance()
        assert context is not None
        session_id, loop = context.session_id, server._get_async_objs().eventloop
        find = server._session_mgr.get_active_session_info
        if now := find(session_id):
            _ = now.session._scriptrunner, now.session.request_rerun  # fail here, not in the loop
        rerun = ClientState(
            fragment_id=ThreadState.get().fragment_id or "",
            page_script_hash=context.page_script_hash,
            query_string=context.query_string,
        )
    except (ImportError, AttributeError) as error:
        raise Changed(
            f"Live rooms cannot update by themselves with Streamlit {streamlit.__version__}. "
            "Install the version in requirements.txt."
        ) from error

    def when_idle() -> None:
        if unless() or not (found := find(session_id)):
            return  # a browser that has gone asks by itself when it is back
        if found.session._scriptrunner is not None:
            # A rerun that joined the queue would replace a request that waits there.
            loop.call_later(0.05, when_idle)
        else:
            found.session.request_rerun(rerun)

    return session_id, lambda: loop.call_soon_threadsafe(when_idle)
