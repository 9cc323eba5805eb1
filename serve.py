"""What `pe-explorer` runs: app.py, with a quicker first visit and quicker sliders."""

import streamlit as st
from starlette.middleware import Middleware

from pe_core.ui.web.delivery import Delivery
from pe_core.ui.web.shortcut import Shortcut

app = st.App("app.py", middleware=[Middleware(Delivery), Middleware(Shortcut)])
