"""What the desk's pages share: the gate on secrets, paging, searching and forms."""
