"""All the network requests. One is made only for a link or a webhook that the user gave."""
