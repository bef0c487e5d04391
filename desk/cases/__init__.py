"""Cases: what players dispute or report, the queue, and rulings."""
