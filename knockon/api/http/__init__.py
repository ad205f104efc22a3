"""The read-only service: routes that hand each request to `CausalGraph`, behind guards and limits."""
