"""Web Push: telling a person of their turn or an invitation while their page is closed."""
