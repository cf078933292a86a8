"""How lucky each side was. Every figure is `figure.luck` over some selection of rolls."""
