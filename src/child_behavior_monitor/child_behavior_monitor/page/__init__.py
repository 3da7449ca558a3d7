"""The caregiver's page."""
