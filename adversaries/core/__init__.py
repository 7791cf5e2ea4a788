"""What every game and every search shares: the protocols, the budget and the referee."""
