"""The Streamlit surface, and the server round it. Nothing else imports Streamlit."""
