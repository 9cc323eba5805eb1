"""What `pe-explorer` runs: app.py, with its scripts compressed and asked for early."""

import streamlit as st
from starlette.middleware import Middleware

from pe_core.ui.web.delivery import Delivery

app = st.App("app.py", middleware=[Middleware(Delivery)])
