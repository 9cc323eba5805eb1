"""A recorded page as HTML. No Streamlit."""
